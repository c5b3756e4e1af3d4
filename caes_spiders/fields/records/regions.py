"""Candidate data regions: runs of similar neighbours as in MDR, and repeated tag paths."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import chain, pairwise
from math import fsum
from operator import mul
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Inside, Page
from caes_spiders.page.numbering import Numbering, as_array, places_by_value, subtree_bits

# A record's nodes: from the first, up to but not including the second.
Span: TypeAlias = tuple[int, int]

SHAPE_BITS = 1021
PATH_BITS = [1 << place for place in range(SHAPE_BITS)]
# Records share at least this part of their tag paths with the region's usual one.
LEAST_LIKENESS = 0.35
MAX_STRETCH = 10
# Of a page's hundreds of groups, only this many with the most text are looked into.
MAX_GROUPS = 45


class Region(NamedTuple):
    kind: str
    spans: list[Span]
    likeness: float


class Shapes:
    """Each node's subtree as a set of tag paths, held in the bits of one integer."""

    def __init__(self, page: Page) -> None:
        self.page, outline = page, page.outline
        own = list(map(PATH_BITS.__getitem__, (as_array(page.tag_paths) % SHAPE_BITS).tolist()))
        self.bits = subtree_bits(
            outline.parents, own, (page.measures.node_flags & Inside.EMPHASIS == 0).tolist()
        )
        self.tags, classes = Numbering(outline.tags).numbers, Numbering(page.looks)
        self.has_class = np.array(list(map(bool, classes.distinct)))[classes.numbers]
        self.looks = Numbering((classes.numbers * len(own) + self.tags).tolist()).numbers
        """For each node, a number for its tag and its first telling class."""

    def region(self, kind: str, nodes: list[int]) -> Region:
        """Return the nodes that are like the usual one among them, which leaves out adverts and headings."""
        own, ends = list(map(self.bits.__getitem__, nodes)), self.page.outline.ends
        if own.count(own[0]) == len(own):
            return Region(kind, [(node, ends[node]) for node in nodes], 1.0)
        shapes = Counter(own)
        likes = {one: {other: likeness(one, other) for other in shapes} for one, _ in shapes.most_common(5)}
        usual = max(
            likes,
            key=lambda one: sum(map(mul, likes[one].values(), shapes.values())) * one.bit_count() ** 0.5,
        )
        kept = {
            (node, ends[node]): like
            for node, like in zip(nodes, map(likes[usual].__getitem__, own), strict=True)
            if like >= LEAST_LIKENESS
        }
        return Region(kind, list(kept), fsum(kept.values()) / len(kept))


def likeness(first: int, second: int) -> float:
    return (first & second).bit_count() / (first | second).bit_count()


def candidate_regions(page: Page, node_worths: NDArray[Any], priced: NDArray[np.bool_]) -> list[Region]:
    """Return the regions of two records or more, given each node's worth and whether it shows a price."""
    measures, shapes, worths = page.measures, Shapes(page), node_worths.tolist()
    is_read = (node_worths != 0) & (measures.node_flags & (Inside.HIDDEN if page.outline.boxes else 0) == 0)
    nodes = np.flatnonzero(is_read[1:]) + 1
    families = groups_of(nodes, [measures.node_parents[nodes]], 2)
    groups = [("neighbours", group) for group in neighbour_groups(families, shapes)]
    groups += [("path", group) for group in path_groups(nodes, shapes)]

    def size(nodes: list[int]) -> float:
        own: list[float] = list(map(worths.__getitem__, nodes))
        return sum(own) - max(own)

    largest = sorted(nlargest(MAX_GROUPS, range(len(groups)), key=lambda place: size(groups[place][1])))
    long_families = nlargest(MAX_GROUPS, (family for family in families if len(family) > 3), key=size)
    regions = [shapes.region(*groups[place]) for place in largest]
    regions += [region for family in long_families for region in stretches(family, shapes, priced)]
    distinct = {tuple(region.spans): region for region in reversed(regions) if len(region.spans) > 1}
    return list(distinct.values())


def groups_of(nodes: NDArray[np.intp], keys: list[NDArray[np.intp]], least: int) -> list[list[int]]:
    """Return the different groups of nodes that share a key, in the order in which they begin."""
    found = {
        (places[0], kind): places
        for kind, key in enumerate(keys)
        for places in places_by_value(key.tolist()).values()
        if len(places) >= least
    }
    node_at = nodes.tolist().__getitem__
    return list(map(list, dict.fromkeys(tuple(map(node_at, found[start])) for start in sorted(found))))


def neighbour_groups(families: list[list[int]], shapes: Shapes) -> list[list[int]]:
    """Return siblings that share a tag and a class, and those with one tag."""
    nodes = as_array(list(chain.from_iterable(families)))
    parents = shapes.page.measures.node_parents[nodes] * len(shapes.bits)
    return groups_of(nodes, [parents + shapes.looks[nodes], parents + shapes.tags[nodes]], 2)


def path_groups(nodes: NDArray[np.intp], shapes: Shapes) -> Iterator[list[int]]:
    """Yield nodes with one tag path and class under different parents, such as a grid split into rows."""
    page, measures, size = shapes.page, shapes.page.measures, len(shapes.bits)
    above = measures.node_parents
    family = Numbering(above[nodes].tolist()).numbers
    is_record = (measures.node_stops - measures.node_starts)[nodes] > 1
    is_record &= (np.bincount(family)[family] > 1) | shapes.has_class[nodes]
    nodes = nodes[is_record][np.argsort(family[is_record], kind="stable")]
    looks = (as_array(page.tag_paths)[nodes] * size + shapes.looks[nodes]) * size
    for group in groups_of(nodes, [looks + shapes.looks[above[nodes]], looks + above[above[nodes]]], 3):
        if 1 < len(set(map(page.outline.parents.__getitem__, group))) < len(group):
            yield sorted(group)


def stretches(family: list[int], shapes: Shapes, priced: NDArray[np.bool_]) -> Iterator[Region]:
    """Yield regions whose records span several siblings, each opened by a sibling of the same shape."""
    tags, looks, ends = shapes.page.outline.tags, shapes.page.looks, shapes.page.outline.ends
    heads: dict[object, list[int]] = defaultdict(list)
    for place, node in enumerate(family):
        look = tags[node], looks[node]
        heads[look].append(place)
        # Table rows of one shape still show where a record opens: after the row with the price.
        if look[0] == "tr" and not priced[node] and (not place or priced[family[place - 1]]):
            heads["after a price"].append(place)
        if look[0] in ("tr", "p", "div") and not look[1]:
            heads[shapes.bits[node]].append(place)
            # Optional parts, such as a former price, vary a row's shape. Its link and its cells remain.
            if shapes.page.within("a", node, ends[node]):
                heads[look, sum(1 for _ in shapes.page.children(node))].append(place)
    for places in heads.values():
        steps = [after - before for before, after in pairwise(places)]
        if len(steps) < 2 or not 1 < (step := Counter(steps).most_common(1)[0][0]) <= MAX_STRETCH:
            continue
        lengths = [*(min(one, step + 2) for one in steps), min(step, len(family) - places[-1])]
        spans = [
            (family[place], ends[family[place + length - 1]])
            for place, length in zip(places, lengths, strict=True)
        ]
        if lengths[-1] > 1:
            yield Region("stretch", spans, steps.count(step) / len(steps))
