"""The terminology dictionary: concepts and their terms. A user's entry replaces the shipped one."""

from collections.abc import Iterable

from sqlalchemy import Connection, select

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import typed_words
from caes_spiders.store.bulk import upsert
from caes_spiders.store.search_words import index_words
from caes_spiders.store.tables import concepts
from caes_spiders.text.data import load_data

MAX_TERM_LENGTH = 100


def read_dictionary(connection: Connection) -> dict[str, list[str]]:
    return {name: terms for name, terms in all_concepts(connection).items() if terms}


def all_concepts(connection: Connection) -> dict[str, list[str]]:
    """Return the dictionary, and with no terms the concepts that the user removed from it."""
    entries = load_data("terms") | {row.name: row.terms for row in connection.execute(select(concepts))}
    return dict(sorted(entries.items()))


def set_concept(connection: Connection, name: str, terms: Iterable[str]) -> None:
    """Give a concept these other terms. With none, it leaves the dictionary."""
    name, *others = (typed_words(term).lower() for term in (name, *terms))
    for term in (name, *others):
        if not index_words(term) or len(term) > MAX_TERM_LENGTH:
            raise CaesError(f"A term needs a word, in at most {MAX_TERM_LENGTH} characters: {term[:40]!r}.")
    upsert(
        connection,
        concepts,
        [{"name": name, "terms": [term for term in dict.fromkeys(others) if term != name]}],
    )


def add_terms(connection: Connection, name: str, terms: Iterable[str]) -> None:
    """Give a concept more terms, beside those that it has."""
    set_concept(connection, name, [*terms_of(connection, name), *terms])


def terms_of(connection: Connection, name: str) -> list[str]:
    name = typed_words(name).lower()
    own = connection.scalar(select(concepts.c.terms).filter_by(name=name))
    return list(load_data("terms").get(name, ()) if own is None else own)


def related_terms(connection: Connection) -> dict[tuple[str, ...], list[tuple[str, ...]]]:
    """Return, for each term's index words, those of all the terms of its concepts."""
    related: dict[tuple[str, ...], list[tuple[str, ...]]] = {}
    for name, terms in read_dictionary(connection).items():
        group = [tuple(index_words(term)) for term in (name, *terms)]
        for term in group:
            related[term] = list(dict.fromkeys([*related.get(term, ()), *group]))
    return related


def preferred_names(connection: Connection) -> dict[tuple[str, ...], str]:
    """Return, for each term's index words, its concept's name."""
    return {
        tuple(index_words(term)): name
        for name, terms in read_dictionary(connection).items()
        for term in (name, *terms)
    }
