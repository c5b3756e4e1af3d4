"""Pairs that a page's structure or markup states."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from caes_spiders.content.main_text.selection import Content
from caes_spiders.fields.attributes.pair_groups import Pair, pair_groups
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.declared import text_at
from caes_spiders.text.data import load_data
from caes_spiders.text.stems import Stems

MAX_NAME_LENGTH, MAX_NAME_WORDS, MAX_VALUE_LENGTH = 60, 8, 400
# Outside tables and definition lists, a longer value is a paragraph under its heading.
MAX_LOOSE_LENGTH = 160
SENTENCE = re.compile(r"[.!?] [A-Z]|[!?,]$|https?$|^\d(?:\. | [Ss]tars?$)|^Note$| \w+ \w{5,}\.$")
PRICE_OR_DATE = re.compile(r"[$€£₹¥] ?\d|\d ?[$€£]|^\w{3,9}\.? (?:\d\d?, )?20[012]\d$")
BLURB = re.compile(r"(?:\S+ ){5,}\S+[.!]")
DIRECTION_MARKS = "\u200e\u200f"
FIELD_TYPES = ("text", "email", "password", "tel")
HAS_LETTER = re.compile(r"[^\W\d]")
SPECIFICATION_NAME = Stems(load_data("attributes")["markup"]["class_names"])
# Groups that the block model scores below this are kept only where they are long or named as specifications.
LEAST_SCORE, LONG_GROUP = 0.08, 8
LEAST_LONE_SCORE = 0.4
# So many ancestors may name a group as specifications.
NAMING_REACH = 5
MAX_USES = 3


def declared_pairs(page: Page) -> Iterator[Pair]:
    for product in page.declared.of_type("Product", "ProductGroup")[:1]:
        for item in page.declared.parts(product, "additionalProperty"):
            if (name := text_at(item, "name")) and (value := text_at(item, "value")):
                yield Pair(name, f"{value} {text_at(item, 'unitText') or ''}".strip(), "markup")
        for name in load_data("attributes")["markup"]["properties"]:
            unit = next((text_at(part, "unitText") for part in page.declared.parts(product, name)), None)
            if value := text_at(product, name):
                yield Pair(name, f"{value} {unit or ''}".strip(), "markup")


def shown_pairs(page: Page, content: Content) -> list[Pair]:
    """Return the pairs of tables, definition lists, rows of other elements and lines with a colon."""
    groups = pair_groups(page)
    sound = ([pair for pair in map(tidied, group) if is_pair(page, pair)] for group in groups)
    kept = (
        group
        for group, whole in zip(sound, groups, strict=True)
        if is_specification(page, content, group, len(whole))
    )
    pairs = sorted((pair for group in kept for pair in group), key=lambda pair: pair.node)
    # A name with many values belongs to each review or to each other product.
    uses = Counter(name for name, _ in {pair[:2] for pair in pairs})
    rows = [pair.node for pair in pairs if pair.source != "list"]
    return [pair for pair in pairs if uses[pair.name] <= MAX_USES and not holds_pairs(page, pair, rows)]


def holds_pairs(page: Page, pair: Pair, nodes: list[int]) -> bool:
    """Tell whether a row is really two pairs side by side, or a heading over several."""
    end = page.outline.ends[page.outline.parents[pair.node]]
    place = bisect_left(nodes, pair.node + 1)
    inside = nodes[place : place + 1] if pair.source == "rows" else []
    return any(node < end and page.outline.parents[node] > page.outline.parents[pair.node] for node in inside)


def tidied(pair: Pair) -> Pair:
    name, value = pair.name.strip(f" :：•*-–{DIRECTION_MARKS}"), pair.value.lstrip(f" :：{DIRECTION_MARKS}")
    return Pair(name, value, pair.source, pair.node)


def is_pair(page: Page, pair: Pair) -> bool:
    outline = page.outline
    flags = outline.flags[outline.run_nodes[min(outline.starts[pair.node], len(outline.runs) - 1)]]
    fits = 0 < len(pair.name) <= MAX_NAME_LENGTH and 0 < len(pair.value) <= MAX_VALUE_LENGTH
    is_loose = pair.source in ("rows", "list") and (flags & Inside.LINK or len(pair.value) > MAX_LOOSE_LENGTH)
    is_group = pair.source == "rows" and ": " in pair.value.lstrip(":")
    if not fits or is_loose or is_group or flags & (FURNITURE | Inside.CONTROL) or pair.name == pair.value:
        return False
    is_worded = pair.name.count(" ") < MAX_NAME_WORDS and HAS_LETTER.search(pair.name) is not None
    return is_worded and not SENTENCE.search(pair.name) and not PRICE_OR_DATE.search(pair.name)


def is_specification(page: Page, content: Content, group: list[Pair], rows: int) -> bool:
    """Tell a list of properties from a basket, opening hours, a form or reviewers' details."""
    if not group or 2 * len(group) < rows or 2 * len({pair.name for pair in group}) <= len(group):
        return False
    nodes = (group[0].node, *islice(page.ancestors(group[0].node), NAMING_REACH))
    names = (f"{page.outline.classes[node][:100]} {page.attribute(node, 'id')}" for node in nodes)
    named = any(map(SPECIFICATION_NAME.occur_in, names))
    score = max(content.scores[page.blocks_of(pair.node).start] for pair in group)
    if group[0].source == "rows" and (len(group) < (2 if named else 3) or is_other_rows(page, group, score)):
        return False
    return bool(
        score >= (LEAST_SCORE if len(group) > 1 else LEAST_LONE_SCORE)
        or len(group) >= (2 if named else LONG_GROUP)
    )


def is_other_rows(page: Page, group: list[Pair], score: float) -> bool:
    """Tell whether most rows are a form's fields, selling points, or menus and teasers."""
    # In the main content, a linked value is a brand or a genre.
    teaser = Inside.CONTROL | (Inside.LINK if score < LEAST_SCORE else 0)
    others = sum(bool(BLURB.fullmatch(pair.value)) or is_control_row(page, pair, teaser) for pair in group)
    is_uniform = len({pair.value for pair in group}) == 1 and " " in group[0].value
    return is_uniform or 2 * others > len(group)


def is_control_row(page: Page, pair: Pair, flags: int) -> bool:
    """Tell whether the element after the name holds a text field, or ends inside one of these flags."""
    outline, value = page.outline, page.outline.ends[pair.node]
    if value == outline.ends[outline.parents[pair.node]]:
        return False
    fields = page.within("input", pair.node, outline.ends[value])
    is_field = any(page.attribute(node, "type", "text") in FIELD_TYPES for node in fields)
    return is_field or bool(outline.flags[outline.run_nodes[outline.stops[value] - 1]] & flags)
