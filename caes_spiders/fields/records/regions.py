"""Candidate data regions: runs of similar neighbours as in MDR, and repeated tag paths."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from heapq import nlargest
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, TypeAlias

from caes_spiders.page import Inside, Page

# A record's nodes: from the first, up to but not including the second.
Span: TypeAlias = tuple[int, int]

SHAPE_BITS = 1021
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
        self.bits = [1 << path % SHAPE_BITS for path in page.tag_paths]
        for node in range(len(self.bits) - 1, 0, -1):
            if not outline.flags[node] & Inside.EMPHASIS:
                self.bits[outline.parents[node]] |= self.bits[node]

    def look(self, node: int) -> tuple[str, str]:
        return self.page.outline.tags[node], self.page.looks[node]

    def region(self, kind: str, nodes: list[int]) -> Region:
        """Return the nodes that are like the usual one among them, which leaves out adverts and headings."""
        shapes = Counter(self.bits[node] for node in nodes)
        usual = max(
            (shape for shape, _ in shapes.most_common(5)),
            key=lambda one: (
                sum(likeness(one, other) * count for other, count in shapes.items()) * one.bit_count() ** 0.5
            ),
        )
        like = {shape: likeness(shape, usual) for shape in shapes}
        kept = [node for node in nodes if like[self.bits[node]] >= LEAST_LIKENESS]
        ends = self.page.outline.ends
        return Region(
            kind, [(node, ends[node]) for node in kept], fmean(like[self.bits[node]] for node in kept)
        )


def likeness(first: int, second: int) -> float:
    return (first & second).bit_count() / (first | second).bit_count()


def candidate_regions(page: Page, worths: list[float], priced: list[bool]) -> list[Region]:
    """Return the regions of two records or more, given each node's worth and whether it shows a price."""
    outline, shapes = page.outline, Shapes(page)
    shown = Inside.HIDDEN if outline.boxes else 0
    families: dict[int, list[int]] = defaultdict(list)
    for node, worth in enumerate(worths):
        if worth and node and not outline.flags[node] & shown:
            families[outline.parents[node]].append(node)
    groups = [("neighbours", nodes) for nodes in neighbour_groups(families, shapes)]
    groups += [("path", nodes) for nodes in path_groups(families, shapes)]

    def size(nodes: list[int]) -> float:
        own = [worths[node] for node in nodes]
        return sum(own) - max(own)

    largest = sorted(nlargest(MAX_GROUPS, range(len(groups)), key=lambda place: size(groups[place][1])))
    long_families = nlargest(
        MAX_GROUPS, (family for family in families.values() if len(family) > 3), key=size
    )
    regions = [shapes.region(*groups[place]) for place in largest]
    regions += [region for family in long_families for region in stretches(family, shapes, priced)]
    distinct = {tuple(region.spans): region for region in reversed(regions) if len(region.spans) > 1}
    return list(distinct.values())


def neighbour_groups(families: dict[int, list[int]], shapes: Shapes) -> Iterator[list[int]]:
    """Yield siblings with one tag, and those that also share a class."""
    for family in (family for family in families.values() if len(family) > 1):
        groups: dict[object, list[int]] = defaultdict(list)
        for node in family:
            look = shapes.look(node)
            groups[look].append(node)
            groups[look[0]].append(node)
        yield from map(list, {tuple(nodes): None for nodes in groups.values() if len(nodes) > 1})


def path_groups(families: dict[int, list[int]], shapes: Shapes) -> Iterator[list[int]]:
    """Yield nodes with one tag path and class under different parents, such as a grid split into rows."""
    page, outline = shapes.page, shapes.page.outline
    groups: dict[object, list[int]] = defaultdict(list)
    for parent, family in families.items():
        for node in family:
            if outline.stops[node] - outline.starts[node] > 1 and (len(family) > 1 or page.looks[node]):
                look = page.tag_paths[node], shapes.look(node)
                groups[look, shapes.look(parent)].append(node)
                groups[look, outline.parents[parent]].append(node)
    for nodes in {tuple(nodes): None for nodes in groups.values() if len(nodes) > 2}:
        if 1 < len({outline.parents[node] for node in nodes}) < len(nodes):
            yield sorted(nodes)


def stretches(family: list[int], shapes: Shapes, priced: list[bool]) -> Iterator[Region]:
    """Yield regions whose records span several siblings, each opened by a sibling of the same shape."""
    ends = shapes.page.outline.ends
    heads: dict[object, list[int]] = defaultdict(list)
    for place, node in enumerate(family):
        look = shapes.look(node)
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
