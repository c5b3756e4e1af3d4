"""Where each block stands among the others, so that any value can be averaged over its surroundings."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.predictors import Ints
from caes_spiders.page import Inside, Page

Columns: TypeAlias = dict[str, NDArray[Any]]

# How many widening ancestors up to look. Wrappers that add no text do not count.
LEVELS = (1, 2, 3, 4, 6)


@dataclass(frozen=True)
class Surroundings:
    """Stretches of blocks around each block, and the blocks that look like it."""

    lengths: NDArray[Any]
    stretches: dict[str, tuple[Ints, Ints]]
    """By name, the first block of each block's stretch and the one after its last."""
    kin: dict[str, Ints]
    """By name, a number that blocks with the same markup share."""
    spans: tuple[Ints, Ints]
    """The stretch of every node that holds several blocks."""
    peers: Columns
    """For each block's ancestors, how many nodes share their tag path, and which of those they are."""

    def sums(self, values: NDArray[Any], kinds: Iterable[str]) -> Columns:
        """Return a value's sum over some kinds of surroundings."""
        running, sums = np.concatenate(([0.0], values.cumsum())), Columns()
        for kind in kinds:
            if kind in self.kin:
                sums[kind] = np.bincount(self.kin[kind], values).take(self.kin[kind])
            else:
                low, high = self.stretches[kind]
                sums[kind] = running.take(high) - running.take(low)
        return sums

    def means(self, name: str, values: NDArray[Any], weights: NDArray[Any]) -> Columns:
        """Return a value's weighted mean over each kind of surroundings."""
        kinds = [*self.stretches, *self.kin]
        totals, sums = self.sums(weights, kinds), self.sums(values * weights, kinds)
        return {f"{name} {where}": sums[where] / (totals[where] + 1e-3) for where in sums}

    def best_span(self, gains: NDArray[Any]) -> tuple[int, int]:
        """Return the stretch of the node whose blocks gain the most together."""
        running, (low, high) = np.concatenate(([0.0], np.cumsum(gains))), self.spans
        best = np.argmax(running[high] - running[low])
        return int(low[best]), int(high[best])


def find_surroundings(page: Page) -> Surroundings:
    measures = page.measures
    count, index = measures.count, np.arange(measures.count)
    low, high = measures.node_low, measures.node_high
    wider = widening_ancestors(page)
    stretches, peers, nodes, paths = {}, Columns(), measures.nodes, np.array(page.tag_paths)
    counts, places = ranks_by_path(paths, high > low)
    for level in range(1, max(LEVELS) + 1):
        nodes = wider[nodes]
        if level in LEVELS:
            stretches[f"up {level}"] = low[nodes], high[nodes]
            peers |= {f"peers up {level}": counts[nodes], f"peer number up {level}": places[nodes]}
    for reach in (1, 4, 15):
        stretches[f"before {reach}"] = np.maximum(index - reach, 0), index
        stretches[f"after {reach}"] = index + 1, np.minimum(index + 1 + reach, count)
    edges = np.concatenate(([0], np.flatnonzero(measures.share(Inside.HEADING) > 0.5), [count]))
    section = np.searchsorted(edges, index, "right")
    stretches["section"] = edges[section - 1], edges[section]
    stretches["heading"] = edges[section - 1], edges[section - 1] + 1
    several = high - low > 1
    several[0] = True
    return Surroundings(
        measures.lengths, stretches, find_kin(page, paths), (low[several], high[several]), peers
    )


def ranks_by_path(paths: Ints, has_text: NDArray[Any]) -> tuple[Ints, Ints]:
    """Return, for each node, how many with text share its tag path, and how many of those come before it."""
    groups = np.where(has_text, paths + 1, 0)
    counts, order, places = np.bincount(groups), np.argsort(groups, kind="stable"), np.empty_like(groups)
    places[order] = np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups[order]]
    return counts[groups], places


def widening_ancestors(page: Page) -> Ints:
    """Return, for each node, its nearest ancestor that holds more blocks than it does."""
    sizes = page.measures.node_high - page.measures.node_low
    parents = np.maximum(np.array(page.outline.parents), 0)
    outermost = np.where(sizes[parents] == sizes, parents, np.arange(len(parents)))
    while not np.array_equal(further := outermost[outermost], outermost):
        outermost = further
    return np.asarray(parents[outermost])


def find_kin(page: Page, paths: Ints) -> dict[str, Ints]:
    outline = page.outline
    styles: dict[tuple[str, str, str], int] = {}
    looks = [
        styles.setdefault(
            (outline.tags[node], outline.classes[node], outline.classes[outline.parents[node]]), len(styles)
        )
        for node in page.measures.nodes.tolist()
    ]
    return {"same path": paths[page.measures.nodes], "same look": np.array(looks)}
