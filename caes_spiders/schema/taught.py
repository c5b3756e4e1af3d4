"""What a user has taught, as values that can be stored, exported and handed to the analysis."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from caes_spiders.schema.errors import CaesError

MAX_NAME_LENGTH = 60

EntityType: TypeAlias = Literal["person", "organisation", "place", "brand", "product"]
ENTITY_TYPES: tuple[EntityType, ...] = get_args(EntityType)


@dataclass(frozen=True, kw_only=True)
class Cut:
    """How to take a value out of a longer text."""

    lead: str = ""
    """The words just before the value. Empty where it opens the text."""
    earlier_signs: int = 0
    """How often the signs that end the lead stand before it."""
    trail: str = ""
    """The word or sign just after it. Empty where it ends the text."""
    one_run: bool = False
    """The value ends where its text node does."""
    amount: bool = False
    """The value is a number, which the page may write in any way."""


@dataclass(frozen=True, kw_only=True)
class Surroundings:
    """Where a text stands on a page. Paths run from its element upwards; the nearest neighbour is first."""

    tags: tuple[str, ...] = ()
    names: tuple[str, ...] = ()
    """The classes and the id of each element of the path."""
    positions: tuple[int, ...] = ()
    """Of each element among its siblings of the same tag."""
    label: str = ""
    is_labelled: bool = False
    """A colon or a table makes the text before the value its label."""
    before: tuple[str, ...] = ()
    after: tuple[str, ...] = ()
    looks_before: tuple[str, ...] = ()
    looks_after: tuple[str, ...] = ()
    twins: int = 1
    """How many texts of the page have the same tags and names."""
    order: int = 0
    """Its turn among those."""
    from_headline: int = 0
    """In blocks."""
    flags: int = 0
    is_line: bool = False
    """It is only a line of its element."""


@dataclass(frozen=True, kw_only=True)
class Place:
    """One place where an example page has the value: in its text, an attribute or its embedded data."""

    text: str
    """The value as it stands there."""
    surroundings: Surroundings = Surroundings()
    cut: Cut = Cut()
    in_title: bool = False
    in_address: bool = False
    attribute: str | None = None
    keys: tuple[str, ...] = ()
    """The path to it in embedded data."""


@dataclass(frozen=True, kw_only=True)
class TaughtField:
    """What one example teaches of one field."""

    name: str
    site: str | None
    """None where the example had no URL, so that it holds on any site."""
    url: str | None
    value: str
    places: tuple[Place, ...]
    template: tuple[int, ...] = ()
    """A sample of the hashes of the page's tree."""


@dataclass(frozen=True)
class KnownEntity:
    name: str
    type: EntityType
    aliases: tuple[str, ...] = ()
    is_own: bool = False
    """The user named it, so it is believed even where it could be an ordinary word."""


Gazetteer: TypeAlias = Mapping[tuple[str, ...], Sequence[KnownEntity]]
"""Entities by the first words of their names."""


def field_names(fields: Iterable[str | TaughtField]) -> list[str]:
    """Return the keys that these fields have in `extras`, each once."""
    return list(dict.fromkeys(field if isinstance(field, str) else field.name for field in fields))


def checked_name(name: str) -> str:
    """Return a field's name with its white space folded, or refuse it."""
    folded = " ".join(name.split()) if isinstance(name, str) else ""
    if not any(map(str.isalnum, folded)) or len(folded) > MAX_NAME_LENGTH or not folded.isprintable():
        raise CaesError(
            f"A field's name needs a word, in at most {MAX_NAME_LENGTH} characters: {name!r:.80}."
        )
    return folded


def names_in(text: str) -> list[str]:
    """Return the names of fields that are given with commas between, or one a line."""
    names = filter(str.strip, text.replace("\n", ",").split(","))
    return list(dict.fromkeys(map(checked_name, names)))
