"""The product's own description."""

import html
import re
from collections.abc import Iterator
from math import log, log1p
from urllib.parse import unquote

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.stated import Stated
from caes_spiders.page import Inside
from caes_spiders.page.declared.own_product import words_of
from caes_spiders.text.wording import Wording, plain_form

HEADINGS = Wording("product", ("description",))
SHOP_TALK = Wording("product", ("shop_talk", "buy", "reviews"))
# With these go the line ends that were escaped twice.
TAG = re.compile(r"</?[a-zA-Z][^<>]{0,500}>|\\[nrt]")
CODE = re.compile(r'\{"|\);|function ?\(|https?://')
PRICE = re.compile(r"[$€£₹₺] ?\d|\d ?[€₽₺]")
SENTENCE_END = re.compile(r"[.!。](?:\s|$)")
SAMPLE_LENGTH, OPENING_LENGTH = 1500, 250
MAX_LENGTH, LEAST_LENGTH, PARAGRAPH_LENGTH, HEADING_LENGTH = 5000, 15, 60, 30
MAX_BLOCKS, MAX_NAMED, MAX_PARAGRAPHS, MAX_STATED = 80, 4, 3, 5
NOT_PROSE = Inside.CONTROL | Inside.NAV | Inside.FOOTER


def description_candidates(focus: Focus, stated: Stated) -> list[Candidate]:
    candidates = stated.of_product("description")[:MAX_STATED]
    for candidate in candidates:
        candidate.value = stated_text(candidate.value)
    candidates += [*named(focus), *paragraphs(focus)]
    candidates = [one for one in candidates if len(one.value) >= LEAST_LENGTH and one.value != focus.name]
    name, openings = words_of(focus.name), [one.value[:40] for one in candidates]
    summary = words_of(focus.page.declared.meta.get("description", "")[:SAMPLE_LENGTH]) - name
    for candidate, opening in zip(candidates, openings, strict=True):
        value = candidate.value
        words = words_of(value[:SAMPLE_LENGTH])
        candidate.features["has name's words"] = len(name & words) / max(len(name), 1)
        if candidate.node is not None:
            candidate.features["has summary's words"] = len(summary & words) / max(len(summary), 1)
        candidate.features |= wording_features(value) | flags(
            {
                "holds another": sum(one in value for one in openings) > openings.count(opening),
                "opens like another": openings.count(opening) > 1,
                "off the subject": candidate.node is not None and all(len(one) < 4 for one in name & words),
            }
        )
    return candidates


def stated_text(value: str) -> str:
    """Return data's text without the tags and escapes that shops leave in it."""
    value = value[: 4 * MAX_LENGTH]
    value = unquote(value) if value.count("%20") > value.count(" ") else value
    return " ".join(html.unescape(TAG.sub(" ", value)).split())[:MAX_LENGTH]


def wording_features(text: str) -> Features:
    """Describe how far a text reads as prose about a thing, and not as a shop's notices and controls."""
    lines = text.split("\n")
    scraps = [line for line in lines if len(line) < HEADING_LENGTH and not SENTENCE_END.search(line)]
    opening = plain_form(text[:OPENING_LENGTH])
    return {
        "length": log(min(len(text), 1000) / 100),
        "lines": log(len(lines)) / 2,
        "in scraps": sum(map(len, scraps)) / len(text),
        "repeated lines": 1 - len(set(lines)) / len(lines),
        "shop talk": log1p(len(SHOP_TALK.lists_in(opening))),
        **flags(
            {
                "few words": text.count(" ") < 5 and text[-1] not in ".。",
                "no sentence": not SENTENCE_END.search(text),
                "cut short": text.endswith(("...", "…")),
                "has code": CODE.search(text),
                "has price": PRICE.search(opening),
            }
        ),
    }


def named(focus: Focus) -> Iterator[Candidate]:
    """Yield the text of the elements whose class calls them a description."""
    page = focus.page
    nodes = [node for node in focus.named("description") if focus.headline not in page.blocks_of(node)]
    texts = ((node, text_of(focus, page.blocks_of(node))) for node in nodes[: 3 * MAX_NAMED])
    for node, text in [(node, text) for node, text in texts if len(text) >= LEAST_LENGTH][:MAX_NAMED]:
        features = focus.features(node) | flags(
            {"under its heading": is_heading(focus, page.blocks_of(node)[0])}
        )
        yield Candidate("description", text, "named", features, node)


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
    prose = (index for index in own if not (focus.is_consent[index] or is_heading(focus, index)))
    return "\n".join(page.blocks[index].text for index in prose)[:MAX_LENGTH]
