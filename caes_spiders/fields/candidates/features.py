"""Features that any field's candidates share: where a node stands, and what it or a key path is called."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cache, cached_property, lru_cache
from itertools import chain, compress, groupby, islice
from math import log1p

from caes_spiders.fields.candidates.candidate import Features
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import load_data, markup_pattern
from caes_spiders.text.stems import Stems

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
NAMING_ATTRIBUTES = ("id", "itemprop", "data-testid")
TEST_ATTRIBUTES = ("data-test", "data-test-id", "data-qa", "data-cy", "data-hook", "data-automation-id")
WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
MAX_NAME_LENGTH, CACHED_NAMES = 160, 16_384
# A node is called what it and this many of its ancestors are called. Those above them are around it.
OWN_LEVELS, OUTER_LEVELS = 2, 6
STRIKING, MAX_STRIKING_RULES = re.compile("line-through"), 60
STRIKING_RULE = re.compile(r"[^{}]{0,400}\{\s*((?:[\w-]++\.)++)\s*[},>/]")
HIDING, HIDING_RULE = re.compile(r"display:\s*none"), re.compile(r"[^{}]{0,400}+\{\s*+([\w-]++\.)")
NOT_HIDING = markup_pattern("product", "not_hiding")
SHOWN_AGAIN = markup_pattern("product", "shown_again")
SET_APART = ("overlay", "unseen", "store", "related", "option")


def name_words(name: str) -> str:
    """Return the lower-cased words of a class name or a key: "old price" for "oldPrice" or "old-price"."""
    return " ".join(WORD.findall(name[:MAX_NAME_LENGTH])).lower()


@cache
def meaning_patterns() -> dict[str, list[tuple[str, re.Pattern[str]]]]:
    """Return the patterns by their first two letters. Most words then need no test at all."""
    found = defaultdict(list)
    for meaning, patterns in load_data("name_meanings").items():
        for opening, alike in groupby(sorted(patterns), lambda pattern: pattern[:2]):
            found[opening].append((meaning, re.compile("|".join(alike))))
    return dict(found)


@lru_cache(maxsize=CACHED_NAMES)
def word_meanings(word: str) -> list[str]:
    found = [meaning for meaning, pattern in meaning_patterns().get(word[:2], ()) if pattern.match(word)]
    return [*found, "price"] if "price" in word else found


@lru_cache(maxsize=CACHED_NAMES)
def meanings(name: str) -> frozenset[str]:
    """Return what programmers mean by a class name or a key, such as "old" and "price" for "wasPrice"."""
    if len(parts := name[:MAX_NAME_LENGTH].split()) > 1:
        found = frozenset().union(*map(meanings, parts))
        return found - {"unseen"} if "unseen" in found and SHOWN_AGAIN.search(name) else found
    if NOT_HIDING.fullmatch(name):
        return frozenset()
    if name == "none":
        return frozenset({"unseen"})
    words = name_words(name).split()
    pairs = map(str.__add__, words, words[1:])
    return frozenset(chain.from_iterable(map(word_meanings, chain(words, pairs))))


@lru_cache(maxsize=CACHED_NAMES)
def name_features(place: str, name: str) -> Features:
    return {f"{place} {meaning}": 1.0 for meaning in sorted(meanings(name))}


@lru_cache(maxsize=1024)
def place_features(bits: int) -> Features:
    return {name: 1.0 for name, bit in PLACES.items() if bits & bit}


def path_features(path: tuple[str | int, ...]) -> Features:
    """Describe a key path by what its last key means, and what the keys before it do."""
    keys = [key for key in path if isinstance(key, str)]
    features: Features = {}
    for level, key in enumerate(reversed(keys[-OUTER_LEVELS:])):
        features |= name_features("under" if level else "key", key)
    if any(isinstance(key, int) and key > 0 for key in path[-OWN_LEVELS - 1 :]):
        features["later in list"] = 1.0
    return features


class NodeFeatures:
    """Describes the nodes of one page, each node's names being read once."""

    def __init__(self, page: Page) -> None:
        self.page = page

    @cached_property
    def names(self) -> list[str]:
        """For each node, its classes with its id and the other attributes that name it."""
        names = self.page.outline.classes.copy()
        for attribute in reversed(NAMING_ATTRIBUTES):
            for node, value in self.page.values_of(attribute).items():
                if value:
                    names[node] = f"{value} {names[node]}"
        return names

    @cached_property
    def striking_classes(self) -> set[str]:
        """The classes that the page's own style rules strike through, whatever they are called."""
        places = islice(STRIKING.finditer(self.page.html), MAX_STRIKING_RULES)
        return self.classes_before(places, STRIKING_RULE)

    @cached_property
    def hiding_classes(self) -> set[str]:
        """The classes that the page's own style rules hide."""
        return self.classes_before(HIDING.finditer(self.page.html), HIDING_RULE)

    def classes_before(self, declarations: Iterable[re.Match[str]], rule: re.Pattern[str]) -> set[str]:
        """`rule` reads backwards from each: the other declarations, the brace, and the class with its dot."""
        before = (self.page.html[max(one.start() - 500, 0) : one.start()] for one in declarations)
        return {found[1][::-1][1:] for text in before if (found := rule.match(text[::-1]))}

    def by_meaning(self, nodes: range, stems: Stems) -> dict[str, list[int]]:
        """Return some nodes by meaning, in page order. Only names that hold one of the stems are read."""
        names = self.names[nodes.start : nodes.stop]
        wanted = {name: meanings(name) for name in filter(stems.occur_in, set(names))}
        found = defaultdict(list)
        for node in compress(nodes, map(wanted.__contains__, names)):
            for meaning in wanted[self.names[node]]:
                found[meaning].append(node)
        return found

    def of(self, node: int, apart_from: int = -1, within: int = 0) -> Features:
        """Describe what a node stands inside, what it is called, and what the nodes around it are called.

        A box that also holds the node `apart_from` does not set this one apart, whatever it is called.
        Nothing is said of what stands around the node `within`.
        """
        outline = self.page.outline
        features = place_features(outline.flags[node] & ~outline.flags[within] & PLACE_BITS).copy()
        for level in range(OUTER_LEVELS + OWN_LEVELS):
            # The body's classes describe the whole page.
            if outline.depths[node] < 2 or node < within:
                break
            if name := self.names[node] + (self.test_name(node) if level < OWN_LEVELS else ""):
                named = name_features("named" if level < OWN_LEVELS else "around", name)
                is_shared = node <= apart_from < outline.ends[node]
                features |= {key: 1.0 for key in named if not key.endswith(SET_APART)} if is_shared else named
            node = outline.parents[node]
        return features

    def test_name(self, node: int) -> str:
        """Return what a shop's own tests call a node. Where classes are generated, nothing else names it."""
        return "".join([f" {self.page.attribute(node, name)}" for name in self.test_attributes])

    @cached_property
    def test_attributes(self) -> list[str]:
        return [name for name in TEST_ATTRIBUTES if name in self.page.outline.attribute_names]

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
