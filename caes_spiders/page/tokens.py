"""Words of a page's markup and text, hashed so that a linear model can weigh them."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import chain, pairwise
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.page.numbering import Numbering
from caes_spiders.page.outline import Attributes, Outline
from caes_spiders.page.tags import NAMING_ATTRIBUTES, TELLING_ATTRIBUTES
from caes_spiders.text.data import markup_pattern

Ints: TypeAlias = NDArray[np.intp]

BUCKET_BITS = 19
BUCKETS = 1 << BUCKET_BITS
BUCKET_MASK = BUCKETS - 1
NAME_WORD = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
SPACE = re.compile(r"\s")
DIGIT = re.compile(r"\d")
STATE_WORD = markup_pattern("markup_words", "state")
# Utility-class frameworks write hundreds of characters that say nothing more.
LOOK_LENGTH, MAX_NAME_LENGTH = 100, 160
# So much is read of the end of an id or a label, and of the start of a value such as "false".
NAME_END_LENGTH, STATE_LENGTH = 40, 5


class NameTokens(NamedTuple):
    """The buckets of what the markup calls the nodes, in page order. No node has a bucket twice."""

    buckets: Ints
    nodes: Ints

    def among(self, is_wanted: NDArray[np.bool_]) -> "NameTokens":
        """Return the tokens of some nodes, given a truth value for each node of the page."""
        is_kept = is_wanted.take(self.nodes)
        return NameTokens(self.buckets[is_kept], self.nodes[is_kept])


@compiled
def buckets_of(tokens: Iterable[str]) -> NDArray[np.intp]:
    """Return each token's place among a model's weights. Stored models depend on this never changing.

    The tokens hold no lone surrogate.
    """
    return np.fromiter(map(zlib.crc32, map(str.encode, tokens)), dtype=np.intp) % BUCKETS


def distinct(numbers: NDArray[Any]) -> NDArray[Any]:
    """Return the different numbers, sorted. This takes a fraction of `np.unique`'s time."""
    ordered = np.sort(numbers)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


@lru_cache(maxsize=1 << 12)  # A site's pages share their classes.
def look_of(classes: str) -> str:
    """Return the first class that says what an element is, rather than which one or in what state."""
    for name in classes[:LOOK_LENGTH].split():
        if not DIGIT.search(name) and (look := STATE_WORD.sub("", name)):
            return look
    return ""


@compiled
def node_tokens(outline: Outline, classes: Numbering[str], is_read: NDArray[np.bool_]) -> NameTokens:
    """Return the tokens of the tag, classes, id and role of each node that is to be read."""
    nodes = np.flatnonzero(is_read)
    found = [
        name_buckets(
            outline.tags[node],
            outline.classes[node][:MAX_NAME_LENGTH],
            other_names(outline.attributes[node]) if node in outline.named else "",
        )
        for node in nodes.tolist()
    ]
    sizes = np.fromiter(map(len, found), np.intp, len(found))
    return NameTokens(np.fromiter(chain.from_iterable(found), np.intp), nodes.repeat(sizes))


@lru_cache(maxsize=1 << 14)
def name_buckets(tag: str, classes: str, others: str) -> list[int]:
    """`mainNav-item` gives the tokens `main`, `nav`, `item`, `main-nav` and `nav-item`."""
    tokens = [f"<{tag}"]
    for name in f"{classes} {others}".split():
        words = [word.lower() for word in NAME_WORD.findall(name)]
        tokens += [*words, *map("-".join, pairwise(words))]
    return sorted(set(buckets_of(tokens).tolist()))


def other_names(attributes: Attributes) -> str:
    """Return what an element's attributes, other than its classes, call it."""
    names = []
    for key in TELLING_ATTRIBUTES.intersection(attributes):
        value = attributes[key] or ""
        names.append(value[-NAME_END_LENGTH:] if key in NAMING_ATTRIBUTES else state_name(key, value))
    return " ".join(names)


def state_name(key: str, value: str) -> str:
    return key.replace("-", "") + SPACE.sub("-", value[:STATE_LENGTH])
