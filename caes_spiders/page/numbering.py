"""A long list of few different values, as an array of their numbers."""

from collections.abc import Hashable
from functools import cached_property
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.kernel.typed import Index, Numbers, shared
from caes_spiders.text.stems import Stems

Value = TypeVar("Value", bound=Hashable)


@compiled
def as_array(numbers: list[int]) -> NDArray[np.intp]:
    """Return a list as an array, without the pass that `np.array` makes to learn its type and shape."""
    found = Numbers()
    for number in numbers:
        found.append(number)
    return found.array()


@compiled
def numbered(values: list[Value]) -> tuple[NDArray[np.intp], list[Value]]:
    """Return each value's index among the different values, and those in the order of first appearance."""
    number_of: dict[Value, int] = {}
    numbers = Numbers()
    for value in values:
        numbers.append(number_of.setdefault(value, shared(len(number_of))))
    return numbers.array(), list(number_of)


@compiled
def places_by_value(values: list[Value]) -> dict[Value, list[int]]:
    places: dict[Value, list[int]] = {}
    for place in range(len(values)):
        found: list[int] | None = places.get(values[place])
        if found is None:
            found = places[values[place]] = []
        found.append(shared(place))
    return places


@compiled
def path_numbers(parents: list[int], tags: list[str]) -> list[int]:
    """Return, for each node of a tree, a number that nodes with the same tags from the root down share."""
    steps: list[dict[str, int]] = [{}]  # for each path, the longer ones by their last tag
    paths = [0]
    for node in range(1, len(tags)):
        longer: dict[str, int] = steps[paths[parents[node]]]
        path = longer.get(tags[node])
        if path is None:
            path = longer[tags[node]] = shared(len(steps))
            steps.append({})
        paths.append(path)
    return paths


@compiled
def subtree_bits(parents: list[int], bits: list[int], is_passed_up: list[bool]) -> list[int]:
    """Return each node's bits together with those that its descendants pass up."""
    bits = bits.copy()
    for node in range(len(bits) - 1, 0, -1):
        if is_passed_up[node]:
            bits[parents[node]] |= bits[node]
    return bits


@compiled
def bit_shares(
    runs: list[str], run_nodes: list[int], flags: list[int], openings: list[int], bit_count: Index
) -> NDArray[np.float32]:
    """Return, for each bit of the nodes' flags and each block, the share of its text that has the bit."""
    cells, lengths = Numbers(), Numbers()
    block: Index = -1
    for run in range(len(runs)):
        if block + 1 < len(openings) and openings[block + 1] == shared(run):
            block += 1
        text: str = runs[run]
        length, cell = len(text.strip()), block
        bits: Index = flags[run_nodes[run]]
        bits = bits << 1 | 1  # the first row sums all text
        while bits:
            if bits & 1:
                cells.append(cell)
                lengths.append(length)
            bits, cell = bits >> 1, cell + len(openings)
    sums = np.bincount(cells.array(), lengths.array(), (bit_count + 1) * len(openings))
    rows = sums.astype(np.float32).reshape(bit_count + 1, len(openings))
    return np.asarray(rows[1:] / rows[0])


class Numbering(Generic[Value]):
    """Whatever holds for a value can be worked out once, and spread over the list by `numbers`."""

    def __init__(self, values: list[Value]) -> None:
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
