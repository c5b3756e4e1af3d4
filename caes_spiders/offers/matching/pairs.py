"""The pairs of offers worth comparing, with the words that they share and how they stand among the rest."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from caes_spiders.offers.matching.name_matrices import DIGITS, Index, cosines, numbered
from caes_spiders.offers.matching.neighbours import neighbour_pairs
from caes_spiders.offers.matching.product_names import Name, Role
from caes_spiders.scoring.predictors import Floats, Ints

Columns: TypeAlias = dict[str, Any]
"""An array for each feature, with a value for each pair."""

# A feature's value where one of the names lacks what it compares.
ABSENT = -1
BATCH = 10_000
# Names this alike are mostly of one product, and show which words its shops leave out.
ALIKE = 0.5
# A rival within this likeness of the best is as good.
CLOSE = 0.1
LONG_CODE = 6


class Pairs:
    """The pairs worth comparing. Arrays of two rows have a value for each pair, from each of its sides."""

    def __init__(self, index: Index) -> None:
        self.index = index
        self.sides = np.array(neighbour_pairs(index))
        self.count = self.sides.shape[1]
        self.batches = [slice(start, start + BATCH) for start in range(0, self.count, BATCH)]
        self.word_cosines, self.gram_cosines = map(self.cosines_in, (index.word_vectors, index.gram_vectors))
        self.exact, self.loose = np.zeros((2, 2, self.count), dtype=np.uint32)
        for batch in self.batches:
            first, second = self.sides[:, batch]
            self.exact[:, batch] = shared_words(index.exact_forms, first, second)
            self.loose[:, batch] = shared_words(index.loose_forms, first, second)
        names = [offer.name for offer in index.offers]
        self.codes = np.array([main_code(name) for name in names], dtype=object)
        self.code_lengths = np.array([len(code) for code in self.codes])
        self.code_numbers = numbered(self.codes)
        self.code_frequencies = np.bincount(self.code_numbers)[self.code_numbers] * (self.code_numbers > 0)
        self.code_digits = numbered("".join(DIGITS.findall(code)) for code in self.codes)
        self.squeezed = np.array(["".join(word.text for word in name.words) for name in names], dtype=object)
        self.accessories = np.array([name.is_accessory for name in names])
        namesakes = numbered(offer.shop and (offer.shop, offer.name.words) for offer in index.offers)
        self.namesakes = np.where(namesakes > 0, np.bincount(namesakes)[namesakes], 1)
        self.steadiness = self.word_steadiness()
        titles = numbered(name.text for name in names)[self.sides]
        self.is_copy = (titles[0] == titles[1]) & index.is_exact
        """The pairs of one title, at the exact level, whose model has seldom seen a title twice."""
        self.rivalry = self.rivals()

    def cosines_in(self, vectors: sparse.csr_array) -> Floats:
        return np.concatenate(
            [np.zeros(0, np.float32), *(cosines(vectors, *self.sides[:, batch]) for batch in self.batches)]
        )

    def word_steadiness(self) -> Floats:
        """Return, for each word, how often a very like name has it too: shops drop idle words."""
        size = len(self.index.weights)
        seen, kept = np.zeros(size), np.zeros(size)
        for batch in self.batches:
            alike = self.gram_cosines[batch] > ALIKE
            words = self.index.words[self.sides[:, batch][:, alike].ravel()]
            seen += np.bincount(words.ravel(), minlength=size)
            kept += np.bincount(words[unpacked(self.exact[:, batch][:, alike].ravel())], minlength=size)
        return np.asarray((kept + 2) / (seen + 4), dtype=np.float32)

    def behind_best(self, likeness: Floats, groups: Ints) -> Floats:
        """Return how far each side is behind the best pair of its group. A title's copy is no rival."""
        best = highest(groups, np.tile(np.where(self.is_copy, 0, likeness), 2))
        return np.maximum(best - np.tile(likeness, 2), 0)

    def rivals(self) -> Floats:
        """Return how each pair stands among its offers' other pairs, and those with the same other shop."""
        likeness = (self.gram_cosines + self.word_cosines) / 2
        own, shops = self.sides.ravel(), self.index.shops[self.sides[::-1].ravel()]
        # An offer of no known shop has a shop to itself.
        shops = np.where(shops > 0, shops, -1 - self.sides[::-1].ravel())
        with_shop = np.unique(own * 4 * self.index.size + shops, return_inverse=True)[1]
        behind, behind_in_shop = (self.behind_best(likeness, groups) for groups in (own, with_shop))
        close = np.bincount(with_shop, behind_in_shop < CLOSE)[with_shop]
        return np.array([behind, behind_in_shop, close], dtype=np.float32).reshape(3, 2, -1)


def unordered(one: Columns, other: Columns) -> Columns:
    ends = {"lower": np.minimum, "higher": np.maximum}
    return {f"{name}, {end}": pick(one[name], other[name]) for name in one for end, pick in ends.items()}


def main_code(name: Name) -> str:
    """Return the likeliest model number: the first long word with digits, else the longest."""
    codes = [word.meaning for word in name.words if word.role in (Role.CODE, Role.NUMBER)]
    return max(codes, key=lambda code: min(len(code), LONG_CODE), default="")


def shared_words(forms: sparse.csr_array, first: Ints, second: Ints) -> NDArray[np.uint32]:
    """Return, for both sides of each pair, a bit for each word that the other side has a form of."""
    one, other = forms[first], forms[second]
    bits = np.zeros((2, len(first)), dtype=np.uint32)
    for side, shared in enumerate((one.multiply(other != 0), other.multiply(one != 0))):
        filled = np.flatnonzero(np.diff(shared.indptr))
        bits[side, filled] = np.bitwise_or.reduceat(shared.data, shared.indptr[filled])
    return bits


def unpacked(bits: NDArray[np.uint32]) -> NDArray[np.bool_]:
    as_bytes = np.ascontiguousarray(bits, dtype="<u4")[..., None].view(np.uint8)
    return np.unpackbits(as_bytes, axis=-1, bitorder="little").view(np.bool_)


def highest(groups: Ints, values: NDArray[Any]) -> Floats:
    """Return, for each value, the highest of its group."""
    tops = np.zeros(groups.max(initial=0) + 1, dtype=np.float32)
    np.maximum.at(tops, groups, values)
    return tops[groups]
