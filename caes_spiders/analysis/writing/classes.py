"""Nodes by their class names."""

from collections.abc import Iterable

from caes_spiders.page import Page


class ClassIndex:
    """Finds the nodes of rare classes. A page that has none costs one scan of a string for each name."""

    def __init__(self, page: Page) -> None:
        self.classes = page.outline.classes
        self.distinct = set(self.classes)
        self.joined = " ".join(self.distinct)

    def nodes(self, names: Iterable[str]) -> list[int]:
        """Return the nodes that have one of these classes, in page order."""
        present = {name for name in names if name in self.joined}
        if not present or present.isdisjoint(self.joined.split()):
            return []
        matching = {classes for classes in self.distinct if not present.isdisjoint(classes.split())}
        return [node for node, classes in enumerate(self.classes) if classes in matching]


def outermost(page: Page, nodes: Iterable[int]) -> list[int]:
    """Return the nodes that stand inside none of the others, in page order."""
    found: list[int] = []
    for node in sorted(nodes):
        if not found or node >= page.outline.ends[found[-1]]:
            found.append(node)
    return found


def nearest(page: Page, node: int, *tags: str, reach: int = 24) -> int | None:
    """Return the node or its nearest ancestor with one of these tags, at most `reach` steps up."""
    outline = page.outline
    for _ in range(reach):
        if node < 0:
            break
        if outline.tags[node] in tags:
            return node
        node = outline.parents[node]
    return None
