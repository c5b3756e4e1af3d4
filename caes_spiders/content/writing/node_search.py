"""Nodes by their class names."""

from collections.abc import Iterable

from caes_spiders.page import Page
from caes_spiders.text.stems import Stems


def with_class(page: Page, names: Iterable[str]) -> list[int]:
    """Return the nodes that have one of these classes, in page order."""
    classes, wanted = page.outline.classes, page.class_names.words.intersection(names)
    likely = page.class_names.holding(Stems(wanted)) if wanted else []
    return [node for node in likely if not wanted.isdisjoint(classes[node].split())]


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
