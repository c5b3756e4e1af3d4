"""A tree as flat lists of nodes, text runs and blocks."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

from caes_spiders.page.boxes import Box
from caes_spiders.page.numbering import places_by_value
from caes_spiders.page.tags import INDEXED_ATTRIBUTES
from caes_spiders.page.tree import RawElement

# An attribute that is written with no value has None.
Attributes: TypeAlias = dict[str, str | None]


@dataclass(slots=True)
class Block:
    """Text between two block-level tags: `runs[start:stop]`, directly inside the block-level `node`."""

    text: str
    node: int
    start: int
    stop: int


@dataclass
class Outline:
    """A tree as parallel lists. A node is an index, in document order; the root is 0."""

    root: RawElement
    element_ids: Sequence[int] = field(default_factory=list)
    """The parser's numbers for its elements. Its objects would keep the garbage collector busy."""
    attributes: Sequence[Attributes] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    values: dict[str, dict[int, str]] = field(default_factory=lambda: {key: {} for key in INDEXED_ATTRIBUTES})
    """For each of the `INDEXED_ATTRIBUTES`, the nodes that have it, in page order, with their values."""
    named: set[int] = field(default_factory=set)
    """The nodes that have one of those, other than `href`."""
    attribute_names: set[str] = field(default_factory=set)
    """Those that any node or unseen element has. A search of the page for another would be in vain."""
    parents: list[int] = field(default_factory=list)
    """The root's is -1."""
    depths: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    """A node's subtree is `range(node, ends[node])`."""
    flags: list[int] = field(default_factory=list)
    """`Inside` bits, the node's own and its ancestors'."""
    starts: list[int] = field(default_factory=list)
    stops: list[int] = field(default_factory=list)
    """A node's text is `runs[starts[node]:stops[node]]`."""
    runs: list[str] = field(default_factory=list)
    """Text nodes that are not blank, led by white space wherever a reader sees a gap."""
    run_nodes: list[int] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    unseen: list[RawElement] = field(default_factory=list)
    """The scripts, meta tags and other elements that get no node."""
    boxes: list[Box] = field(default_factory=list)
    """One for each node of a rendered page; otherwise empty."""

    @cached_property
    def nodes_by_tag(self) -> dict[str, list[int]]:
        return places_by_value(self.tags)

    def text_of(self, node: int) -> str:
        """Return all text inside a node, with white space folded."""
        return folded("".join(self.runs[self.starts[node] : self.stops[node]]))


def folded(text: str) -> str:
    """Return a text with its white space folded. Most texts need no more than stripping."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())


def short_texts(outline: Outline, nodes: list[int], most_runs: int) -> list[str]:
    """Return each node's text, stripped. It is empty for a node with more text runs than so many."""
    spans = ((outline.starts[node], outline.stops[node]) for node in nodes)
    return [
        "".join(outline.runs[start:stop]).strip() if stop - start <= most_runs else ""
        for start, stop in spans
    ]
