"""Words of a page's markup and text, hashed so that a linear model can weigh them."""

import re
import zlib
from functools import lru_cache

from caes_spiders.page.walk import Outline

BUCKETS = 1 << 19
NAME_PART = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])")
VARYING_CLASS = re.compile(r"\S*\d\S*|\b(?:odd|even|first|last|active|alt)\b")
NAMING_ATTRIBUTES = frozenset({"id", "role", "itemprop", "itemtype", "data-testid", "aria-label", "rel"})
MARKING_ATTRIBUTES = frozenset({"aria-hidden", "aria-modal", "aria-expanded", "data-nosnippet", "onclick"})
TELLING_ATTRIBUTES = NAMING_ATTRIBUTES | MARKING_ATTRIBUTES
# Utility-class frameworks write hundreds of characters that say nothing more.
MAX_NAME_LENGTH = 160


def bucket(token: str) -> int:
    """Return a token's place among a model's weights. Stored models depend on this never changing."""
    return zlib.crc32(token.encode("utf-8", "replace")) % BUCKETS


@lru_cache(maxsize=8192)
def name_buckets(name: str) -> tuple[int, ...]:
    """Return the tokens of `tag class id ...`: the tag, each word, and each pair of words in one name."""
    tag, *names = name.split()
    tokens = {f"<{tag}"}
    for parts in map(NAME_PART.findall, names):
        tokens.update(parts, map("-".join, zip(parts, parts[1:], strict=False)))
    return tuple(sorted({bucket(token.lower()) for token in tokens}))


def look_of(classes: str) -> str:
    """Return the first class that says what an element is, rather than which one or in what state."""
    return next(iter(VARYING_CLASS.sub("", classes[:100]).split()), "")


def node_names(outline: Outline) -> list[str]:
    """Return what the markup calls each node, for `name_buckets`."""
    names = []
    for element, tag, classes in zip(outline.elements, outline.tags, outline.classes, strict=True):
        name = f"{tag} {classes[:MAX_NAME_LENGTH]}"
        for key in TELLING_ATTRIBUTES.intersection(element.keys()):
            value = element.get(key, "")[-40:]
            name += f" {value}" if key in NAMING_ATTRIBUTES else f" {key.replace('-', '')}{value[:5]}"
        names.append(name)
    return names
