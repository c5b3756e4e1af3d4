"""A name as it is written, in several forms: its parts, its colours, its codes. Rare members weigh more."""

import re
from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import count, pairwise
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from caes_spiders.offers.matching.product_names import LEAST_CODE_LENGTH, colours, known_words

Member = TypeVar("Member", bound=Hashable)

# Word counts are smoothed as if this many unrelated offers were there too: in a handful, they say little.
UNSEEN_OFFERS = 50
PART = re.compile(r"[a-z]+|\d+(?:\.\d+)?")
JOINED = re.compile(r"[a-z\d]+(?:[-/.][a-z\d]+)*")
SHORT_LENGTH, SPELLED_LENGTH = 3, 80


def forms_of(texts: Sequence[str]) -> dict[str, sparse.csr_array]:
    """Return a matrix for each form, with a row for each text. The texts are in lower-case ASCII."""
    meanings = {word: meaning for word, (meaning, _) in known_words().items()} | colours()
    hues = set(colours().values())
    parts = [list(dict.fromkeys(meanings.get(part, part) for part in PART.findall(text))) for text in texts]
    codes = list(map(codes_in, texts))
    return {
        "parts": weighed(dict.fromkeys(own, 1) for own in parts),
        "opening": weighed(fading(own, 5) for own in parts),
        "neighbours": weighed(fading(pairwise(own), 8) for own in parts),
        "letters": weighed(fading(grams("".join(own)[:SPELLED_LENGTH], 3), 30) for own in parts),
        "colours": weighed(fading((part for part in own if part in hues), 2) for own in parts),
        "numbers": weighed(
            {one: at for one, at in fading(own, 10).items() if not one.isalpha()} for own in parts
        ),
        "short words": weighed(
            {one: at for one, at in fading(own, 10).items() if is_short(one) and one not in hues}
            for own in parts
        ),
        "codes": weighed(dict.fromkeys(own, 1) for own in codes),
        "code pieces": weighed({gram: 1 for code in own for gram in grams(code, 4)} for own in codes),
    }


def codes_in(text: str) -> list[str]:
    """Return the long words with digits, such as "830369-401", without their punctuation."""
    joined = (re.sub(r"\W", "", word) for word in JOINED.findall(text) if not word.isalpha())
    return [word for word in joined if len(word) >= LEAST_CODE_LENGTH and not word.isalpha()]


def is_short(part: str) -> bool:
    """Such as "FG" or "III", which often name another model."""
    return len(part) <= SHORT_LENGTH and part.isalpha()


def grams(text: str, length: int) -> list[str]:
    return [text[start : start + length] for start in range(len(text) - length + 1)]


def fading(members: Iterable[Member], half: int) -> dict[Member, float]:
    """Weigh members by their place, by a half at `half`. A title's end is often the shop's own words."""
    return {member: half / (half + place) for place, member in enumerate(dict.fromkeys(members))}


def sparse_rows(rows: Iterable[Mapping[Any, Any]], typecode: str) -> sparse.csr_array:
    """Return a matrix with a column for each key that the rows have. `typecode` is that of their values."""
    numbers: dict[Hashable, int] = defaultdict(count().__next__)
    columns, values, ends = array("i"), array(typecode), array("i", [0])
    for row in rows:
        columns.extend(map(numbers.__getitem__, row))
        values.extend(row.values())
        ends.append(len(columns))
    matrix = sparse.csr_array((values, columns, ends), shape=(len(ends) - 1, len(numbers) + 1))
    matrix.sort_indices()
    return matrix


def weighed(rows: Iterable[Mapping[Any, float]]) -> sparse.csr_array:
    """Return each row's weights times its members' rarity, which is 1 for a member of one row."""
    matrix = sparse_rows(rows, "f")
    size, frequencies = matrix.shape[0] + UNSEEN_OFFERS, np.bincount(matrix.indices)
    matrix.data *= (np.log(size / (frequencies + 1)) / np.log(size / 2)).astype(np.float32)[matrix.indices]
    return matrix


def unit_rows(matrix: sparse.csr_array) -> sparse.csr_array:
    scaled = matrix.copy()
    scaled.data /= np.repeat(np.sqrt(matrix.power(2).sum(axis=1)), np.diff(matrix.indptr))
    return scaled


def row_maxima(matrix: sparse.csr_array) -> NDArray[np.float32]:
    maxima, filled = np.zeros(matrix.shape[0], np.float32), np.flatnonzero(np.diff(matrix.indptr))
    maxima[filled] = np.maximum.reduceat(matrix.data, matrix.indptr[filled])
    return maxima
