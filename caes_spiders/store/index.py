"""The full-text index. `search_words` prepares the words, so SQLite and PostgreSQL find the same pages."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate, chain
from typing import Any, NamedTuple

from sqlalchemy import (
    ColumnElement,
    Connection,
    Float,
    Integer,
    Select,
    Subquery,
    Text,
    bindparam,
    column,
    exists,
    select,
    table,
    text,
)

from caes_spiders.schema.result import Result
from caes_spiders.store import tables as t
from caes_spiders.store.packing import digest_of
from caes_spiders.store.pages import read_pages
from caes_spiders.store.search_words import joined_words, plain_words, stems
from caes_spiders.text.words import stop_words

CODE_FIELDS = {"brand": "Brand", "gtin": "GTIN", "sku": "SKU", "mpn": "MPN"}
GTIN_LENGTHS = (12, 13, 14)
# PostgreSQL's rank hardly counts a word's later places.
RANKED_PLACES = 8
# A tsvector holds under a megabyte of words and places, and counts no place beyond this one.
TSVECTOR_BYTES, LAST_PLACE = (1 << 20) - 1, 16383
# Each word that a page has as it was typed outweighs any score. Only a query's first words are checked,
# and stop words only where it has no others.
EXACT_BONUS, MAX_EXACT_WORDS = 1000, 8

Phrase = tuple[str, ...]


class Query(NamedTuple):
    clauses: Sequence[Sequence[Phrase]]
    """Each must hold, and is a choice of phrases of stems."""
    excluded: Sequence[Phrase] = ()
    typed: Sequence[str] = ()
    """The words with their endings."""
    in_title: bool = False
    """The clauses must hold in the page's title."""


class Entry(NamedTuple):
    """What is indexed of a page."""

    title: list[str]
    body: list[str]
    extra: list[str]
    """Its product's codes, and its compounds as one word."""
    exact: list[str]


def stated_codes(page: Result) -> list[tuple[str, str]]:
    """Return the brand and the codes that are shown for a page's product and its variants, with labels."""
    owners: list[Mapping[str, Any]] = [page.product, *page.product["variants"]] if page.product else []
    stated = ((label, owner.get(field)) for owner in owners for field, label in CODE_FIELDS.items())
    return list(dict.fromkeys((label, value) for label, value in stated if value))


def code_spellings(page: Result) -> Iterator[str]:
    for label, value in stated_codes(page):
        yield from {value, re.sub(r"\W", "", value)}
        if label == "GTIN":
            yield from (value.lstrip("0").zfill(length) for length in GTIN_LENGTHS)


def texts_in(value: object) -> Iterator[str]:
    """Yield the texts of `thing` or `data`, some of which only the page's markup has."""
    if isinstance(value, str):
        yield value
    for member in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from texts_in(member)


def entry_of(page: Result) -> Entry:
    title, body = page.title or "", page.text or ""
    name = page.product["name"] if page.product and page.product["name"] != title else None
    codes = "\n".join([name or "", *sorted(set(code_spellings(page))), *texts_in([page.thing, page.data])])
    parts = (
        plain_words(title),
        plain_words(body),
        plain_words(codes) + joined_words(f"{title} {body} {codes}"),
    )
    exact = dict.fromkeys(chain(*parts))
    return Entry(stems(parts[0]), stems(parts[1]), stems(parts[2]), list(exact))


def index_pages(connection: Connection, pages: Mapping[int, Result]) -> None:
    """Index the pages by their ids. Those that are indexed already must still have their earlier results."""
    if not (entries := {page_id: entry_of(page) for page_id, page in pages.items()}):
        return
    if connection.dialect.name == "sqlite":
        unindex(connection, t.pages.c.id.in_(entries))
        rows = {page_id: sqlite_row(entry) for page_id, entry in entries.items()}
        connection.execute(ENTRIES.insert(), [{"page_id": i, "digest": digest_of(rows[i])} for i in rows])
        connection.execute(text(SQLITE_INSERT), [row | {"id": i} for i, row in rows.items()])
    else:
        connection.execute(
            text(POSTGRES_INSERT), [postgres_row(one) | {"id": i} for i, one in entries.items()]
        )


def unindex(connection: Connection, which: ColumnElement[bool]) -> None:
    """Take pages out of SQLite's index, before they are changed or deleted. PostgreSQL needs no help."""
    if connection.dialect.name != "sqlite":
        return
    for page in read_pages(connection, which, exists().where(ENTRIES.c.page_id == t.pages.c.id)):
        taken = ENTRIES.delete().where(ENTRIES.c.page_id == page.id).returning(ENTRIES.c.id, ENTRIES.c.digest)
        entry, row = connection.execute(taken).one(), sqlite_row(entry_of(page))
        # Other words, as from a newer stemmer, would corrupt the index. The old ones then lead to no page.
        if digest_of(row) == entry.digest:
            connection.execute(text(SQLITE_DELETE), row | {"id": entry.id})


def indexed_pages(connection: Connection) -> Select[Any]:
    return select(column("page_id")).select_from(
        ENTRIES if connection.dialect.name == "sqlite" else table("page_index")
    )


def matching_pages(connection: Connection, query: Query) -> Subquery:
    """Return a table of `page_id` and `score`, higher for a better match."""
    search = sqlite_search if connection.dialect.name == "sqlite" else postgres_search
    telling = [word for word in query.typed if word not in stop_words("en")] or query.typed
    statement, values = search(query._replace(typed=telling[:MAX_EXACT_WORDS]))
    # Unique, so that one statement can hold two searches.
    bound = [bindparam(name, value, Text, unique=True) for name, value in values.items()]
    columns: dict[str, Any] = {"page_id": Integer, "score": Float}
    return text(statement).bindparams(*bound).columns(**columns).subquery()


# SQLite's index keeps no copy of a page's words, and takes them out only when given the same again.
ENTRIES = table("index_entries", column("id"), column("page_id"), column("digest"))
SQLITE_DELETE = """INSERT INTO page_index (page_index, rowid, title, body, extra, exact)
    VALUES ('delete', :id, :title, :body, :extra, :exact)"""
SQLITE_INSERT = """INSERT INTO page_index (rowid, title, body, extra, exact)
    VALUES ((SELECT id FROM index_entries WHERE page_id = :id), :title, :body, :extra, :exact)"""


def sqlite_row(entry: Entry) -> dict[str, object]:
    return {name: " ".join(words) for name, words in entry._asdict().items()}


def sqlite_search(query: Query) -> tuple[str, dict[str, str]]:
    def any_of(phrases: Iterable[Phrase]) -> str:
        return "(" + " OR ".join(f'"{" ".join(phrase)}"' for phrase in phrases) + ")"

    wanted = " AND ".join(map(any_of, query.clauses))
    unwanted = f" NOT {any_of(query.excluded)}" if query.excluded else ""
    # Far fewer of the pages found lack a word than all pages have it, so those are the ones looked up.
    values = {f"exact{place}": f'({wanted}) NOT exact : "{word}"' for place, word in enumerate(query.typed)}
    penalty = "".join(
        f" - {EXACT_BONUS} * (id IN (SELECT rowid FROM page_index WHERE page_index MATCH :{name}))"
        for name in values
    )
    statement = f"""SELECT page_id, -bm25(page_index, 5.0, 1.0, 2.0, 0.0){penalty} AS score
        FROM page_index CROSS JOIN index_entries ON id = page_index.rowid WHERE page_index MATCH :query"""
    columns = "title" if query.in_title else "title body extra"
    return statement, values | {"query": f"{{{columns}}} : (({wanted}){unwanted})"}


POSTGRES_INSERT = """INSERT INTO page_index VALUES (:id, CAST(:words AS tsvector), :stems)
    ON CONFLICT (page_id) DO UPDATE SET words = excluded.words, stems = excluded.stems"""


def postgres_row(entry: Entry) -> dict[str, object]:
    """A tsvector forgets a long page's later places, so phrases are looked for in `stems`."""
    places: dict[str, list[str]] = defaultdict(list)
    weighted = ((word, weight) for words, weight in zip(entry[:3], "ADC", strict=True) for word in words)
    for place, (word, weight) in enumerate(weighted, 1):
        found = places[word]
        if len(found) < RANKED_PLACES and (place < LAST_PLACE or weight != "D"):
            found.append(f"{place}{weight}")
    # Where not all fit, the exact spellings are left out first, and then the end of the text.
    wanted = dict.fromkeys([*entry.title, *entry.extra, *entry.body, *(f"={word}" for word in entry.exact)])
    sizes = accumulate(
        len(word.encode()) + (3 + 2 * len(places[word]) if places[word] else 0) for word in wanted
    )
    fitting = (word for word, size in zip(wanted, sizes, strict=True) if size < TSVECTOR_BYTES)
    return {
        "words": " ".join(f"'{word}':{','.join(places[word])}".rstrip(":") for word in fitting),
        "stems": "|".join(f" {' '.join(words)} " for words in entry[:3]),
    }


def postgres_search(query: Query) -> tuple[str, dict[str, str]]:
    values: dict[str, str] = {}

    def bound(value: str) -> str:
        values[name := f"value{len(values)}"] = value
        return f":{name}"

    def words_query(words: Iterable[str], operator: str) -> str:
        quoted = operator.join(f"'{word}'" for word in words)
        return f"CAST({bound(quoted)} AS tsquery)"

    def has(phrase: Phrase) -> str:
        has_words = f"words @@ {words_query(phrase, ' & ')}"
        if len(phrase) == 1 and not query.in_title:
            return has_words
        searched = "split_part(stems, '|', 1)" if query.in_title else "stems"
        return f"({has_words} AND strpos({searched}, {bound(' '.join(['', *phrase, '']))}) > 0)"

    conditions = [f"({' OR '.join(map(has, clause))})" for clause in query.clauses]
    conditions += [f"NOT ({has(phrase)})" for phrase in query.excluded]
    wanted = words_query((word for clause in query.clauses for phrase in clause for word in phrase), " | ")
    bonus = "".join(
        f" + {EXACT_BONUS} * CAST(words @@ {words_query([f'={word}'], '')} AS integer)"
        for word in query.typed
    )
    statement = f"""SELECT page_id, CAST(ts_rank(words, {wanted}, 1) AS float8){bonus} AS score
        FROM page_index WHERE {" AND ".join(conditions)}"""
    return statement, values
