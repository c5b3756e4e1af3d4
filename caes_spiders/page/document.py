"""A page, parsed once."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from w3lib.encoding import html_to_unicode

from caes_spiders.page.markup import Markup
from caes_spiders.page.tree import parse
from caes_spiders.page.urls import absolute_url, site_of
from caes_spiders.page.walk import Block, Outline, walk

if TYPE_CHECKING:
    from parsel import Selector


@dataclass(frozen=True)
class Content:
    """The main content of a page, as the pagelet stage found it."""

    scores: NDArray[np.float32]
    """For each block, the probability that it is content."""
    kept: list[int]
    """The blocks that make up the text, in page order."""
    node: int
    """The pagelet."""


class Page:
    """The tree of one HTML page, which is never changed, and what is derived from it on first use."""

    content: Content
    """Set by the pagelet stage."""

    def __init__(self, html: str | bytes, url: str | None = None) -> None:
        self.html = html if isinstance(html, str) else html_to_unicode(None, html)[1]
        self.url = url
        self.site = site_of(url)
        self.root, self.too_large = parse(self.html)

    @cached_property
    def outline(self) -> Outline:
        return walk(self.root)

    @property
    def blocks(self) -> list[Block]:
        return self.outline.blocks

    @cached_property
    def markup(self) -> Markup:
        return Markup(self.root)

    @cached_property
    def selector(self) -> "Selector":
        """The same tree for parsel's CSS and XPath queries."""
        from parsel import Selector

        return Selector(root=self.root, type="html")

    @cached_property
    def address(self) -> str | None:
        """The page's URL or, where none was given, the one that it claims."""
        return self.url or absolute_url(
            None, self.markup.links.get("canonical") or self.markup.meta.get("og:url")
        )

    @cached_property
    def base_url(self) -> str | None:
        base = next((element.get("href") for element in self.root.iter("base") if element.get("href")), None)
        return absolute_url(self.address, base) or self.address

    @cached_property
    def run_blocks(self) -> list[int]:
        """For each text run, the index of its block."""
        return [index for index, block in enumerate(self.blocks) for _ in range(block.start, block.stop)]

    @cached_property
    def nodes_by_tag(self) -> dict[str, list[int]]:
        nodes: dict[str, list[int]] = {}
        for node, tag in enumerate(self.outline.tags):
            nodes.setdefault(tag, []).append(node)
        return nodes

    def nodes(self, tag: str) -> list[int]:
        """Return the nodes with this tag, in page order."""
        return self.nodes_by_tag.get(tag, [])

    def absolute(self, reference: str | None) -> str | None:
        """Return the http(s) address that a reference on this page leads to, if any."""
        return absolute_url(self.base_url, reference)

    def text_of(self, node: int) -> str:
        """Return all text inside a node, with white space folded."""
        outline = self.outline
        return " ".join("".join(outline.runs[outline.starts[node] : outline.stops[node]]).split())

    def blocks_of(self, node: int) -> range:
        """Return the indexes of the blocks that hold a node's text."""
        start, stop = self.outline.starts[node], self.outline.stops[node]
        return range(self.run_blocks[start], self.run_blocks[stop - 1] + 1) if stop > start else range(0)

    def children(self, node: int) -> Iterator[int]:
        ends = self.outline.ends
        child = node + 1
        while child < ends[node]:
            yield child
            child = ends[child]

    def ancestors(self, node: int) -> Iterator[int]:
        """Yield a node's parent, and so on up to the root."""
        parents = self.outline.parents
        while (node := parents[node]) >= 0:
            yield node

    def common_ancestor(self, first: int, second: int) -> int:
        """Return the deepest node whose subtree holds both nodes."""
        node, last = min(first, second), max(first, second)
        while self.outline.ends[node] <= last:
            node = self.outline.parents[node]
        return node

    def xpath_of(self, node: int) -> str:
        """Return an XPath that selects just this node."""
        steps = []
        for step in (node, *self.ancestors(node)):
            element, tag = self.outline.elements[step], self.outline.tags[step]
            plain = tag.isascii() and tag.replace("-", "").isalnum()
            position = 1 + sum(
                1 for other in element.itersiblings(preceding=True) if not plain or other.tag == tag
            )
            steps.append(
                tag if tag in ("html", "body") and position == 1 else f"{tag if plain else '*'}[{position}]"
            )
        return "/" + "/".join(reversed(steps))
