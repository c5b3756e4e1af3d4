"""Where each block stands among the others, so that any value can be averaged over its surroundings."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Inside, Page
from caes_spiders.page.measures import Stretches, stretch_sums
from caes_spiders.page.numbering import as_array
from caes_spiders.scoring.predictors import Ints

Columns: TypeAlias = dict[str, NDArray[Any]]

# How many widening ancestors up to look. Wrappers that add no text do not count.
LEVELS = (1, 2, 3, 4, 6)
# How many blocks before and after to look, as the edges of the stretch.
REACHES = {
    "before 1": (-1, 0),
    "before 4": (-4, 0),
    "after 1": (1, 2),
    "after 4": (1, 5),
    "after 15": (1, 16),
}
EDGES = np.array(list(REACHES.values())).T[:, :, None]
STRETCHES = (*REACHES, "section", "heading", *(f"up {level}" for level in LEVELS))
KIN = ("same path", "same look")
KINDS = (*STRETCHES, *KIN)


class Surroundings:
    """Stretches of blocks around each block, and the blocks that look like it. Each kind has a name."""

    def __init__(self, page: Page, lengths: NDArray[Any]) -> None:
        measures = page.measures
        low, high = measures.node_low, measures.node_high
        parents = measures.node_parents
        paths = as_array(page.tag_paths)
        self.lengths = lengths
        self.stretches = stretches = np.empty((2, len(STRETCHES), measures.count), np.intp)
        """By kind, the first block of each block's stretch and the one after its last."""
        index = np.arange(measures.count)
        np.minimum(np.maximum(index + EDGES, 0), measures.count, out=stretches[:, : len(REACHES)])
        stretches[:, len(REACHES) : -len(LEVELS)] = sections(page)
        wider, ups = widening_ancestors(high - low, parents), [measures.nodes]
        for _ in range(max(LEVELS)):
            ups.append(wider.take(ups[-1]))
        nodes = np.array([ups[level] for level in LEVELS])
        stretches[:, -len(LEVELS) :] = low.take(nodes), high.take(nodes)
        self.peers = np.bincount(paths, high > low).take(paths.take(ups[1]))
        """How many nodes with text have the tag path of each block's nearest wider node."""
        self.kin = paths.take(measures.nodes), page.block_looks
        """By kind, a number that blocks with the same markup share."""
        is_span = (high - low > 1) & ((high - low).take(parents) > high - low)
        is_span[0] = True
        self.spans = low[is_span], high[is_span]
        """The stretch of every node that holds several blocks."""
        kin_sizes = [np.bincount(kin).take(kin) for kin in self.kin]
        self.sizes = np.concatenate((np.maximum(stretches[1] - stretches[0], 1), kin_sizes))
        self.masses = np.maximum(self.sums(lengths, KINDS), 1)

    def sums(self, values: NDArray[Any], kinds: tuple[str, ...]) -> NDArray[Any]:
        """Return a value's sum over some kinds of surroundings, a row for each. Any `KIN` come last."""
        rows, kin = stretches_and_kin(kinds)
        sums = stretch_sums(values, self.stretches.take(rows, axis=1))
        if not kin:
            return sums
        return np.concatenate((sums, [np.bincount(self.kin[n], values).take(self.kin[n]) for n in kin]))

    def shares(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return how much of a value's sum over the page lies in each block's surroundings."""
        return named(name, kinds, self.sums(values / (values.sum() + 1), kinds))

    def per_block(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return a value's mean over the blocks of each block's surroundings."""
        return named(name, kinds, self.sums(values, kinds) / self.sizes.take(rows_of(kinds), axis=0))

    def per_letter(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return that mean with each block weighed by its length."""
        sums = self.sums(values * self.lengths, kinds)
        return named(name, kinds, sums / self.masses.take(rows_of(kinds), axis=0))

    def counts(self, *kinds: str) -> Columns:
        """Return how many blocks each block's surroundings have."""
        return named("blocks", kinds, self.sizes.take(rows_of(kinds), axis=0))

    def steps_up(self, block: int) -> NDArray[Any]:
        """Return, for each block, how many of one block's ancestors do not hold it."""
        low, high = self.spans
        holds, size = (low <= block) & (block < high), len(self.lengths) + 1
        shared = (np.bincount(low[holds], minlength=size) - np.bincount(high[holds], minlength=size)).cumsum()
        return np.asarray(shared[block] - shared[:-1])

    def around_best(self, name: str, gains: NDArray[Any]) -> Columns:
        """Return where each block stands to the node whose blocks gain the most together."""
        (lows, highs), best = self.spans, stretch_sums(gains, self.spans).argmax()
        index, low, high = np.arange(len(gains)), lows[best], highs[best]
        return {
            f"into {name}": (index - low) / (high - low),
            f"past {name}": np.maximum(low - index, index + 1 - high),
        }


@cache
def rows_of(kinds: tuple[str, ...]) -> Ints:
    return as_array([KINDS.index(kind) for kind in kinds])


@cache
def stretches_and_kin(kinds: tuple[str, ...]) -> tuple[Ints, list[int]]:
    kin = [KIN.index(kind) for kind in kinds if kind in KIN]
    return rows_of(kinds[: len(kinds) - len(kin)]), kin


@cache
def column_names(name: str, kinds: tuple[str, ...]) -> list[str]:
    return [f"{name} {kind}" for kind in kinds]


def named(name: str, kinds: tuple[str, ...], rows: NDArray[Any]) -> Columns:
    return {column: rows[row] for row, column in enumerate(column_names(name, kinds))}


def sections(page: Page) -> tuple[Stretches, Stretches]:
    """Return the starts of each block's section and of its heading, and then their ends."""
    count = page.measures.count
    edges = np.concatenate(([0], (page.measures.share(Inside.HEADING) > 0.5).nonzero()[0], [count]))
    section = edges.searchsorted(np.arange(count), "right")
    start = edges.take(section - 1)
    return (start, start), (edges.take(section), start + 1)


def widening_ancestors(sizes: Ints, parents: Ints) -> Ints:
    """Return, for each node, its nearest ancestor that holds more blocks than it does."""
    outermost = np.where(sizes.take(parents) == sizes, parents, np.arange(len(parents)))
    while not np.array_equal(further := outermost.take(outermost), outermost):
        outermost = further
    return parents.take(outermost)
