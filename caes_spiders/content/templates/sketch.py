"""What template learning keeps of a page: its tree's shape, and its texts as hashes."""

import hashlib
import re
import zlib
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import Page

Hashes: TypeAlias = NDArray[np.uint32]

LABEL_AND_VALUE = re.compile(r"([^\W\d][^:：.!?]{0,40}(?:：|:(?= )|:(?=\w)))(.+)")


class Piece(NamedTuple):
    """A text run, or the label or the value of a run such as "Colour: red"."""

    text: str
    run: int


class Sketch(NamedTuple):
    site: str
    shape: Hashes
    texts: Hashes
    """One for each piece, in page order."""
    identity: Hashes
    """Of the URL and of the whole text: a page that shares either with another is the same page."""


def sketch_of(page: Page) -> Sketch:
    texts = hashed([piece.text for piece in pieces_of(page)])
    # Not another CRC: being linear, it lets two changes in a page cancel out.
    whole = hashlib.sha1(texts.tobytes()).hexdigest()
    return Sketch(page.site or "", tree_shape(page), texts, np.unique(hashed([page.url or whole, whole])))


def pieces_of(page: Page) -> list[Piece]:
    pieces = []
    for run, raw in enumerate(page.outline.runs):
        text = " ".join(raw.split())
        if (":" in text or "：" in text) and (parts := LABEL_AND_VALUE.fullmatch(text)):
            pieces += [Piece(parts[1], run), Piece(parts[2].lstrip(), run)]
        else:
            pieces.append(Piece(text, run))
    return pieces


def tree_shape(page: Page) -> Hashes:
    """Return the distinct chains of grandparent, parent and node.

    An edit to a tree changes only the chains near it, so the overlap of two such sets stands in for the
    tree edit distance, in linear time. Being a set, it ignores how often a row or a card repeats.
    """
    outline, parents = page.outline, page.outline.parents
    names = [
        f"{tag}.{look}" if tag not in ("html", "body") else tag
        for tag, look in zip(outline.tags, page.looks, strict=True)
    ]
    chains = {
        (outline.tags[parents[parent]], names[parent], name)
        for parent, name in zip(parents[1:], names[1:], strict=True)
        if parent
    }
    return np.unique(hashed(["html", *map(" ".join, chains)]))


def shape_similarity(first: Hashes, second: Hashes) -> float:
    """Return the Dice overlap of two shapes, from 0 to 1."""
    return 2 * len(np.intersect1d(first, second, assume_unique=True)) / (len(first) + len(second))


def hashed(texts: list[str]) -> Hashes:
    return np.array([zlib.crc32(text.encode("utf-8", "replace")) for text in texts], dtype=np.uint32)
