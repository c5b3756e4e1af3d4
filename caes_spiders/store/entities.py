"""The entities that stored pages mention, and those that the user has named."""

from collections.abc import Iterable, Mapping

from sqlalchemy import ColumnElement, Connection, Select, delete, func, select
from typing_extensions import TypedDict

from caes_spiders.fields.entities.gazetteer import gazetteer_of
from caes_spiders.fields.entities.named_entities import MAX_NAME_LENGTH, entity_key, spellings, with_terms
from caes_spiders.schema.errors import CaesError, NotStoredError, about
from caes_spiders.schema.plain import typed_words
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import ENTITY_TYPES, EntityType, Gazetteer, KnownEntity
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, upsert
from caes_spiders.store.dictionary import read_dictionary

# Of those that stored pages mention, the commonest are looked for on other pages.
MAX_KNOWN = 20_000


class EntityCount(TypedDict):
    name: str
    type: EntityType
    pages: int


class ListedEntity(EntityCount):
    own: bool
    aliases: list[str]


def write_mentions(connection: Connection, pages: Mapping[int, Result]) -> None:
    connection.execute(delete(t.mentions).where(t.mentions.c.page_id.in_(pages)))
    rows = {
        (page_id, entity_key(entity["name"])): entity
        for page_id, page in pages.items()
        for entity in page.entities
    }
    add(
        connection,
        t.mentions,
        [{"page_id": page_id, "key": key, **entity} for (page_id, key), entity in rows.items()],
    )


def commonest_entities(
    connection: Connection,
    page_ids: Select[tuple[int]] | None = None,
    limit: int = 20,
    kind: str | None = None,
) -> list[EntityCount]:
    """Return the entities that most of these pages mention, or most of all pages."""
    mentions, pages = t.mentions.c, func.count()
    counted = select(func.min(mentions.name), func.min(mentions.type), pages).group_by(mentions.key)
    counted = counted if page_ids is None else counted.where(mentions.page_id.in_(page_ids))
    counted = counted.where(mentions.type == checked_type(kind)) if kind else counted
    rows = connection.execute(counted.order_by(pages.desc(), mentions.key).limit(limit))
    return [EntityCount(name=name, type=entity_type, pages=count) for name, entity_type, count in rows]


def list_entities(connection: Connection, limit: int, kind: str | None = None) -> list[ListedEntity]:
    """Return the user's own entities, and then those that most pages mention."""
    own = {
        entity_key(one.name): one
        for one in own_entities(connection)
        if not kind or one.type == checked_type(kind)
    }
    counted = select(t.mentions.c.key, func.count()).where(t.mentions.c.key.in_(select(t.entities.c.key)))
    counts = {row[0]: row[1] for row in connection.execute(counted.group_by(t.mentions.c.key))}
    listed = [
        ListedEntity(
            name=one.name, type=one.type, pages=counts.get(key, 0), own=True, aliases=list(one.aliases)
        )
        for key, one in own.items()
    ]
    others = (
        one for one in commonest_entities(connection, None, limit, kind) if entity_key(one["name"]) not in own
    )
    return listed + [ListedEntity(**one, own=False, aliases=[]) for one in others]


def mentioning(connection: Connection, name: str) -> ColumnElement[bool]:
    """Return the condition that a page mentions the entity which has this name or alias."""
    key, dictionary = entity_key(typed_words(name)), read_dictionary(connection)
    named = [with_terms(KnownEntity(name, "brand"), dictionary), *own_entities(connection)]
    groups = [set(map(entity_key, spellings(entity))) for entity in named]
    keys = {key}.union(*(group for group in groups if key in group))
    return t.pages.c.id.in_(select(t.mentions.c.page_id).where(t.mentions.c.key.in_(keys)))


def read_gazetteer(connection: Connection) -> Gazetteer:
    seen = (KnownEntity(one["name"], one["type"]) for one in commonest_entities(connection, limit=MAX_KNOWN))
    dictionary = read_dictionary(connection)
    terms = {term for concept, others in dictionary.items() for term in (concept, *others)}
    known = (*own_entities(connection), *seen)
    return gazetteer_of(
        tuple(with_terms(one, dictionary) if one.name.lower() in terms else one for one in known)
    )


def own_entities(connection: Connection) -> list[KnownEntity]:
    rows = connection.execute(select(t.entities).order_by(t.entities.c.key))
    return [KnownEntity(row.name, row.type, tuple(row.aliases), is_own=True) for row in rows]


def add_entity(connection: Connection, name: str, kind: str, aliases: Iterable[str] = ()) -> KnownEntity:
    """Name an entity. An earlier one of that name takes this type, and keeps its aliases."""
    name, *others = (typed_words(one) for one in (name, *filter(str.strip, aliases)))
    for one in (name, *others):
        if not 1 < len(one) <= MAX_NAME_LENGTH or not any(map(str.isalnum, one)):
            with about("name" if one == name else "aliases"):
                raise CaesError(
                    f"An entity's name needs a word, in 2 to {MAX_NAME_LENGTH} characters: {one[:40]!r}."
                )
    known = connection.scalar(select(t.entities.c.aliases).filter_by(key=entity_key(name))) or ()
    entity = KnownEntity(name, checked_type(kind), tuple(dict.fromkeys([*known, *others])), is_own=True)
    upsert(
        connection,
        t.entities,
        [{"key": entity_key(name), "name": name, "type": entity.type, "aliases": entity.aliases}],
    )
    return entity


def remove_entity(connection: Connection, name: str) -> list[int]:
    """Forget the user's entity, and the mentions by which it would still be known. Return their pages."""
    if not connection.execute(delete(t.entities).filter_by(key=entity_key(name))).rowcount:
        raise NotStoredError(f"You have added no entity {name!r}.")
    pages = list(connection.scalars(select(t.mentions.c.page_id).filter_by(key=entity_key(name))))
    connection.execute(delete(t.mentions).filter_by(key=entity_key(name)))
    return pages


def checked_type(kind: str) -> EntityType:
    spelled = kind.lower().replace("organization", "organisation")
    with about("type"):
        if (known := next((one for one in ENTITY_TYPES if one == spelled), None)) is None:
            raise CaesError(f"Unknown type of entity {kind!r}: choose from {', '.join(ENTITY_TYPES)}.")
    return known
