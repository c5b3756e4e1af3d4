"""The full-text index. Words are prepared here, so that SQLite and PostgreSQL find the same pages."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from typing import Any

import Stemmer
from sqlalchemy import Connection, Float, Integer, Subquery, text

from caes_spiders.analysis.words import words_of

INDEXED_LENGTH, MAX_WORD_LENGTH = 100_000, 60
ACCENTS = re.compile("[\u0300-\u036f]")
SIGNED_NAME = re.compile(r"\b([cCfFgG])(\+\+|#)")
stemmers = threading.local()

# Each clause must hold. It is a choice of phrases, and a phrase is a list of words.
Clauses = Sequence[Sequence[Sequence[str]]]


def index_words(content: str) -> list[str]:
    """Return a text's words without case, accents, or English and Russian endings."""
    if not hasattr(stemmers, "all"):
        stemmers.all = Stemmer.Stemmer("english"), Stemmer.Stemmer("russian")
    if "++" in content or "#" in content:
        content = SIGNED_NAME.sub(lambda name: name[1] + ("sharp" if name[2] == "#" else "plusplus"), content)
    english, russian = stemmers.all
    words = words_of(content.replace("_", " "))
    distinct = list(set(words))
    stems = dict(
        zip(
            distinct,
            english.stemWords([w if w.isascii() else unaccented(russian.stemWord(w)) for w in distinct]),
            strict=True,
        )
    )
    return [stem for word in words if 0 < len(stem := stems[word]) <= MAX_WORD_LENGTH]


def unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", word)))


def index_pages(connection: Connection, pages: Sequence[tuple[int, str | None, str | None]]) -> None:
    """Index each (page id, title, text), in place of what was indexed for it."""
    rows = [
        {
            "id": page_id,
            "title": " ".join(index_words(title or "")),
            "body": " ".join(index_words((body or "")[:INDEXED_LENGTH])),
        }
        for page_id, title, body in pages
    ]
    if connection.dialect.name == "sqlite":
        statement = "INSERT OR REPLACE INTO page_index (rowid, title, body) VALUES (:id, :title, :body)"
    else:
        statement = """
            INSERT INTO page_index
            VALUES (:id, setweight(to_tsvector('simple', :title), 'A') || to_tsvector('simple', :body))
            ON CONFLICT (page_id) DO UPDATE SET words = excluded.words"""
    if rows:
        connection.execute(text(statement), rows)


def matching_pages(connection: Connection, clauses: Clauses) -> Subquery:
    """Return a table of `page_id` and `score`, higher for a better match."""
    sqlite = connection.dialect.name == "sqlite"
    both, either = (" AND ", " OR ") if sqlite else (" & ", " | ")

    def phrase(words: Sequence[str]) -> str:
        bare = [re.sub(r"[\"'\\]", "", word) for word in words]
        return f'"{" ".join(bare)}"' if sqlite else " <-> ".join(f"'{word}'" for word in bare)

    query = both.join(f"({either.join(map(phrase, clause))})" for clause in clauses)
    if sqlite:
        statement = """SELECT rowid AS page_id, -bm25(page_index, 5.0, 1.0) AS score
            FROM page_index WHERE page_index MATCH :query"""
    else:
        statement = """SELECT page_id, ts_rank(words, query, 1) AS score
            FROM page_index, to_tsquery('simple', :query) query WHERE words @@ query"""
    columns: dict[str, Any] = {"page_id": Integer, "score": Float}
    return text(statement).bindparams(query=query).columns(**columns).subquery()
