"""Attributes in running text, by regular expressions kept for each topic. RE2 runs them in linear time."""

from collections.abc import Iterator, Set
from functools import lru_cache
from typing import Any

import re2

from caes_spiders.data import load_data
from caes_spiders.errors import CaesError
from caes_spiders.extractors.attributes.groups import Pair
from caes_spiders.extractors.attributes.pairs import MAX_VALUE_LENGTH
from caes_spiders.profile import Profile

MAX_PATTERN_LENGTH = 1000
# Further down, a page talks of other products.
TEXT_LENGTH = 6000


@lru_cache(maxsize=512)
def compile_pattern(expression: str) -> Any:
    """Return a pattern that ignores case. Its first group that matched, or else all of it, is the value."""
    options = re2.Options()
    options.case_sensitive, options.log_errors = False, False
    if not 0 < len(expression) <= MAX_PATTERN_LENGTH:
        raise CaesError(f"A pattern has 1 to {MAX_PATTERN_LENGTH} characters; this has {len(expression)}.")
    try:
        pattern = re2.compile(expression.encode("utf-8", "replace"), options)
    except re2.error as error:
        cause = b" ".join(error.args).decode("utf-8", "replace")
        raise CaesError(
            f"Bad pattern: {cause}. Patterns are RE2, which has no look-around or back-references."
        ) from None
    if pattern.search(b""):
        raise CaesError("Bad pattern: it matches empty text, so it would match every page.")
    return pattern


def first_match(expression: str, text: bytes) -> str | None:
    match = compile_pattern(expression).search(text)
    value = next(filter(None, match.groups()), match[0]) if match else b""
    return " ".join(value.decode("utf-8", "ignore").split())[:MAX_VALUE_LENGTH] or None


def own_pairs(text: str, topic: str | None, profile: Profile) -> Iterator[Pair]:
    for pattern_topic, name, expression in profile.patterns:
        if pattern_topic in (None, topic) and (
            value := first_match(expression, text.encode("utf-8", "replace"))
        ):
            yield Pair(name, value, "pattern")


def shipped_patterns(topic: str | None) -> dict[str, str]:
    data = load_data("patterns")
    keys = f"{data['topics'].get(topic, '')} {data['general']}".split()
    return {key: data["expressions"][key] for key in keys}


def text_pairs(text: str, topic: str | None, known: Set[str | None]) -> Iterator[Pair]:
    opening = text[:TEXT_LENGTH].replace("\u00a0", " ").encode("utf-8", "replace")
    for key, expression in shipped_patterns(topic).items():
        if key not in known and (value := first_match(expression, opening)):
            yield Pair(key.replace("_", " "), value, "text")
