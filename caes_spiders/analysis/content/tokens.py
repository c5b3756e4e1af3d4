"""The hashed words that bear on each block: those of the markup on and around it, and of its text."""

import re
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.predictors import Floats, Ints
from caes_spiders.page import Page
from caes_spiders.page.tokens import buckets_of

# Boilerplate shows in how a block begins; reading on costs time and learns only subjects.
OPENING = 70
WORD = re.compile(r"[^\W\d]+|\S")
# The same words, found a third quicker where the text is ASCII.
ASCII_WORD = re.compile(r" ?+([a-z_]+|[^ ])")
# A node with more of the page's text than this is the page itself, and tells no block from another.
WHOLE_PAGE = 0.9


class Tokens(NamedTuple):
    """Groups of tokens. Each group has a size and applies to a stretch of blocks."""

    buckets: Ints
    sizes: Ints
    low: Ints
    high: Ints

    def scores(self, weights: NDArray[Any], count: int) -> Floats:
        """Return each block's sum of weights, where a group of any size has unit length."""
        groups = np.repeat(np.arange(len(self.sizes)), self.sizes)
        sums = np.bincount(groups, weights[self.buckets], len(self.sizes)) / np.sqrt(
            np.maximum(self.sizes, 1)
        )
        edges = np.bincount(self.low, sums, count + 1) - np.bincount(self.high, sums, count + 1)
        return np.cumsum(edges[:-1]).astype(np.float32)


def grouped(groups: list[Any], low: Ints, high: Ints) -> Tokens:
    sizes = np.fromiter(map(len, groups), dtype=np.intp, count=len(groups))
    return Tokens(np.fromiter(chain.from_iterable(groups), dtype=np.intp), sizes, low, high)


def find_tokens(page: Page) -> dict[str, Tokens]:
    """Return the tokens of nodes within one block, of nodes around several, and of each block's text."""
    measures, names = page.measures, page.name_tokens
    low, high = measures.node_low, measures.node_high
    part = measures.node_sums(measures.lengths) < WHOLE_PAGE * measures.lengths.sum()
    own, around = np.flatnonzero(high - low == 1), np.flatnonzero((high - low > 1) & part)
    index = np.arange(measures.count)
    texts = (block.text[:OPENING].lower() for block in page.blocks)
    openings = [(ASCII_WORD if text.isascii() else WORD).findall(text) for text in texts]
    sizes = np.fromiter(map(len, openings), dtype=np.intp, count=len(openings))
    return {
        "own": grouped([names[node] for node in own.tolist()], low[own], high[own]),
        "around": grouped([names[node] for node in around.tolist()], low[around], high[around]),
        "words": Tokens(buckets_of(chain.from_iterable(openings)), sizes, index, index + 1),
    }
