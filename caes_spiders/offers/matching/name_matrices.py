"""The names of a set of offers as arrays and sparse matrices, so that pairs are compared in bulk."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from caes_spiders.offers.matching.offer_fields import Offer
from caes_spiders.offers.matching.product_names import MAX_WORDS, Role, Word
from caes_spiders.offers.matching.spellings import UNSEEN_OFFERS, forms_of, grams, sparse_rows, unit_rows

DIGITS = re.compile(r"\d+(?:\.\d+)?")
PARTS = re.compile(r"\d+|\D+")
STEM_LENGTH = 5
LEADING_WORDS = 8
GRAM_LENGTHS = (3, 5)
# How much a word of each role counts towards the likeness of two names.
ROLE_WEIGHTS = {Role.CODE: 1.5, Role.NOISE: 0.3, Role.DESCRIPTION: 0.6, Role.QUANTITY: 0.8}
SEARCHED_FORMS = {"opening": 1.4, "colours": 0.7, "codes": 0.7, "neighbours": 0.7}


class Index:
    """Arrays with a row for each offer. Those with a column for each word of its name are padded with 0."""

    def __init__(self, offers: Sequence[Offer], *, is_exact: bool = False) -> None:
        self.is_exact = is_exact
        self.offers, self.size = offers, len(offers)
        self.shops = numbered(offer.shop for offer in offers)
        numbers: dict[Word, int] = defaultdict(count(1).__next__)
        self.words = np.zeros((self.size, MAX_WORDS), dtype=np.int32)
        for row, offer in zip(self.words, offers, strict=True):
            row[: len(offer.name.words)] = [numbers[word] for word in offer.name.words]
        vocabulary = [Word("", "", Role.NOISE), *numbers]
        self.roles = np.array([0, *(word.role for word in numbers)], dtype=np.uint8)[self.words]
        self.lengths = np.array([len(word.text) for word in vocabulary], dtype=np.float32)

        rows, places = np.nonzero(self.words)
        shape, cells = (self.size, len(vocabulary)), (rows, self.words[rows, places])
        bits = sparse.csr_array((np.left_shift(1, places).astype(np.int64), cells), shape=shape)
        self.frequencies = np.bincount(cells[1], minlength=len(vocabulary)).astype(np.float32)
        self.rarities = np.log((self.size + UNSEEN_OFFERS) / (self.frequencies + 1)).astype(np.float32)
        weights = np.array([ROLE_WEIGHTS.get(word.role, 1) for word in vocabulary], dtype=np.float32)
        self.weights = self.rarities * weights
        self.weights[0] = 0

        # In these two, a cell has a bit for each word of the name that gives that form.
        self.exact_forms = sparse_rows(map(exact_forms, offers), "I")
        self.loose_forms = sparse.csr_array(bits @ forms_matrix(vocabulary, loose_forms)).astype(np.uint32)
        self.loose_forms.sort_indices()
        present = sparse.csr_array((weights[cells[1]], cells), shape=shape)
        self.word_vectors = tf_idf(present @ forms_matrix(vocabulary, lambda word: [word.meaning]))
        self.gram_vectors = tf_idf(present @ forms_matrix(vocabulary, letter_grams))
        # These tell exact items apart. For whole models they add time, and next to no accuracy.
        self.forms = forms_of([offer.name.text for offer in offers]) if is_exact else {}

    def search_vectors(self) -> sparse.csr_array:
        """Return the forms to find like names by. Two words joined count only where one has digits."""
        has_digits = (self.roles == Role.CODE) | (self.roles == Role.NUMBER)
        is_leading = np.arange(MAX_WORDS) < LEADING_WORDS
        bits = np.packbits(has_digits & is_leading, axis=1, bitorder="little").view("<u4").ravel()
        parts = [self.word_vectors]
        parts += [
            unit_rows(self.forms[form]) * weight for form, weight in SEARCHED_FORMS.items() if self.forms
        ]
        for forms in (self.exact_forms, self.loose_forms):
            part = forms.astype(np.float32)
            part.data = np.float32(forms.data & np.repeat(bits, np.diff(forms.indptr)) > 0)
            part.eliminate_zeros()
            parts.append(tf_idf(part) * 0.7)
        return sparse.hstack(parts, format="csr")


def numbered(values: Iterable[Hashable]) -> NDArray[np.int32]:
    """Return a number for each value, equal for equal ones, and 0 for one that is missing."""
    numbers: dict[Hashable, int] = defaultdict(count(1).__next__)
    return np.array([numbers[value] if value else 0 for value in values], dtype=np.int32)


def exact_forms(offer: Offer) -> dict[str, int]:
    """Return a name's words, and its neighbouring words joined, so that "WH 1000" meets "WH1000"."""
    words = offer.name.words
    forms = {left.text + right.text: 3 << place for place, (left, right) in enumerate(pairwise(words))}
    for place, word in enumerate(words):
        forms[word.meaning] = forms.get(word.meaning, 0) | 1 << place
    return forms


def loose_forms(word: Word) -> Iterator[str]:
    """Yield what a word shares with its other spellings: its stem, or the numbers in it."""
    if word.text.isalpha():
        yield word.text[:STEM_LENGTH].removesuffix("s")
    elif word.role == Role.CODE:
        yield word.meaning[: STEM_LENGTH + 1]
        yield from (part for part in PARTS.findall(word.meaning) if len(part) > 2)
        yield from (
            f"{left}{right}" for left, right in pairwise(PARTS.findall(word.meaning)) if len(left + right) > 4
        )
    else:
        yield from DIGITS.findall(word.text)


def letter_grams(word: Word) -> Iterator[str]:
    if word.role in (Role.PLAIN, Role.CODE, Role.NUMBER):
        for length in GRAM_LENGTHS if word.role == Role.CODE else GRAM_LENGTHS[:1]:
            yield from grams(f" {word.meaning} ", length)
    else:
        yield word.meaning


def forms_matrix(vocabulary: Sequence[Word], forms: Callable[[Word], Iterable[str]]) -> sparse.csr_array:
    """Return a matrix with a row for each word, and a 1 for each of its forms."""
    return sparse_rows((dict.fromkeys(forms(word), 1) for word in vocabulary), "b")


def tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    """Return the rows weighted by each column's rarity, at unit length."""
    matrix = sparse.csr_array(counts, dtype=np.float32)
    frequencies = np.bincount(matrix.indices, minlength=matrix.shape[1])
    matrix.data *= np.log((matrix.shape[0] + UNSEEN_OFFERS) / (frequencies + 1), dtype=np.float32)[
        matrix.indices
    ]
    matrix.sort_indices()
    return unit_rows(matrix)


def cosines(vectors: sparse.csr_array, first: NDArray[Any], second: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(vectors[first].multiply(vectors[second]).sum(axis=1), dtype=np.float32)
