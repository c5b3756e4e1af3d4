"""The word lists of `data/fields.toml` and `data/concepts.toml`, and the patterns that are built of them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

from caes_spiders.page.money import NUMBER
from caes_spiders.text.data import branching, load_data, phrase_pattern, phrases
from caes_spiders.text.dates import month_stems
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.words import FIRST_UNSPACED

SEPARATORS = re.compile(r"[\s_.:：/-]+")
CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z][a-z])")
MACRO = re.compile(r"\{([a-z_]+)\}")
VALUE_GROUPS = {
    "period": ("hour", "day", "week", "month", "year"),
    "area_unit": ("m2", "sqft"),
    "employment_type": ("full time", "part time", "contractor", "temporary", "intern", "volunteer"),
}


@dataclass(frozen=True)
class Concept:
    """A field that the word lists know. `concepts.toml` explains each member."""

    key: str = ""
    keys: str = ""
    vague: str = ""
    counted: str | None = None
    shapes: tuple[str, ...] = ()
    form: str | None = None
    reads: str | None = None
    part: str | None = None
    sum: tuple[str, ...] = ()
    unless: str | None = None
    item: str | None = None
    list: bool = False
    long: bool = False
    broad: bool = False
    entity: bool = False
    styled: bool = False


def spaced(text: str) -> str:
    """Return "delivery time" for "deliveryTime", "Delivery-Time:" and the like."""
    return SEPARATORS.sub(" ", CAMEL_HUMP.sub(" ", text)).strip().lower().replace("’", "'")


@lru_cache(maxsize=8192)
def joined(text: str) -> str:
    return spaced(text).replace(" ", "")


@cache
def word_groups(table: str) -> dict[str, list[str]]:
    """Return the terms that a table lists under each key, in all languages."""
    tables = [section.get(table, {}) for section in load_data("fields").values()]
    tables += load_data("attributes")["names"].values() if table == "names" else ()
    groups: dict[str, list[str]] = defaultdict(list)
    for listed in tables:
        for key, terms in listed.items():
            groups[spaced(key)] += terms.split(", ")
    return dict(groups)


@cache
def concept_of(key: str) -> Concept:
    facts = load_data("concepts")["concepts"].get(key.replace(" ", "_"), {})
    frozen: dict[str, Any] = {
        name: tuple(one) if isinstance(one, list) else one for name, one in facts.items()
    }
    return Concept(key, **frozen)


@cache
def known_labels() -> dict[str, list[str]]:
    """Return the keys of the fields that each label may stand for. A key's own field comes first."""
    found = defaultdict(list, {joined(key): [key] for key in word_groups("names")})
    for key, terms in word_groups("names").items():
        for label in dict.fromkeys(map(joined, terms)):
            found[label].append(key)
    return dict(found)


@cache
def word_set(*keys: str) -> frozenset[str]:
    return frozenset(word for key in keys for word in phrases("fields", key))


def wordings(value: str) -> list[str]:
    """Return the ways in which a page may word a value of an enum."""
    own = spaced(value)
    groups = (terms for key, terms in word_groups("values").items() if own == key or own in terms)
    return list(dict.fromkeys([value.lower(), own, *next(groups, ())]))


def whole_words(terms: Iterable[str]) -> str:
    """Return an expression for any of these lower-cased terms, unless it is a part of a longer word."""
    different = sorted({one for term in terms for one in (term, term.replace(" ", "-")) if one})
    apart = [term for term in different if term[0] < FIRST_UNSPACED]
    unspaced = [term for term in different if term[0] >= FIRST_UNSPACED]
    choices = [rf"(?<![^\W\d]){branching(apart)}(?![^\W\d])"] if apart else []
    return f"(?:{'|'.join([*choices, *([branching(unspaced)] if unspaced else [])]) or '(?!)'})"


@cache
def list_pattern(key: str) -> re.Pattern[str]:
    """Return a pattern that finds the words of a list in lower-cased text."""
    return re.compile(whole_words(phrases("fields", key)))


@cache
def shape_pattern(name: str) -> re.Pattern[str]:
    return re.compile(expression_for(name), re.IGNORECASE)


def expression_for(name: str) -> str:
    if shape := load_data("concepts")["shapes"].get(name):
        return MACRO.sub(lambda macro: expression_for(macro[1]), shape)
    if name in VALUE_GROUPS:
        return whole_words(term for value in VALUE_GROUPS[name] for term in wordings(value))
    if name == "number":
        return f"(?:{NUMBER.pattern})"
    if name == "sign":
        signs = sorted(sign for sign, meaning in currency_signs().items() if not meaning.doubtful)
        return f"(?-i:{whole_words(signs)})"
    if name == "month":
        return rf"{branching(sorted(month_stems()))}[^\W\d]{{0,8}}\.?"
    if name == "country":
        from babel import Locale

        return whole_words(str(country).lower() for country in Locale("en").territories.values())
    return phrase_pattern("fields", name).pattern
