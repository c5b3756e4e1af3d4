"""A long list of few different values, as an array of their numbers."""

from collections.abc import Hashable, Sequence
from itertools import count
from typing import Generic, TypeVar

import numpy as np

Value = TypeVar("Value", bound=Hashable)


class Numbering(Generic[Value]):
    """Whatever holds for a value can be worked out once, and spread over the list by `numbers`."""

    def __init__(self, values: Sequence[Value]) -> None:
        number_of = dict(zip(dict.fromkeys(values), count()))
        self.distinct = list(number_of)
        """The different values, in the order in which they first appear."""
        self.numbers = np.fromiter(map(number_of.__getitem__, values), np.intp, len(values))
        """For each place in the list, its value's index in `distinct`."""

    def places(self, wanted: list[int]) -> list[int]:
        """Return the places, in order, of the values with these numbers."""
        if not wanted:
            return []
        is_wanted = np.zeros(len(self.distinct), dtype=bool)
        is_wanted[wanted] = True
        places: list[int] = np.flatnonzero(is_wanted.take(self.numbers)).tolist()
        return places
