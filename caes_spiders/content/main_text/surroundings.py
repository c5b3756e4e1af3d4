"""Where each block stands among the others, so that any value can be averaged over its surroundings."""

from collections.abc import Collection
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
# How many blocks before and after to look.
REACHES = (1, 4, 15)


class Surroundings:
    """Stretches of blocks around each block, and the blocks that look like it. Each kind has a name."""

    def __init__(self, page: Page, lengths: NDArray[Any]) -> None:
        measures = page.measures
        low, high = measures.node_low, measures.node_high
        parents = measures.node_parents
        paths = as_array(page.tag_paths)
        self.lengths = lengths
        self.stretches = nearby_stretches(page)
        """By kind, the first block of each block's stretch and the one after its last."""
        wider, nodes = widening_ancestors(high - low, parents), measures.nodes
        self.peers = np.bincount(paths, high > low).take(paths.take(wider.take(nodes)))
        """How many nodes with text have the tag path of each block's nearest wider node."""
        for level in range(1, max(LEVELS) + 1):
            nodes = wider.take(nodes)
            if level in LEVELS:
                self.stretches[f"up {level}"] = low.take(nodes), high.take(nodes)
        self.kin = {"same path": paths.take(measures.nodes), "same look": page.block_looks}
        """By kind, a number that blocks with the same markup share."""
        is_span = (high - low > 1) & ((high - low).take(parents) > high - low)
        is_span[0] = True
        self.spans = low[is_span], high[is_span]
        """The stretch of every node that holds several blocks."""
        self.sizes = {kind: np.maximum(high - low, 1) for kind, (low, high) in self.stretches.items()}
        self.sizes |= {kind: np.bincount(kin).take(kin) for kind, kin in self.kin.items()}
        self.masses = {kind: np.maximum(mass, 1) for kind, mass in self.sums(lengths, self.sizes).items()}

    def sums(self, values: NDArray[Any], kinds: Collection[str]) -> Columns:
        """Return a value's sum over some kinds of surroundings."""
        stretched = [kind for kind in kinds if kind not in self.kin]
        sums = dict(
            zip(stretched, stretch_sums(values, [self.stretches[kind] for kind in stretched]), strict=True)
        )
        for kind in self.kin.keys() & kinds:
            sums[kind] = np.bincount(self.kin[kind], values).take(self.kin[kind])
        return sums

    def shares(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return how much of a value's sum over the page lies in each block's surroundings."""
        sums = self.sums(values / (values.sum() + 1), kinds)
        return {f"{name} {kind}": sums[kind] for kind in kinds}

    def per_block(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return a value's mean over the blocks of each block's surroundings."""
        sums = self.sums(values, kinds)
        return {f"{name} {kind}": sums[kind] / self.sizes[kind] for kind in kinds}

    def per_letter(self, name: str, values: NDArray[Any], *kinds: str) -> Columns:
        """Return that mean with each block weighed by its length."""
        sums = self.sums(values * self.lengths, kinds)
        return {f"{name} {kind}": sums[kind] / self.masses[kind] for kind in kinds}

    def steps_up(self, block: int) -> NDArray[Any]:
        """Return, for each block, how many of one block's ancestors do not hold it."""
        low, high = self.spans
        holds, size = (low <= block) & (block < high), len(self.lengths) + 1
        shared = (np.bincount(low[holds], minlength=size) - np.bincount(high[holds], minlength=size)).cumsum()
        return np.asarray(shared[block] - shared[:-1])

    def around_best(self, name: str, gains: NDArray[Any]) -> Columns:
        """Return where each block stands to the node whose blocks gain the most together."""
        (lows, highs), best = self.spans, stretch_sums(gains, [self.spans])[0].argmax()
        index, low, high = np.arange(len(gains)), lows[best], highs[best]
        return {
            f"into {name}": (index - low) / (high - low),
            f"past {name}": np.maximum(low - index, index + 1 - high),
        }


def nearby_stretches(page: Page) -> dict[str, Stretches]:
    count, index = page.measures.count, np.arange(page.measures.count)
    edges = np.concatenate(([0], np.flatnonzero(page.measures.share(Inside.HEADING) > 0.5), [count]))
    section = edges.searchsorted(index, "right")
    start = edges.take(section - 1)
    stretches = {"section": (start, edges.take(section)), "heading": (start, start + 1)}
    for reach in REACHES:
        stretches[f"before {reach}"] = np.maximum(index - reach, 0), index
        stretches[f"after {reach}"] = index + 1, np.minimum(index + 1 + reach, count)
    return stretches


def widening_ancestors(sizes: Ints, parents: Ints) -> Ints:
    """Return, for each node, its nearest ancestor that holds more blocks than it does."""
    outermost = np.where(sizes.take(parents) == sizes, parents, np.arange(len(parents)))
    while not np.array_equal(further := outermost.take(outermost), outermost):
        outermost = further
    return parents.take(outermost)
