"""A page, parsed once."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, islice, takewhile
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page.converted import FORMAT_ATTRIBUTE
from caes_spiders.page.declared import Declared
from caes_spiders.page.element import Element
from caes_spiders.page.limits import MAX_BYTES, is_within_limits, sample_of
from caes_spiders.page.measures import Measures
from caes_spiders.page.media_types import html_of
from caes_spiders.page.numbering import Names, Numbering, path_numbers
from caes_spiders.page.outline import Block, folded
from caes_spiders.page.pieces import TextPieces, pieces_of
from caes_spiders.page.tags import UNSEEN_TAGS
from caes_spiders.page.tokens import NameTokens, look_of, node_tokens
from caes_spiders.page.tree import encoded, parse
from caes_spiders.page.walk import walk
from caes_spiders.text.urls import absolute_url, site_of

if TYPE_CHECKING:
    from parsel import Selector

# A place is known by the tags and classes of this many elements.
PLACE_LEVELS = 4


class Page:
    """The tree of one HTML page, which is never changed, and what is derived from it on first use.

    A `str` is HTML. Bytes may also be a PDF or a text file, and `html` is then what they were turned into.
    """

    def __init__(self, html: str | bytes, url: str | None = None) -> None:
        self.html = html if isinstance(html, str) else html_of(html, url)
        self.url = url
        self.site = site_of(url)
        source = encoded(self.html[: MAX_BYTES + 1])
        outline = walk(parse(source)) if is_within_limits(source) else None
        self.too_large = outline is None
        outline = outline or walk(parse(sample_of(source)))
        assert outline  # a sample is within the limits
        self.outline = outline
        self.root, self.blocks = outline.root, outline.blocks
        self.nodes_by_tag, self.text_of = outline.nodes_by_tag, outline.text_of
        self.converted_from = self.attribute(0, FORMAT_ATTRIBUTE) or None
        """`pdf`, `markdown` or `text`, where the page was no HTML."""
        self.known_elements = {self.root.mem_id: self.root}

    @cached_property
    def declared(self) -> Declared:
        return Declared(self.outline, self.html, self.url)

    @cached_property
    def measures(self) -> Measures:
        return Measures(self.outline, self.nodes("a"), {self.site, site_of(self.claimed_url)})

    @cached_property
    def name_tokens(self) -> NameTokens:
        """The hashed words of the tag, classes, id and role of each node that has text."""
        return node_tokens(self.outline, self.class_names, self.measures.node_high > self.measures.node_low)

    @cached_property
    def selector(self) -> "Selector":
        """A copy of the tree for parsel's CSS and XPath queries."""
        from parsel import Selector

        from caes_spiders.page.lxml_copy import lxml_copy

        return Selector(root=lxml_copy(self.root)[self.root.mem_id], type="html")

    @cached_property
    def claimed_url(self) -> str | None:
        return absolute_url(None, self.declared.links.get("canonical") or self.declared.meta.get("og:url"))

    @property
    def known_url(self) -> str | None:
        """The page's URL or, where none was given, the one that it claims."""
        return self.url or self.claimed_url

    @cached_property
    def base_url(self) -> str | None:
        base = next(
            (element.get("href") for element in self.declared.heads["base"] if element.get("href")), None
        )
        return absolute_url(self.known_url, base) or self.known_url

    @cached_property
    def run_blocks(self) -> list[int]:
        """For each text run, the index of its block."""
        openings = np.bincount(self.measures.first_runs, minlength=len(self.outline.runs))
        indexes: list[int] = (openings.cumsum() - 1).tolist()
        return indexes

    @cached_property
    def pieces(self) -> TextPieces:
        return pieces_of(self.outline.runs)

    @cached_property
    def looks(self) -> list[str]:
        """For each node, its first telling class."""
        known = list(map(look_of, self.class_names.distinct))
        return list(map(known.__getitem__, self.class_names.numbers.tolist()))

    @cached_property
    def block_tags(self) -> Numbering[str]:
        return Numbering(list(map(self.outline.tags.__getitem__, self.measures.nodes.tolist())))

    @cached_property
    def block_looks(self) -> NDArray[np.intp]:
        """For each block, a number for its tag and classes, with its parent's classes."""
        nodes, classes, size = self.measures.nodes, self.class_names.numbers, len(self.class_names.distinct)
        own, above = classes.take(nodes), classes.take(self.measures.node_parents.take(nodes))
        return Numbering(((self.block_tags.numbers * size + own) * size + above).tolist()).numbers

    @cached_property
    def class_names(self) -> Names:
        """The nodes' classes, so that each different value is read once, and all are searched together."""
        return Names(self.outline.classes)

    @cached_property
    def tag_paths(self) -> list[int]:
        """For each node, a number that nodes with the same tags from the root down share."""
        return path_numbers(self.outline.parents, self.outline.tags)

    def attribute(self, node: int, name: str, default: str = "") -> str:
        if (values := self.outline.values.get(name)) is not None:
            return values.get(node, default)
        return self.outline.attributes[node].get(name, default) or ""

    def attributes(self, node: int) -> dict[str, str]:
        return {name: value or "" for name, value in self.outline.attributes[node].items()}

    def values_of(self, name: str) -> Mapping[int, str]:
        """Return the nodes that have one of the `INDEXED_ATTRIBUTES`, in page order, with their values."""
        return self.outline.values[name]

    def element(self, node: int) -> Element:
        """Return a node's element, which is looked for from the nearest ancestor that was found before."""
        ids, known = self.outline.element_ids, self.known_elements
        unknown = list(takewhile(lambda one: ids[one] not in known, chain([node], self.ancestors(node))))
        for one in reversed(unknown):
            known.update((raw.mem_id, raw) for raw in known[ids[self.outline.parents[one]]].iter())
        return Element(known[ids[node]])

    def select(self, css: str) -> list[Element]:
        """Return the elements that a CSS selector matches, also those that have no node."""
        return Element(self.root).select(css)

    def node_of(self, element: Element) -> int | None:
        """Return an element's node. Scripts, meta tags and the insides of pictures have none."""
        return self.nodes_by_element.get(element.raw.mem_id)

    @cached_property
    def nodes_by_element(self) -> dict[int, int]:
        return {element_id: node for node, element_id in enumerate(self.outline.element_ids)}

    def nodes(self, tag: str) -> list[int]:
        """Return the nodes with this tag, in page order."""
        return self.nodes_by_tag.get(tag, [])

    def within(self, tag: str, first: int, end: int) -> list[int]:
        """Return the nodes with this tag from `first` up to, but not including, `end`."""
        nodes = self.nodes_by_tag.get(tag)
        return nodes[bisect_left(nodes, first) : bisect_left(nodes, end)] if nodes else []

    def absolute(self, reference: str | None) -> str | None:
        """Return the http(s) URL that a reference on this page leads to, if any."""
        return absolute_url(self.base_url, reference)

    def runs_of(self, first: int, end: int) -> range:
        """Return the text runs from one node up to another, or to the end of the first one's parent."""
        outline = self.outline
        last = first
        while outline.ends[last] < end:
            last = outline.ends[last]
        is_followed = last > first and end < outline.ends[outline.parents[first]]
        return range(outline.starts[first], outline.starts[end] if is_followed else outline.stops[last])

    def lines_of(self, block: Block) -> list[tuple[int, str]]:
        """Return a block's lines, as `br` elements break it, each with its first text run."""
        outline = self.outline
        if block.stop - block.start == 1:
            return [(block.start, block.text)]
        starts = [
            block.start,
            *(run for run in range(block.start + 1, block.stop) if run in self.broken_runs),
        ]
        stops = [*starts[1:], block.stop]
        return [(a, folded("".join(outline.runs[a:b]))) for a, b in zip(starts, stops, strict=True)]

    @cached_property
    def broken_runs(self) -> set[int]:
        return {self.outline.starts[node] for node in self.nodes("br")}

    @cached_property
    def line_starts(self) -> set[int]:
        """The text runs that open a block, or follow a `br`."""
        return self.broken_runs.union(self.measures.first_runs.tolist())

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

    def child_holding(self, parent: int, node: int) -> int:
        """Return the child of `parent` whose subtree holds a node, or `parent` where that is the node."""
        parents = self.outline.parents
        while node != parent and parents[node] != parent:
            node = parents[node]
        return node

    def position_of(self, node: int, *, among_all: bool) -> int:
        """Return a node's number, from 1, among its siblings with the same tag or among all of them."""
        tags, parent = self.outline.tags, self.outline.parents[node]
        if node and not among_all and tags[node] not in UNSEEN_TAGS:
            return [tags[child] for child in self.children(parent) if child <= node].count(tags[node])
        position, other = 1, self.element(node).raw.prev
        while other is not None:
            position += other.is_element_node if among_all else other.tag == tags[node]
            other = other.prev
        return position

    def place_of(self, node: int) -> int:
        """Return a number that a node shares with those in its place on the template's other pages."""
        nodes = islice(chain([node], self.ancestors(node)), PLACE_LEVELS)
        return hash(tuple((self.outline.tags[one], self.looks[one]) for one in nodes))

    def xpath_of(self, node: int) -> str:
        """Return an XPath that selects just this node."""
        steps = []
        for step in (node, *self.ancestors(node)):
            tag = self.outline.tags[step]
            plain = tag.isascii() and tag.replace("-", "").isalnum()
            position = self.position_of(step, among_all=not plain)
            steps.append(
                tag if tag in ("html", "body") and position == 1 else f"{tag if plain else '*'}[{position}]"
            )
        return "/" + "/".join(reversed(steps))
