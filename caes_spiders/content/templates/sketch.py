"""What template learning keeps of a page: its tree's shape, and its texts as hashes."""

import hashlib
import zlib
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Page
from caes_spiders.page.numbering import Numbering
from caes_spiders.page.tokens import distinct

Hashes: TypeAlias = NDArray[np.uint32]


class Sketch(NamedTuple):
    site: str
    shape: Hashes
    texts: Hashes
    """One for each piece, in page order."""
    identity: Hashes
    """Of the URL and of the whole text: a page that shares either with another is the same page."""


def sketch_of(page: Page) -> Sketch:
    texts = hashed(page.pieces.texts)
    # Not another CRC: being linear, it lets two changes in a page cancel out.
    whole = hashlib.sha1(texts.tobytes()).hexdigest()
    return Sketch(page.site or "", tree_shape(page), texts, distinct(hashed([page.url or whole, whole])))


def tree_shape(page: Page) -> Hashes:
    """Return the distinct chains of grandparent, parent and node.

    An edit to a tree changes only the chains near it, so the overlap of two such sets stands in for the
    tree edit distance, in linear time. Being a set, it ignores how often a row or a card repeats.
    """
    tags, looks, parents = page.outline.tags, page.looks, page.outline.parents

    def name(node: int) -> str:
        return tags[node] if tags[node] in ("html", "body") else f"{tags[node]}.{looks[node]}"

    # Most chains repeat, so they are first told apart as numbers.
    tag_numbers, above = Numbering(tags).numbers, page.measures.node_parents
    names = Numbering((tag_numbers * len(tags) + page.class_names.numbers).tolist()).numbers
    chains = (tag_numbers[above[above]] * len(tags) + names[above]) * len(tags) + names
    nodes = dict(zip(chains[above > 0].tolist(), above.nonzero()[0].tolist(), strict=True)).values()
    written = [f"{tags[parents[parents[node]]]} {name(parents[node])} {name(node)}" for node in nodes]
    return distinct(hashed(["html", *written]))


def shape_similarity(first: Hashes, second: Hashes) -> float:
    """Return the Dice overlap of two shapes, from 0 to 1."""
    return 2 * len(np.intersect1d(first, second, assume_unique=True)) / (len(first) + len(second))


def hashed(texts: list[str]) -> Hashes:
    return np.array([zlib.crc32(text.encode("utf-8", "replace")) for text in texts], dtype=np.uint32)
