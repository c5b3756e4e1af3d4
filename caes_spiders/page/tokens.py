"""Words of a page's markup and text, hashed so that a linear model can weigh them."""

import re
import zlib
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page.outline import Attributes, Outline
from caes_spiders.page.tags import NAMING_ATTRIBUTES, TELLING_ATTRIBUTES

BUCKETS = 1 << 19
NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
DIGIT, STATE_WORD = re.compile(r"\d"), re.compile(r"\b(?:odd|even|first|last|active|alt)\b")
# Utility-class frameworks write hundreds of characters that say nothing more.
MAX_NAME_LENGTH, LOOK_LENGTH = 160, 100
# So much is read of the end of an id or a label, and of the start of a value such as "false".
NAME_END_LENGTH, STATE_LENGTH = 40, 5

# Not a set: pages have thousands, and the garbage collector would visit each again and again.
Buckets: TypeAlias = tuple[int, ...]


def bucket(token: str) -> int:
    """Return a token's place among a model's weights. Stored models depend on this never changing."""
    return zlib.crc32(token.encode("utf-8", "replace")) % BUCKETS


def buckets_of(tokens: Iterable[str]) -> NDArray[np.intp]:
    """Return `bucket` of each token, with no step in Python. The tokens hold no lone surrogate."""
    return np.fromiter(map(zlib.crc32, map(str.encode, tokens)), dtype=np.intp) % BUCKETS


@lru_cache(maxsize=8192)
def class_buckets(tag: str, classes: str) -> Buckets:
    return with_names((bucket(f"<{tag}"),), classes.split())


def with_names(buckets: Buckets, names: list[str]) -> Buckets:
    return tuple(set(buckets).union(*map(part_buckets, names))) if names else buckets


@lru_cache(maxsize=1 << 14)
def part_buckets(name: str) -> Buckets:
    """Return the tokens of one name: each word, and each pair of neighbours."""
    parts = " ".join(NAME_PART.findall(name)).lower().encode().split()
    if len(parts) > 1:
        parts += [*map(b"-".join, pairwise(parts))]
    return tuple([zlib.crc32(part) % BUCKETS for part in parts])


def look_of(classes: str) -> str:
    """Return the first class that says what an element is, rather than which one or in what state."""
    for name in classes[:LOOK_LENGTH].split():
        if not DIGIT.search(name) and (look := STATE_WORD.sub("", name)):
            return look
    return ""


def node_tokens(outline: Outline, nodes: list[int]) -> list[Buckets]:
    """Return, for each node, the tokens of what the markup calls it. Only the given nodes are read."""
    tokens: list[Buckets] = [()] * len(outline.tags)
    tags, classes = outline.tags, outline.classes
    for node in nodes:
        tokens[node] = class_buckets(tags[node], classes[node][:MAX_NAME_LENGTH])
    for node in outline.named.intersection(nodes):
        tokens[node] = with_names(tokens[node], other_names(outline.attributes[node]))
    return tokens


def other_names(attributes: Attributes) -> list[str]:
    """Return what an element's attributes, other than its classes, call it."""
    names = []
    for key in TELLING_ATTRIBUTES.intersection(attributes):
        value = attributes[key] or ""
        names += (
            value[-NAME_END_LENGTH:].split()
            if key in NAMING_ATTRIBUTES
            else [key.replace("-", "") + value[:STATE_LENGTH]]
        )
    return names
