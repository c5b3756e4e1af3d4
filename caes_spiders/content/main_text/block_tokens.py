"""The hashed words that bear on each block: those of the markup on and around it, and of its text."""

import unicodedata
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.page import Page
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.scoring.predictors import Floats, Ints

# Boilerplate shows in how a block begins; reading on costs time and learns only subjects.
OPENING = 70
# A node with more of the page's text than this is the page itself, and tells no block from another.
WHOLE_PAGE = 0.9
# Scripts from this code point on are written without spaces, so each of their characters is a token.
FIRST_SIGN = 0x2000
# A word's hash is the sum of its characters, each times the factor for its place. The model depends on them.
FACTORS = np.array([pow(0x9E3779B1, place + 1, 1 << 32) for place in range(OPENING)], dtype=np.uint32)
PAIR_FACTOR = np.uint32(0x85EBCA6B)


class Tokens(NamedTuple):
    """Groups of tokens. Each group applies to the blocks from its `low` up to its `high`."""

    buckets: Ints
    groups: Ints
    """The group of each token."""
    low: Ints
    high: Ints

    def scores(self, weights: NDArray[Any], count: int) -> Floats:
        """Return each block's sum of weights, where a group of any size has unit length."""
        sums = np.bincount(self.groups, weights.take(self.buckets), len(self.low)) * self.scales()
        edges = np.bincount(self.low, sums, count + 1) - np.bincount(self.high, sums, count + 1)
        return edges[:-1].cumsum().astype(np.float32)

    def scales(self) -> NDArray[Any]:
        return np.maximum(np.bincount(self.groups, minlength=len(self.low)), 1) ** -0.5


def find_tokens(page: Page) -> dict[str, Tokens]:
    """Return the tokens of nodes within one block, of nodes around several, and of each block's text."""
    measures = page.measures
    sizes = measures.node_high - measures.node_low
    is_part = measures.node_sums(measures.lengths) < WHOLE_PAGE * measures.lengths.sum()
    buckets, blocks = hashed_words(measures.texts, OPENING)
    index = np.arange(measures.count)
    return {
        "own": name_tokens(page, sizes == 1),
        "around": name_tokens(page, (sizes > 1) & is_part),
        "words": Tokens(buckets, blocks, index, index + 1),
    }


def name_tokens(page: Page, is_wanted: NDArray[np.bool_]) -> Tokens:
    tokens, measures = page.name_tokens.among(is_wanted), page.measures
    groups = (is_wanted.cumsum() - 1).take(tokens.nodes)
    return Tokens(tokens.buckets, groups, measures.node_low[is_wanted], measures.node_high[is_wanted])


@cache
def letter_table() -> NDArray[np.bool_]:
    """For each code point up to `FIRST_SIGN`, whether it is a letter or a letter's mark."""
    return np.array([unicodedata.category(chr(code))[0] in "LM" for code in range(FIRST_SIGN + 1)])


@compiled
def hashed_words(texts: list[str], longest: int) -> tuple[Ints, Ints]:
    """Return the buckets of the words, signs and neighbouring pairs in texts' openings, and the text of each.

    No Python object is made for a word. A line break leads each text, so the first word makes a pair too.
    """
    joined = "\n".join(["", *(text[:longest] for text in texts)])
    codes = np.frombuffer(joined.lower().encode("utf-32-le", "replace"), dtype=np.uint32)
    is_letter = letter_table().take(codes, mode="clip")
    opens = np.ones(len(codes), dtype=bool)
    opens[1:] = ~(is_letter[1:] & is_letter[:-1])
    starts = np.flatnonzero(opens)
    places = np.arange(len(codes)) - starts.take(opens.cumsum() - 1)
    hashes = np.add.reduceat(codes * FACTORS.take(places, mode="clip"), starts, dtype=np.uint32)
    initials = codes.take(starts)
    hashes, is_break = hashes[initials != ord(" ")], initials[initials != ord(" ")] == ord("\n")
    is_word = ~is_break[1:]
    words, pairs = hashes[1:][is_word], (hashes[:-1] * PAIR_FACTOR + hashes[1:])[is_word]
    owners = (is_break.cumsum() - 1)[1:][is_word]
    buckets = np.concatenate((words, pairs)) * PAIR_FACTOR // np.uint32((1 << 32) // BUCKETS)
    return buckets.astype(np.intp), np.concatenate((owners, owners))
