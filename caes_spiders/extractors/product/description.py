"""The product's own description."""

import html
import re
from collections.abc import Iterator
from math import log

from caes_spiders.analysis.candidates import Candidate, flags
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.extractors.product.stated import Stated
from caes_spiders.page import Inside
from caes_spiders.page.declared.own_product import words_of
from caes_spiders.page.wording import Wording, plain_form

HEADINGS = Wording("product", ("description",))
TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>")
MAX_LENGTH, LEAST_LENGTH, PARAGRAPH_LENGTH, HEADING_LENGTH = 5000, 15, 60, 30
MAX_BLOCKS, MAX_NAMED, MAX_PARAGRAPHS, MAX_STATED = 80, 4, 3, 5
NOT_PROSE = Inside.CONTROL | Inside.NAV | Inside.FOOTER


def description_candidates(focus: Focus, stated: Stated) -> list[Candidate]:
    candidates = stated.of_product("description")[:MAX_STATED]
    for candidate in candidates:
        candidate.value = " ".join(html.unescape(TAG.sub(" ", candidate.value)).split())
    candidates += [*named(focus), *paragraphs(focus)]
    candidates = [one for one in candidates if len(one.value) >= LEAST_LENGTH and one.value != focus.name]
    name, openings = words_of(focus.name), [one.value[:40] for one in candidates]
    for candidate, opening in zip(candidates, openings, strict=True):
        value = candidate.value
        candidate.features["length"] = log(min(len(value), 1000) / 100)
        candidate.features["has name's words"] = len(name & words_of(value)) / max(len(name), 1)
        candidate.features |= flags(
            {
                "holds another": sum(one in value for one in openings) > openings.count(opening),
                "opens like another": openings.count(opening) > 1,
                "few words": value.count(" ") < 5 and value[-1] not in ".。",
                "cut short": value.endswith(("...", "…")),
            }
        )
    return candidates


def named(focus: Focus) -> Iterator[Candidate]:
    """Yield the text of the elements whose class calls them a description."""
    page = focus.page
    nodes = [node for node in focus.named("description") if focus.headline not in page.blocks_of(node)]
    texts = ((node, text_of(focus, page.blocks_of(node))) for node in nodes[: 3 * MAX_NAMED])
    for node, text in [(node, text) for node, text in texts if len(text) >= LEAST_LENGTH][:MAX_NAMED]:
        yield Candidate("description", text, "named", focus.features(node), node)


def paragraphs(focus: Focus) -> Iterator[Candidate]:
    """Yield the first runs of prose after the headline."""
    page, end, found = focus.page, 0, 0
    for index in focus.near:
        block = page.blocks[index]
        if index < end or len(block.text) < PARAGRAPH_LENGTH or index == focus.headline:
            continue
        parent, end = page.outline.parents[block.node], index + 1
        while end < min(len(page.blocks), index + MAX_BLOCKS) and continues(focus, end, parent):
            end += 1
        features = focus.features(block.node) | flags({"under its heading": is_heading(focus, index - 1)})
        yield Candidate("description", text_of(focus, range(index, end)), "text", features, block.node)
        if (found := found + 1) == MAX_PARAGRAPHS:
            return


def continues(focus: Focus, index: int, parent: int) -> bool:
    block, outline = focus.page.blocks[index], focus.page.outline
    return outline.parents[block.node] == parent and len(block.text) >= PARAGRAPH_LENGTH


def is_heading(focus: Focus, index: int) -> bool:
    text = focus.page.blocks[index].text
    return len(text) <= HEADING_LENGTH and HEADINGS.list_opening(plain_form(text)) is not None


def text_of(focus: Focus, blocks: range) -> str:
    page = focus.page
    own = (
        index for index in blocks[:MAX_BLOCKS] if not page.outline.flags[page.blocks[index].node] & NOT_PROSE
    )
    return "\n".join(page.blocks[index].text for index in own if not is_heading(focus, index))[:MAX_LENGTH]
