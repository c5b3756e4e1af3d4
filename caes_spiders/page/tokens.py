"""Words of a page's markup and text, hashed so that a linear model can weigh them."""

import re
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.page.name_words import MAX_NAME_LENGTH, Ints, hashed_names
from caes_spiders.page.numbering import Numbering
from caes_spiders.page.outline import Attributes, Outline
from caes_spiders.page.tags import NAMING_ATTRIBUTES, TELLING_ATTRIBUTES

BUCKET_BITS = 19
BUCKETS = 1 << BUCKET_BITS
BUCKET_MASK = BUCKETS - 1
SPACE = re.compile(r"\s")
DIGIT, STATE_WORD = re.compile(r"\d"), re.compile(r"\b(?:odd|even|first|last|active|alt)\b")
# Utility-class frameworks write hundreds of characters that say nothing more.
LOOK_LENGTH = 100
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


def distinct(numbers: Ints) -> Ints:
    """Return the different numbers, sorted. This takes a fraction of `np.unique`'s time."""
    ordered = np.sort(numbers)
    return np.concatenate((ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]))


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
    named = np.fromiter(outline.named, np.intp, len(outline.named))
    named = named[is_read.take(named)]
    others = Numbering([other_names(outline.attributes[node]) for node in named.tolist()])
    own = classes.numbers.take(nodes)
    used = distinct(own)
    names = [classes.distinct[number][:MAX_NAME_LENGTH] for number in used.tolist()] + others.distinct
    numbers = np.concatenate((used.searchsorted(own), others.numbers + len(used)))
    buckets, sizes = buckets_in(names, numbers)
    tags = Numbering(outline.tags)
    tag_buckets = buckets_of([f"<{tag}" for tag in tags.distinct]).take(tags.numbers.take(nodes))

    # A node and a bucket share one number, so that one sort drops the repeats.
    bearers = np.concatenate((nodes, np.concatenate((nodes, named)).repeat(sizes)))
    tokens = distinct(bearers << BUCKET_BITS | np.concatenate((tag_buckets, buckets)))
    return NameTokens(tokens & BUCKET_MASK, tokens >> BUCKET_BITS)


def buckets_in(names: list[str], numbers: Ints) -> tuple[Ints, Ints]:
    """Return the buckets of the names with these numbers, one name after another, and how many each has."""
    hashes, owners = hashed_names(names)
    by_name = np.sort(owners << BUCKET_BITS | hashes & BUCKET_MASK) & BUCKET_MASK
    counts = np.bincount(owners, minlength=len(names))
    sizes = counts.take(numbers)
    places = (counts.cumsum().take(numbers) - sizes.cumsum()).repeat(sizes) + np.arange(sizes.sum())
    return by_name.take(places), sizes


def other_names(attributes: Attributes) -> str:
    """Return what an element's attributes, other than its classes, call it."""
    names = []
    for key in TELLING_ATTRIBUTES.intersection(attributes):
        value = attributes[key] or ""
        names.append(value[-NAME_END_LENGTH:] if key in NAMING_ATTRIBUTES else state_name(key, value))
    return " ".join(names)


def state_name(key: str, value: str) -> str:
    return key.replace("-", "") + SPACE.sub("-", value[:STATE_LENGTH])
