"""The entities that a page names in its markup, its byline and its product, and the aliases of a name."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from caes_spiders.fields.metadata.person_names import is_personal
from caes_spiders.page import Page
from caes_spiders.page.declared import as_list, text_at
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import EntityType, KnownEntity
from caes_spiders.text.data import load_data, phrase_pattern, phrases

MAX_NAME_LENGTH, MAX_ALIASES = 100, 5
# Of each type. A list page declares hundreds of products.
MAX_DECLARED = 30
NO_NAME = re.compile(r"https?:|www\.|[@|<{]| [-–] .* [-–] ")
MARKS = re.compile("[®™©]")


@cache
def types_by_schema() -> dict[str, EntityType]:
    return {name: kind for kind, names in load_data("entities")["schema"]["types"].items() for name in names}


@cache
def legal_form() -> re.Pattern[str]:
    return re.compile(
        rf"(?:,? (?:& )?{phrase_pattern('entities', 'legal_forms').pattern}\.?)+$", re.IGNORECASE
    )


def page_entities(page: Page, result: Result) -> list[KnownEntity]:
    """Return each name once. Of two types for one name, the first stands: a shop's own brand is a brand."""
    found: dict[str, KnownEntity] = {}
    for name, kind, aliases in stated_names(page, result):
        if name and (entity := as_entity(name, kind, aliases)):
            known = found.setdefault(entity.name.lower(), entity)
            if aliases:
                found[entity.name.lower()] = KnownEntity(known.name, known.type, (*known.aliases, *aliases))
    return list(found.values())


def stated_names(page: Page, result: Result) -> Iterator[tuple[str | None, EntityType, tuple[str, ...]]]:
    if result.product and result.page_type == "product":
        yield result.product["brand"], "brand", ()
        yield result.product["name"], "product", ()
    declared, kinds = page.declared, types_by_schema()
    properties = load_data("entities")["schema"]["properties"]
    # Sites that sign their articles with their own name declare it as a person too.
    for schema_type in sorted(
        kinds.keys() & declared.items_by_type.keys(), key=lambda one: (kinds[one] == "person", one)
    ):
        for thing in declared.items_by_type[schema_type][:MAX_DECLARED]:
            others = (*as_list(thing.get("alternateName")), *as_list(thing.get("legalName")))
            aliases = tuple(one for one in others if isinstance(one, str))[:MAX_ALIASES]
            yield text_at(thing, "name"), kinds[schema_type], aliases
    for thing in declared.items[: 4 * MAX_DECLARED]:
        for name in sorted(properties.keys() & thing.keys()):
            yield text_at(thing, name), properties[name], ()
        for author in as_list(thing.get("author"))[:MAX_DECLARED]:
            yield (author if isinstance(author, str) else None), "person", ()
    yield declared.meta.get("author"), "person", ()


def as_entity(name: str, kind: EntityType, aliases: tuple[str, ...] = ()) -> KnownEntity | None:
    """Return the entity, unless its name is none, such as "Unbranded", "admin" or a URL."""
    name = " ".join(MARKS.sub("", name).split())
    is_name = 1 < len(name) <= MAX_NAME_LENGTH and any(map(str.isalpha, name)) and not NO_NAME.search(name)
    is_name = is_name and name.lower() not in phrases("entities", "no_names")
    return KnownEntity(name, kind, aliases) if is_name and (kind != "person" or is_person(name)) else None


def is_person(name: str) -> bool:
    other_words = {"and", *phrases("entities", "not_people")}
    is_plain = "," not in name and other_words.isdisjoint(name.lower().split())
    return is_plain and is_personal(name) and not legal_form().search(name)


@lru_cache(maxsize=4096)
def spellings(entity: KnownEntity) -> tuple[str, ...]:
    """Return an entity's name and aliases, also without "Inc." or the like, the longest first."""
    names = [entity.name, *entity.aliases]
    if entity.type in ("organisation", "brand"):
        names += [legal_form().sub("", name) for name in names]
    return tuple(
        sorted({name.strip() for name in names if len(name.strip()) > 1}, key=lambda name: (-len(name), name))
    )


def with_terms(entity: KnownEntity, dictionary: Mapping[str, Sequence[str]]) -> KnownEntity:
    """Return the entity with the other terms of the dictionary's concept of that name."""
    name = entity.name.lower()
    concepts = (
        (concept, *terms) for concept, terms in dictionary.items() if concept == name or name in terms
    )
    others = [term for terms in concepts for term in terms if term != name]
    return replace(entity, aliases=(*entity.aliases, *others)) if others else entity


def entity_key(name: str) -> str:
    """Return what "Orla GmbH" and "ORLA" share."""
    return " ".join(legal_form().sub("", MARKS.sub("", name[: 2 * MAX_NAME_LENGTH])).casefold().split())
