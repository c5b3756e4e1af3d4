"""From each block's probability to the blocks that are kept, and the element that holds them."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.scoring.predictors import Floats

# Shorter blocks repeat for good reason: prices, dates, names and the answers in a table.
REPEAT_LENGTH = 30
# The pagelet is the smallest element with this much of the content, so one stray block cannot widen it.
PAGELET_SHARE = 0.9
# A row with a longer cell may lay out the page.
CELL_LENGTH = 120
# A listing may stand this many blocks from its text, behind its tabs, its file's name and a button.
LISTING_REACH = 5


@dataclass(frozen=True)
class Content:
    """The main content of a page."""

    scores: Floats
    """For each block, the probability that it is content."""
    is_barred: NDArray[np.bool_]
    """For each block, whether other evidence than the model's rules it out, such as the site's template."""
    kept: list[int]
    """The blocks that make up the text, in page order."""
    node: int
    """The pagelet."""
    notation: Notation
    """The page's code, formulas and footnotes, for writing any of its blocks."""


def best_blocks(scores: Floats, lengths: NDArray[Any]) -> list[int]:
    """Return the blocks that give the highest expected F1 against the true text."""
    order = np.argsort(-scores, kind="stable")
    right = np.cumsum((scores * lengths)[order])
    expected = right / (np.cumsum(lengths[order]) + right[-1])
    least = min(scores[order[np.argmax(expected)]], 0.5)
    return np.flatnonzero((scores >= least) & (scores > 0)).tolist()


def inseparable(notation: Notation) -> Iterator[tuple[range, range]]:
    """Yield stretches of blocks, each with the blocks that come with any one of them.

    Half a listing, half a row or a definition under another term says something false. A listing also
    comes with the text that leads up to it.
    """
    page = notation.page
    outline, measures = page.outline, page.measures
    for node in sorted({*notation.listings.values(), *notation.formulas}):
        if own := page.blocks_of(node):
            is_alone = page.blocks[own.start].start == outline.starts[node]
            is_shown_in_text = is_alone and not outline.flags[node] & (FURNITURE | Inside.ASIDE)
            yield range(own.start - LISTING_REACH * is_shown_in_text, own.stop), own
    for row in page.nodes("tr"):
        if (blocks := page.blocks_of(row)) and measures.lengths[
            blocks.start : blocks.stop
        ].max() <= CELL_LENGTH:
            yield blocks, blocks if len(blocks) <= len(list(page.children(row))) else range(0)
    first_term = None
    for term in page.nodes("dt"):
        first_term, after = first_term or term, outline.ends[term]
        following = outline.tags[after] if after < outline.ends[outline.parents[term]] else ""
        if following == "dd" and (definition := page.blocks_of(after)):
            start = measures.node_low[first_term]
            yield range(start, definition.stop), range(start, definition.start + 1)
        first_term = first_term if following == "dt" else None


def with_inseparable(notation: Notation, blocks: list[int], is_barred: NDArray[np.bool_]) -> list[int]:
    kept = set(blocks)
    for stretch, brought in inseparable(notation):
        if not kept.isdisjoint(stretch):
            kept.update(block for block in brought if not is_barred[block])
    return sorted(kept)


def without_repeats(page: Page, blocks: list[int]) -> list[int]:
    """Return the blocks with each repeated one kept once. Data, steps and code repeat for good reason."""
    outline, kept = page.outline, []
    seen, headlines, previous = set(), set(), ""
    for index in blocks:
        text, node = page.blocks[index].text, page.blocks[index].node
        tag, flags = outline.tags[node], outline.flags[node]
        is_step = tag == "li" and outline.tags[outline.parents[node]] == "ol"
        is_data = is_step or tag in ("td", "th", "dt", "dd") or flags & Inside.PRE
        is_headline = flags & Inside.HEADING and text in headlines
        if is_data or not (text == previous or is_headline or (len(text) >= REPEAT_LENGTH and text in seen)):
            kept.append(index)
        seen.add(previous := text)
        if flags & Inside.H1:
            headlines.add(text)
    return kept


def find_pagelet(page: Page, kept: list[int]) -> int:
    """Return the deepest node that holds nearly all of the kept text, and the first kept h1."""
    if not kept:
        return 0
    measures = page.measures
    lengths = np.zeros(measures.count)
    lengths[kept] = measures.lengths[kept]
    holds_most = measures.node_sums(lengths) >= PAGELET_SHARE * lengths.sum()
    # Inline nodes share their block with others, so only a block's own node and its ancestors qualify.
    longest = page.blocks[int(np.argmax(lengths))].node
    candidates = np.flatnonzero(holds_most & (measures.node_high - measures.node_low > 1))
    node = int(candidates[-1]) if len(candidates) else longest
    headings = (
        page.blocks[index].node for index in kept if page.outline.flags[page.blocks[index].node] & Inside.H1
    )
    return page.common_ancestor(node, next(headings, node))
