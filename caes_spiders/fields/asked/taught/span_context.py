"""Where a span stands: its path, its label and its neighbours."""

import re
from itertools import islice

from caes_spiders.fields.asked.taught.spans import Span, Spans, key_of
from caes_spiders.fields.candidates.features import PLACE_BITS
from caes_spiders.page.outline import folded
from caes_spiders.schema.taught import Surroundings

# How many elements of a path keep their tags, their names and their positions.
TAG_LEVELS, NAME_LEVELS, POSITION_LEVELS = 12, 6, 5
MAX_LABEL_LENGTH = 50
# A label may end in a number, as "ISBN-13:" does.
LAST_WORDS = re.compile(r"(?:[^\W\d]+[ .'’/-]{1,2}){0,3}[^\W\d]+(?:[ -]?\d{1,2}(?= ?[:：]))?\W*$")
SENTENCE_END = re.compile(r"(?<=\w{4})\. (?=\w)")
ENDS_IN_COLON = re.compile(r"[:：][ $€£]*$")


def surroundings_of(spans: Spans, span: Span, opening: str) -> Surroundings:
    """Describe a span, in which `opening` is the text before the value."""
    outline = spans.outline
    path = [span.node, *islice(spans.page.ancestors(span.node), TAG_LEVELS - 1)]
    before, after = spans.neighbours(span.start - 1, -1), spans.neighbours(span.stop, 1)
    label, is_labelled = label_of(spans, span, opening, before)
    twins = spans.twins.get(spans.kind_of(span), {})
    inner = outline.run_nodes[span.start] if span.stop > span.start else span.node
    return Surroundings(
        tags=tuple(outline.tags[node] for node in path),
        # The body's classes describe the whole page.
        names=tuple(spans.name_of(node) if outline.depths[node] > 1 else "" for node in path[:NAME_LEVELS]),
        positions=tuple(spans.positions[node] for node in path[:POSITION_LEVELS]),
        label=label,
        is_labelled=is_labelled,
        before=tuple(spans.keys[run] for run in before),
        after=tuple(spans.keys[run] for run in after),
        looks_before=tuple(look_of(spans, run) for run in before),
        looks_after=tuple(look_of(spans, run) for run in after),
        twins=len(twins) or 1,
        order=twins.get(span, 0),
        from_headline=spans.from_headline(span),
        flags=outline.flags[inner] & PLACE_BITS,
        is_line=spans.is_line(span),
    )


def look_of(spans: Spans, run: int) -> str:
    node = spans.outline.run_nodes[run]
    return f"{spans.outline.tags[node]} {spans.name_of(node)}".strip()


def label_of(spans: Spans, span: Span, opening: str, before: list[int]) -> tuple[str, bool]:
    """Return the key of the words before a value, and whether the page marks them as its label."""
    inner = key_of(last_phrase(opening))
    if inner and ENDS_IN_COLON.search(opening):
        return inner, True
    if not before:
        return inner, False
    run = before[0]
    words = folded("".join(spans.outline.runs[run : span.start])) + ("" if inner else opening)
    is_short = len(words) <= MAX_LABEL_LENGTH and any(map(str.isalpha, words))
    if is_short and (ENDS_IN_COLON.search(words) or is_label_cell(spans, run, span)):
        return spans.keys[run], True
    return inner or spans.keys[run], False


def is_label_cell(spans: Spans, run: int, span: Span) -> bool:
    """Tell whether a run is in the term before a span, or in a cell that opens its row."""
    page, outline = spans.page, spans.outline
    cell = page.blocks[page.run_blocks[run]]
    if span.start < cell.stop:
        return False
    row = page.common_ancestor(outline.run_nodes[run], span.node)
    tag, opens_row = outline.tags[cell.node], outline.tags[row] == "tr" and outline.starts[row] == run
    return tag == "dt" or (tag in ("th", "td") and opens_row)


def last_phrase(opening: str) -> str:
    """Return the words that lead up to a value, back to the last number or the end of a sentence or pair."""
    words = LAST_WORDS.search(opening[-MAX_LABEL_LENGTH:])
    return SENTENCE_END.split(words[0])[-1] if words else ""
