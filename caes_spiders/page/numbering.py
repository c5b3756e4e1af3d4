"""A long list of few different values, as an array of their numbers."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import count
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value", bound=Hashable)


class Numbering(Generic[Value]):
    """Whatever holds for a value can be worked out once, and spread over the list by `numbers`."""

    def __init__(self, values: Sequence[Value]) -> None:
        number_of: dict[Value, int] = defaultdict(count().__next__)
        self.numbers = np.fromiter(map(number_of.__getitem__, values), np.intp, len(values))
        """For each place in the list, its value's index in `distinct`."""
        self.distinct = list(number_of)
        """The different values, in the order in which they first appear."""

    def places(self, wanted: list[int]) -> list[int]:
        """Return the places, in order, of the values with these numbers."""
        if not wanted:
            return []
        is_wanted = np.zeros(len(self.distinct), dtype=bool)
        is_wanted[wanted] = True
        places: list[int] = is_wanted.take(self.numbers).nonzero()[0].tolist()
        return places


class Names(Numbering[str]):
    """Names from a page's markup, which can be searched as one text. The parser leaves no NUL in them."""

    @cached_property
    def joined(self) -> str:
        return "\0".join(self.distinct).lower()

    @cached_property
    def words(self) -> frozenset[str]:
        """Every class or other word that the names hold, as written."""
        return frozenset(" ".join(self.distinct).split())

    def holding(self, stems: Iterable[str]) -> list[int]:
        """Return the places, in order, of the names that hold any of these stems, in any letter case."""
        text, wanted = self.joined, []
        for stem in map(str.lower, stems):
            number = passed = 0
            while (found := text.find(stem, passed)) >= 0:
                number += text.count("\0", passed, found)
                wanted.append(number)
                passed = found + len(stem)
        return self.places(wanted)
