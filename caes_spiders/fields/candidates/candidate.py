"""A value that one source proposes for one field, and what the other sources say of it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as default
from functools import lru_cache
from math import log
from typing import TypeAlias

from caes_spiders.text.letters import letters_of

Features: TypeAlias = dict[str, float]
"""By name. One that is left out is zero, and one that the scorer has no weight for counts for nothing."""

TAUGHT = "taught"
"""The source of a value that a user pointed at."""

AMOUNT = re.compile(r"\d+\.\d+")


@dataclass(slots=True, eq=False)
class Candidate:
    field: str
    value: str
    source: str
    features: Features = default(default_factory=dict)
    node: int | None = None
    """Where the page shows the value."""
    path: tuple[str | int, ...] = ()
    """The keys that lead to the value in what the page declares."""


def flags(tests: Mapping[str, object]) -> Features:
    """Return a feature for each test that holds."""
    return {name: 1.0 for name, holds in tests.items() if holds}


@lru_cache(maxsize=512)
def identity(value: str) -> str:
    """Return what two spellings of one value share: "19.90" is "19.9", and "AB-12" is "ab 12"."""
    if AMOUNT.fullmatch(value):
        return value.rstrip("0").rstrip(".")
    return letters_of(value) or value


def agreement(candidates: Sequence[Candidate]) -> dict[str, Features]:
    """Return, by a value's identity, which sources propose it and which propose only other values."""
    sources: dict[str, set[str]] = defaultdict(set)
    mentions: dict[str, int] = defaultdict(int)
    for candidate in candidates:
        value = identity(candidate.value)
        sources[value].add(candidate.source)
        mentions[value] += 1
    heard = [
        (source, f"with {source}", f"against {source}")
        for source in sorted({one.source for one in candidates})
    ]
    return {
        value: {
            "any": 1.0,
            "mentions": log(mentions[value]),
            "sources": log(len(own)),
            **{agrees if source in own else differs: 1.0 for source, agrees, differs in heard},
        }
        for value, own in sources.items()
    }
