"""A tree as flat lists of nodes, text runs and blocks."""

from dataclasses import dataclass, field
from typing import TypeAlias

from caes_spiders.kernel import compiled
from caes_spiders.page.boxes import Box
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


@dataclass(slots=True)
class Outline:
    """A tree as parallel lists. A node is an index, in document order; the root is 0."""

    root: RawElement
    element_ids: list[int] = field(default_factory=list)
    """The parser's numbers for its elements. Its objects would keep the garbage collector busy."""
    attributes: list[Attributes] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    classes: list[str] = field(default_factory=list)
    named: set[int] = field(default_factory=set)
    """The nodes that have one of the `WATCHED_ATTRIBUTES`."""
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


@compiled
def watched_values(outline: Outline, names: tuple[str, ...]) -> dict[int, str]:
    """Return the nodes that have a value for some of these `WATCHED_ATTRIBUTES`, each with those joined."""
    values = (" ".join(filter(None, map(outline.attributes[node].get, names))) for node in outline.named)
    return {node: value for node, value in zip(outline.named, values, strict=True) if value}


@compiled
def folded(text: str) -> str:
    """Return a text with its white space folded. Most texts need no more than stripping."""
    text = text.strip()
    return text if text.isprintable() and "  " not in text else " ".join(text.split())
