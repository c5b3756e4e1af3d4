"""The hashed words of class names and ids, worked out for a whole page at once.

A page has thousands of such words. Here none of them becomes a Python object: both the splitting and the
CRC-32 run on arrays of characters. `mainNav-item` gives `main`, `nav`, `item`, `main-nav` and `nav-item`.
"""

import zlib
from functools import cache
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.intp]
Hashes: TypeAlias = NDArray[np.uint32]

MAX_NAME_LENGTH = 160
OTHER, SPACE, SMALL, CAPITAL = range(4)
LAST_SPACE = 0x3000
# The bit by which a small ASCII letter differs from its capital.
SMALL_BIT = 0x20


@cache
def kind_table() -> NDArray[np.uint8]:
    table = np.array([SPACE if chr(code).isspace() else OTHER for code in range(LAST_SPACE + 2)], np.uint8)
    table[ord("a") : ord("z") + 1], table[ord("A") : ord("Z") + 1] = SMALL, CAPITAL
    return table


@cache
def crc_tables() -> tuple[Hashes, Hashes]:
    """Return the CRC-32 of each number of zeros, and what each byte adds at each distance from the end.

    A CRC is linear: that of a text is the exclusive or of these two kinds of term.
    """
    zeros = np.array([zlib.crc32(bytes(length)) for length in range(MAX_NAME_LENGTH + 2)], np.uint32)
    terms = [np.array([zlib.crc32(bytes([byte])) for byte in range(256)], np.uint32) ^ zeros[1]]
    for _ in range(MAX_NAME_LENGTH):
        terms.append(terms[0][terms[-1] & 255] ^ terms[-1] >> 8)
    return zeros, np.concatenate(terms)


def word_spans(kinds: NDArray[np.uint8]) -> tuple[Ints, Ints]:
    """Return each word's start and length. A word has two or more capitals, or as many small letters."""
    is_capital, is_small = kinds == CAPITAL, kinds == SMALL
    is_initial = is_capital[:-1] & is_small[1:]
    is_edge = (kinds[1:-1] != kinds[:-2]) & ~is_initial[:-1] | is_initial[1:]
    edges = np.flatnonzero(is_edge) + 1
    starts, lengths = edges[:-1], edges[1:] - edges[:-1]
    is_word = (kinds.take(starts) >= SMALL) & (lengths - is_initial.take(starts) > 1)
    return starts[is_word], lengths[is_word]


def hashed_names(names: list[str]) -> tuple[Hashes, Ints]:
    """Return the CRC-32 of each word in some names, and of each pair of neighbours, with its name's index.

    White space parts the words of a name, and makes no pair. At most `MAX_NAME_LENGTH` may pass without it.
    """
    text = f" {' '.join(names)}  "
    codes = np.frombuffer(text.encode("utf-32-le", "replace"), dtype=np.uint32)
    kinds = kind_table().take(codes, mode="clip")
    starts, lengths = word_spans(kinds)
    name_ends = (np.fromiter(map(len, names), np.intp, len(names)) + 1).cumsum()
    owners = name_ends.searchsorted(starts)
    if not len(starts):
        return np.zeros(0, np.uint32), owners

    zeros, terms = crc_tables()
    firsts = lengths.cumsum() - lengths
    distances = (firsts + lengths - 1).repeat(lengths) - np.arange(lengths.sum())
    letters = codes.take((starts + lengths - 1).repeat(lengths) - distances) | SMALL_BIT
    cells = distances * 256 + letters
    words = np.bitwise_xor.reduceat(terms.take(cells), firsts)

    # In a pair, the first word stands further from the end, by a hyphen and the second word.
    further = np.append(lengths[1:] + 1, 0)
    leading = np.bitwise_xor.reduceat(
        terms.take(cells + (further * 256).repeat(lengths), mode="clip"), firsts
    )
    pairs = leading[:-1] ^ terms.take(lengths[1:] * 256 + ord("-")) ^ words[1:]
    pairs ^= zeros.take((lengths + further)[:-1], mode="clip")
    spaces_before = np.flatnonzero(kinds == SPACE).searchsorted(starts)
    is_pair = spaces_before[1:] == spaces_before[:-1]
    hashes = np.concatenate((words ^ zeros.take(lengths), pairs[is_pair]))
    return hashes, np.concatenate((owners, owners[1:][is_pair]))
