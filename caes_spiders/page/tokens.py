"""Words of a page's markup and text, hashed so that a linear model can weigh them."""

import re
import zlib
from functools import lru_cache
from itertools import pairwise

from caes_spiders.page.walk import NAMING_ATTRIBUTES, TELLING_ATTRIBUTES, Outline

BUCKETS = 1 << 19
NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
VARYING_CLASS = re.compile(r"\S*\d\S*|\b(?:odd|even|first|last|active|alt)\b")
# Utility-class frameworks write hundreds of characters that say nothing more.
MAX_NAME_LENGTH = 160


@lru_cache(maxsize=1 << 16)
def bucket(token: str) -> int:
    """Return a token's place among a model's weights. Stored models depend on this never changing."""
    return zlib.crc32(token.encode("utf-8", "replace")) % BUCKETS


@lru_cache(maxsize=8192)
def name_buckets(name: str) -> tuple[int, ...]:
    """Return the tokens of `tag class id ...`: the tag, each word, and each pair of words in one name."""
    tag, *names = name.split()
    return tuple({bucket(f"<{tag}")}.union(*map(part_buckets, names)))


@lru_cache(maxsize=1 << 14)
def part_buckets(name: str) -> tuple[int, ...]:
    parts = [part.lower() for part in NAME_PART.findall(name)]
    return (*map(bucket, parts), *map(bucket, map("-".join, pairwise(parts))))


def look_of(classes: str) -> str:
    """Return the first class that says what an element is, rather than which one or in what state."""
    return next(iter(VARYING_CLASS.sub("", classes).split()), "")


def node_tokens(outline: Outline, nodes: list[int]) -> list[tuple[int, ...]]:
    """Return, for each node, the tokens of what the markup calls it. Only the given nodes are read."""
    tokens: list[tuple[int, ...]] = [()] * len(outline.tags)
    tags, classes, named = outline.tags, outline.classes, outline.named
    for node in nodes:
        name = f"{tags[node]} {classes[node][:MAX_NAME_LENGTH]}"
        for key, value in outline.elements[node].items() if node in named else ():
            if key in TELLING_ATTRIBUTES:
                name += (
                    f" {value[-40:]}" if key in NAMING_ATTRIBUTES else f" {key.replace('-', '')}{value[:5]}"
                )
        tokens[node] = name_buckets(name)
    return tokens
