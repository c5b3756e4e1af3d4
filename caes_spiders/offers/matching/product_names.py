"""A product's name as words, apart from what only tells its offers apart: colour, carrier and condition."""

import re
import unicodedata
from collections.abc import Iterable
from enum import IntEnum
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import regex
from anyascii import anyascii

from caes_spiders.text.data import load_data, phrases
from caes_spiders.text.quantities import MARK, Quantities, read_quantities
from caes_spiders.text.words import UNSPACED, character_pairs

MAX_LENGTH, MAX_WORDS = 300, 32
LEAST_CODE_LENGTH = 4
NAMING_WORDS = 6
CONDITIONS = ("new", "used", "refurbished")
WORD = re.compile(r"[^\W_]+(?:(?<=\d)\.\d[^\W_]*)*")
MARKED_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+(?:(?<=\d)\.\d[\p{L}\p{N}]*)*")
# The hyphen of "T-shirt" and "WH-1000", the space of "Ultra HD", and apostrophes.
SILENT = re.compile(r"(?<=\b[^\W\d])-(?=\w)|(?<=\b[a-z]{2})-(?=[a-z]{0,2}\d)|(?<=ultra)[ -](?=hd)|['’]")
PLUS = re.compile(r"(?<=\w)\+(?!\w)")
IN_ONE = re.compile(r"\b(\d\d?)[ -]?[ie]n[ -]?1\b")


class Role(IntEnum):
    """What a word does in a name."""

    PLAIN = 1
    CODE = 2
    NUMBER = 3
    QUANTITY = 4
    EDITION = 5
    ACCESSORY = 6
    KIND = 7
    DESCRIPTION = 8
    NOISE = 9


class Word(NamedTuple):
    text: str
    meaning: str
    """The same for a word's translations, and for a quantity in any unit."""
    role: Role


class Traits(NamedTuple):
    """What tells one product's offers apart."""

    colour: str | None = None
    carrier: str | None = None
    condition: str | None = None


class Name(NamedTuple):
    words: tuple[Word, ...]
    quantities: Quantities
    traits: Traits
    is_accessory: bool
    editions: frozenset[str]
    """The words such as "Pro" that always make another product."""
    text: str
    """The whole title, in lower-case ASCII."""


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """Return a word in unaccented Latin letters."""
    return word if word.isascii() else anyascii(word).lower().replace("'", "")


@cache
def listed(key: str) -> frozenset[str]:
    return frozenset(map(fold, phrases("names", key)))


@cache
def colours() -> dict[str, str]:
    return {fold(word): colour for colour, words in load_data("colours").items() for word in words.split()}


@cache
def known_words() -> dict[str, tuple[str, Role]]:
    """Return the meaning and role of each word that the data files list."""
    lists = {
        "noise": Role.NOISE,
        "purpose": Role.NOISE,
        "extras": Role.NOISE,
        "editions": Role.EDITION,
        "firm_editions": Role.EDITION,
        "accessories": Role.ACCESSORY,
    }
    known = {word: (word, role) for key, role in lists.items() for word in listed(key)}
    for key, role in (("kinds", Role.KIND), ("descriptions", Role.DESCRIPTION), ("editions", Role.EDITION)):
        for meaning, others in load_data("goods")[key].items():
            known |= dict.fromkeys(map(fold, [meaning, *others.split()]), (meaning, role))
    return known


@cache
def trait_phrases() -> dict[str, list[tuple[list[str], str, str]]]:
    """Return, by first word, each phrase's words with the trait and the value that it gives."""
    meanings = [(phrase, "carrier", phrase) for phrase in phrases("names", "carriers")]
    meanings += [(phrase, "carrier", "unlocked") for phrase in phrases("names", "unlocked")]
    meanings += [(phrase, "condition", key) for key in CONDITIONS for phrase in phrases("names", key)]
    by_first_word: dict[str, list[tuple[list[str], str, str]]] = {}
    for phrase, trait, value in sorted(meanings, key=lambda meaning: -len(meaning[0])):
        words = split(SILENT.sub("", phrase))
        by_first_word.setdefault(words[0], []).append((words, trait, value))
    return by_first_word


@lru_cache(maxsize=1 << 16)
def word_of(text: str) -> Word:
    if MARK in text:
        meaning, _, written = text.partition(MARK)
        return Word(written, meaning, Role.QUANTITY)
    if text in known_words():
        return Word(text, *known_words()[text])
    if text.isalpha():
        return Word(text, text, Role.PLAIN)
    is_code = len(text) >= LEAST_CODE_LENGTH and not text.replace(".", "").isdigit()
    return Word(text, text.replace(".", "") if is_code else text, Role.CODE if is_code else Role.NUMBER)


def split(text: str) -> list[str]:
    if text.isascii():
        return WORD.findall(text)
    return [word if MARK in word else fold(word) for word in MARKED_WORD.findall(UNSPACED.sub(spaced, text))]


def spaced(run: re.Match[str]) -> str:
    return f" {run[0]} " if fold(run[0]) in colours() else character_pairs(run)


def read_name(title: str, stated_colour: str | None = None) -> Name:
    """Return what a title says. `stated_colour` is the offer's colour, where its page gives that apart."""
    text = unicodedata.normalize("NFKC", title[:MAX_LENGTH].replace("™", "")).lower()
    plain = anyascii(text).lower()
    text = IN_ONE.sub(r"\1in1", PLUS.sub(" plus ", " ".join(text.split())))
    quantities, text = read_quantities(text)
    words, traits = without_traits(split(SILENT.sub("", text)))
    if listed("sorted_by_colour").isdisjoint(words) and not is_weighed_out(quantities):
        words, colour = without_colour(words, split((stated_colour or "").lower()))
        traits["colour"] = colour
    known = tuple(map(word_of, dict.fromkeys(words)))[:MAX_WORDS]
    if wearers := listed("wearers").intersection(word.meaning for word in known):
        quantities["wearer"] = tuple(sorted(wearers))
    return Name(known, quantities, Traits(**traits), is_accessory(words), editions_of(known), plain)


def editions_of(words: Iterable[Word]) -> frozenset[str]:
    """Only the start of a name counts: further on, "Plus" and "Pro" are in the names of its features."""
    telling = (word.meaning for word in words if word.role not in (Role.NOISE, Role.QUANTITY))
    return listed("firm_editions").intersection(islice(telling, NAMING_WORDS))


def is_weighed_out(quantities: Quantities) -> bool:
    """Food is sold by the gram, and its colour is its sort. A machine's load is some kilograms."""
    return any(float(grams) <= 1000 for grams in quantities.get("mass", ()))


def without_traits(words: list[str]) -> tuple[list[str], dict[str, str | None]]:
    """Return the other words, and the carrier and condition that are named."""
    rest, place = [], 0
    traits: dict[str, str | None] = {}
    while place < len(words):
        for phrase, trait, value in trait_phrases().get(words[place], ()):
            if words[place : place + len(phrase)] == phrase:
                if traits.get(trait) in (None, "new", "unlocked"):
                    traits[trait] = value
                place += len(phrase)
                break
        else:
            rest.append(words[place])
            place += 1
    return rest, traits


def without_colour(words: list[str], stated: Iterable[str]) -> tuple[list[str], str | None]:
    """Return the other words, and the colour with its shade."""
    places = {place for place, word in enumerate(words) if word in colours() or word in stated}
    beside = {place + step for place in places for step in (-1, 1)} & set(range(len(words)))
    places |= {place for place in beside if words[place] in listed("shades")}
    if len(places) in (0, len(words)):
        return words, None
    colour = " ".join(dict.fromkeys(colours().get(words[place], words[place]) for place in sorted(places)))
    return [word for place, word in enumerate(words) if place not in places], colour


def is_accessory(words: list[str]) -> bool:
    """Tell whether a name is that of something for a product: "Case for Aster 5", not "Aster 5 with case"."""
    has_number = False
    for place, word in enumerate(words):
        if word in listed("extras"):
            break
        if word in listed("accessories"):
            return True
        if word in listed("purpose") and not has_number:
            return any(word_of(later).role in (Role.CODE, Role.NUMBER) for later in words[place:])
        has_number = has_number or not word.isalpha()
    return False
