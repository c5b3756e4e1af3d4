"""The words by which a page may call a field: its name, its synonyms, and words that only hint at it."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache

from caes_spiders.text.data import load_data, phrase_pattern
from caes_spiders.text.words import FIRST_UNSPACED

NAME, SYNONYM, HINT = "name", "synonym", "hint"
SEPARATORS = re.compile(r"[\s_.:：/-]+")
HINTED_LENGTH = 60
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")


def spaced(text: str) -> str:
    """Return "delivery time" for "deliveryTime", "Delivery-Time:" and the like."""
    return SEPARATORS.sub(" ", CAMEL_HUMP.sub(" ", text)).strip().lower()


def joined(text: str) -> str:
    return spaced(text).replace(" ", "")


@dataclass(frozen=True, eq=False)
class Terms:
    kinds: Mapping[str, str]
    """For each term, whether it is the `NAME`, a `SYNONYM` or a `HINT`."""

    @cached_property
    def kinds_by_key(self) -> dict[str, str]:
        return {joined(term): kind for term, kind in reversed(list(self.kinds.items()))}

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Finds any of the terms in lower-cased text, the longest first."""
        return re.compile("|".join(map(term_expression, sorted(self.kinds, key=len, reverse=True))))

    def kind_of(self, label: str) -> str | None:
        return self.kinds_by_key.get(joined(label))

    def allows(self, kind: str, value: str) -> bool:
        """After a hint, a value must soon give a span of time, and not another field's ("14 day returns")."""
        if kind != HINT:
            return True
        others = {hint for hints in shipped_groups("hints").values() for hint in hints} - self.kinds.keys()
        return bool(time_span().search(value[:HINTED_LENGTH])) and others.isdisjoint(spaced(value).split())


def term_expression(term: str) -> str:
    words = r"[\s_./-]{0,2}".join(map(re.escape, term.split()))
    return words + r"(?![^\W\d])" * (term[-1] < FIRST_UNSPACED)


@cache
def shipped_groups(table: str) -> dict[str, list[str]]:
    """Return the terms of each field that the word lists know, by its key."""
    tables = [section.get(table, {}) for section in load_data("fields").values()]
    tables += load_data("attributes")["names"].values() if table == "names" else ()
    groups: dict[str, list[str]] = defaultdict(list)
    for listed in tables:
        for key, terms in listed.items():
            groups[spaced(key)] += map(spaced, terms.split(", "))
    return dict(groups)


@cache
def known_labels() -> frozenset[str]:
    return frozenset(joined(term) for key, terms in shipped_groups("names").items() for term in (key, *terms))


def terms_for(name: str, dictionary: Mapping[str, Sequence[str]]) -> Terms:
    """Return a name's terms: from the word lists, and from the concepts of the dictionary that have it."""
    own = spaced(name)
    concepts = ((concept, *terms) for concept, terms in dictionary.items())
    return terms_with(
        own,
        tuple(
            term
            for terms in concepts
            if own in map(str.lower, terms) or name.lower() in terms
            for term in terms
        ),
    )


@lru_cache(maxsize=256)
def terms_with(name: str, synonyms: tuple[str, ...]) -> Terms:
    kinds = dict.fromkeys(filter(None, map(spaced, synonyms)), SYNONYM) | {name: NAME}
    for key, terms in shipped_groups("names").items():
        if joined(name) in map(joined, (key, *terms)):
            # "ISBN-13" is an ISBN, but no "ISBN-10".
            alike = (term for term in (key, *terms) if not name[-1].isdigit() or not term[-1].isdigit())
            kinds = (
                dict.fromkeys(shipped_groups("hints").get(key, ()), HINT)
                | dict.fromkeys(alike, SYNONYM)
                | kinds
            )
    return Terms(kinds)


@cache
def time_span() -> re.Pattern[str]:
    """Return a pattern for "2-4 working days" and the like."""
    units = phrase_pattern("fields", "times").pattern
    number = r"\d{1,3}(?: ?(?:[-–/]|[^\W\d]{1,3}) ?\d{1,3})?"
    return re.compile(
        rf"(?<![\w.,$€£]){number}[ -]?(?:[^\W\d]+ )?{units}(?!\w)(?: (?:ouvr|lavor|labor|háb|út|robocz)\w+)?",
        re.IGNORECASE,
    )
