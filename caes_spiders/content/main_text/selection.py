"""From each block's probability to the blocks that are kept, and the element that holds them."""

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
# A group of plain blocks no longer than this is a row or a table, in which a gap garbles the rest.
CELL_LENGTH, LEAST_CELL_SCORE = 120, 0.1
# A listing may stand this many blocks from the text, behind its tabs, its file's name and a button.
LISTING_REACH = 6


@dataclass(frozen=True)
class Content:
    """The main content of a page."""

    scores: Floats
    """For each block, the probability that it is content."""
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


def without_gaps(page: Page, scores: Floats, blocks: list[int]) -> list[int]:
    """Return the blocks with the rest of each row or table that is at least half among them."""
    measures = page.measures
    kept = np.zeros(measures.count, dtype=bool)
    kept[blocks] = True
    marked = measures.share(Inside.LINK) + measures.share(Inside.CONTROL) + measures.share(Inside.HIDDEN)
    is_plain = measures.node_sums((measures.lengths > CELL_LENGTH) | (marked > 0.5)) == 0
    sizes = measures.node_high - measures.node_low
    groups = np.flatnonzero(is_plain & (sizes > 1) & (2 * measures.node_sums(kept) >= sizes))
    gaps = (measures.covering(groups.tolist()) > 0) & (scores > LEAST_CELL_SCORE)
    return np.flatnonzero(kept | gaps).tolist()


def with_lists_and_tables(page: Page, scores: Floats, blocks: list[int]) -> list[int]:
    """Return the blocks with each list or table whole that stands between their paragraphs.

    A table needs headers for that, and a list needs one kept item or a kept line that introduces it.
    """
    measures, outline = page.measures, page.outline
    is_kept = np.zeros(measures.count + 1, dtype=bool)
    is_kept[blocks] = True
    nodes = np.array(page.nodes("table") + page.nodes("ul") + page.nodes("ol"), dtype=np.intp)
    lows, highs = measures.node_low[nodes], measures.node_high[nodes]
    is_between = is_kept[lows - 1] & is_kept[highs] & (measures.node_sums(is_kept[:-1])[nodes] < highs - lows)
    for node, low, high in np.stack((nodes, lows, highs), axis=1)[is_between].tolist():
        before, after = page.blocks[low - 1], page.blocks[high]
        if (
            outline.parents[before.node] != outline.parents[node]
            or outline.parents[after.node] != outline.parents[node]
        ):
            continue
        is_introduced = before.text.endswith(":") or outline.flags[before.node] & Inside.HEADING
        is_headed = outline.tags[node] == "table" and page.within("th", node, outline.ends[node])
        if is_headed or is_introduced or is_kept[low:high].any():
            is_kept[low:high] |= scores[low:high] > 0
    return np.flatnonzero(is_kept).tolist()


def with_listings(notation: Notation, scores: Floats, blocks: list[int]) -> list[int]:
    """Return the blocks with each listing or formula whole that they touch, or that follows them closely."""
    page, kept = notation.page, set(blocks)
    if not kept or not (nodes := {*notation.listings.values(), *notation.formulas}):
        return blocks
    holder = page.common_ancestor(page.blocks[blocks[0]].node, page.blocks[blocks[-1]].node)
    for node in sorted(nodes):
        if not (own := page.blocks_of(node)) or not scores[own.start : own.stop].any():
            continue
        is_within = holder <= node < page.outline.ends[holder] and not page.outline.flags[node] & FURNITURE
        stands_alone = page.blocks[own.start].start == page.outline.starts[node]
        reach = LISTING_REACH if is_within and stands_alone else 0
        if not kept.isdisjoint(range(own.start - reach, own.stop)):
            kept.update(own)
    return sorted(kept)


def without_repeats(page: Page, blocks: list[int]) -> list[int]:
    """Return the blocks with each repeated one kept once."""
    kept: list[int] = []
    seen, previous = set(), ""
    for index in blocks:
        text, node = page.blocks[index].text, page.blocks[index].node
        is_step = page.outline.tags[node] == "li" and page.outline.tags[page.outline.parents[node]] == "ol"
        is_data = (
            is_step or page.outline.tags[node] in ("td", "th", "dd") or page.outline.flags[node] & Inside.PRE
        )
        if is_data or not (text == previous or (len(text) >= REPEAT_LENGTH and text in seen)):
            kept.append(index)
        seen.add(previous := text)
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
