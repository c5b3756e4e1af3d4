"""A long list of few different values, as an array of their numbers."""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from functools import cached_property
from itertools import count
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.text.stems import Stems

Value = TypeVar("Value", bound=Hashable)


@compiled
def as_array(numbers: list[int]) -> NDArray[np.intp]:
    """Return a list as an array, without the pass that `np.array` makes to learn its type and shape."""
    return np.fromiter(numbers, np.intp, len(numbers))


@compiled
def numbered(values: Sequence[Value]) -> tuple[NDArray[np.intp], list[Value]]:
    """Return each value's index among the different values, and those in the order of first appearance."""
    number_of: dict[Value, int] = defaultdict(count().__next__)
    return np.fromiter(map(number_of.__getitem__, values), np.intp, len(values)), list(number_of)


@compiled
def places_by_value(values: list[Value]) -> dict[Value, list[int]]:
    places: dict[Value, list[int]] = {value: [] for value in dict.fromkeys(values)}
    for place, value in enumerate(values):
        places[value].append(place)
    return places


@compiled
def path_numbers(parents: list[int], tags: list[str]) -> list[int]:
    """Return, for each node of a tree, a number that nodes with the same tags from the root down share."""
    steps: list[dict[str, int]] = [{}]  # for each path, the longer ones by their last tag
    paths = [0]
    for parent, tag in zip(parents[1:], tags[1:], strict=True):
        longer = steps[paths[parent]]
        if tag not in longer:
            longer[tag] = len(steps)
            steps.append({})
        paths.append(longer[tag])
    return paths


class Numbering(Generic[Value]):
    """Whatever holds for a value can be worked out once, and spread over the list by `numbers`."""

    def __init__(self, values: Sequence[Value]) -> None:
        self.numbers, self.distinct = numbered(values)

    def places(self, wanted: list[int]) -> list[int]:
        """Return the places, in order, of the values with these numbers."""
        if not wanted:
            return []
        is_wanted = np.zeros(len(self.distinct), dtype=bool)
        is_wanted[wanted] = True
        places: list[int] = is_wanted.take(self.numbers).nonzero()[0].tolist()
        return places


class Names(Numbering[str]):
    """Names from a page's markup, of which each different one is searched once."""

    @cached_property
    def words(self) -> frozenset[str]:
        """Every class or other word that the names hold, as written."""
        return frozenset(" ".join(self.distinct).split())

    def holding(self, stems: Stems) -> list[int]:
        """Return the places, in order, of the names that hold any of these stems, in any letter case."""
        return self.places(stems.holders(self.distinct))
