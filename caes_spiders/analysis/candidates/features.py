"""Features that any field's candidates share: where a node stands, and what it or a key path is called."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from math import log1p

from caes_spiders.analysis.candidates.candidate import Features
from caes_spiders.data import load_data
from caes_spiders.page import Inside, Page

PLACES = {
    "in link": Inside.LINK,
    "hidden": Inside.HIDDEN,
    "struck": Inside.STRUCK,
    "stressed": Inside.EMPHASIS,
    "in heading": Inside.HEADING,
    "in h1": Inside.H1,
    "in nav": Inside.NAV,
    "in header": Inside.HEADER,
    "in footer": Inside.FOOTER,
    "in aside": Inside.ASIDE,
    "in form": Inside.FORM,
    "in control": Inside.CONTROL,
    "in list": Inside.LIST,
    "in table": Inside.TABLE,
}
PLACE_BITS = sum(PLACES.values())
NAMING_ATTRIBUTES = ("id", "data-testid", "data-test", "data-test-id", "data-qa", "data-price-type")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
MAX_NAME_LENGTH = 160
# A node is called what it and this many of its ancestors are called. Those above them are around it.
OWN_LEVELS, OUTER_LEVELS = 2, 6


@lru_cache(maxsize=8192)
def name_words(name: str) -> str:
    """Return the lower-cased words of a class name or a key: "old price" for "oldPrice" or "old-price"."""
    return " ".join(WORD.findall(name[:MAX_NAME_LENGTH])).lower()


@cache
def meaning_patterns() -> list[tuple[str, re.Pattern[str]]]:
    meanings = load_data("name_meanings").items()
    return [(meaning, re.compile("|".join(patterns))) for meaning, patterns in meanings]


@lru_cache(maxsize=8192)
def word_meanings(word: str) -> tuple[str, ...]:
    return tuple(meaning for meaning, pattern in meaning_patterns() if pattern.match(word))


@lru_cache(maxsize=8192)
def meanings(name: str) -> frozenset[str]:
    """Return what programmers mean by a class name or a key, such as "old" and "price" for "wasPrice"."""
    words = name_words(name).split()
    pairs = [f"{first}{second}" for first, second in pairwise(words)]
    return frozenset(meaning for word in (*words, *pairs) for meaning in word_meanings(word))


@lru_cache(maxsize=1024)
def place_features(bits: int) -> Features:
    return {name: 1.0 for name, bit in PLACES.items() if bits & bit}


def path_features(path: tuple[str | int, ...]) -> Features:
    """Describe a key path by what its last key means, and what the keys before it do."""
    keys = [key for key in path if isinstance(key, str)]
    features = {f"key {meaning}": 1.0 for key in keys[-1:] for meaning in meanings(key)}
    features |= {f"under {meaning}": 1.0 for key in keys[-OUTER_LEVELS:-1] for meaning in meanings(key)}
    if any(isinstance(key, int) and key > 0 for key in path[-OWN_LEVELS - 1 :]):
        features["later in list"] = 1.0
    return features


class NodeFeatures:
    """Describes the nodes of one page, each node's names being read once."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.known: dict[int, frozenset[str]] = {}

    def name(self, node: int) -> str:
        """Return a node's classes, with its id and the names that tests know it by."""
        element = self.page.element(node)
        names = filter(None, map(element.get, NAMING_ATTRIBUTES))
        return " ".join((self.page.outline.classes[node][:MAX_NAME_LENGTH], *names))

    def meanings(self, node: int) -> frozenset[str]:
        if node not in self.known:
            self.known[node] = meanings(self.name(node))
        return self.known[node]

    def of(self, node: int) -> Features:
        """Describe what a node stands inside, what it is called, and what the nodes around it are called."""
        outline = self.page.outline
        features = place_features(outline.flags[node] & PLACE_BITS).copy()
        for level in range(OUTER_LEVELS + OWN_LEVELS):
            # The body's classes describe the whole page.
            if outline.depths[node] < 2:
                break
            place = "named" if level < OWN_LEVELS else "around"
            for meaning in self.meanings(node):
                features[f"{place} {meaning}"] = 1.0
            node = outline.parents[node]
        return features

    def between(self, node: int, anchor: int) -> Features:
        """Describe how far a node stands from another, such as the headline or a label."""
        page, outline = self.page, self.page.outline
        steps = self.block_at(node) - self.block_at(anchor)
        ancestor = page.common_ancestor(node, anchor)
        return {
            "after by" if steps >= 0 else "before by": log1p(abs(steps)) / 2,
            "shared blocks": log1p(len(page.blocks_of(ancestor))) / 2,
            "levels up": log1p(outline.depths[anchor] - outline.depths[ancestor]),
        }

    def block_at(self, node: int) -> int:
        """Return the block that holds a node's first text or, where it has none, the next text."""
        run, run_blocks = self.page.outline.starts[node], self.page.run_blocks
        return run_blocks[run] if run < len(run_blocks) else len(self.page.blocks)
