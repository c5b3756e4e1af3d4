"""The first tables, and each database's own full-text index."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0001", None

INDEXED = {
    "pages": ["fetched_at"],
    "offers": ["key", "page_id", "run_id"],
    **{table: ["page_id"] for table in ("categories", "data", "history", "media")},
}


def columns(kind: Any, names: str, *, key: bool = False) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, primary_key=key) for name in names.split()]


def own_id() -> sa.Column[int]:
    return sa.Column("id", sa.Integer, primary_key=True)


def part_of(table: str, *, key: bool = False) -> sa.Column[int]:
    reference = sa.ForeignKey(f"{table}s.id", ondelete="CASCADE")
    return sa.Column(f"{table}_id", sa.Integer, reference, nullable=False, primary_key=key)


def upgrade() -> None:
    text, table = sa.Text, op.create_table
    for name, values in (("concepts", "terms"), ("sites", "templates"), ("topics", "texts")):
        table(name, *columns(text, "name", key=True), sa.Column(values, sa.JSON))
    table("extractors", *columns(text, "name", key=True))
    table("patterns", own_id(), *columns(text, "topic name expression"))
    table(
        "ratings",
        *columns(text, "key extractor", key=True),
        *columns(text, "url page_type"),
        sa.Column("good", sa.Boolean),
    )
    table("source_lists", *columns(text, "site", key=True), *columns(text, "list reason"))
    table(
        "runs",
        own_id(),
        sa.Column("name", text, unique=True),
        *columns(text, "query status failure worker"),
        sa.Column("arguments", sa.JSON),
        sa.Column("found", sa.Integer),
        *columns(sa.DateTime, "started_at seen_at"),
        sqlite_autoincrement=True,
    )
    table(
        "drops",
        part_of("run", key=True),
        *columns(text, "key", key=True),
        *columns(text, "url reason detail"),
    )
    table(
        "pages",
        own_id(),
        sa.Column("key", text, nullable=False, unique=True),
        sa.Column("site", text, sa.ForeignKey("sites.name", ondelete="CASCADE"), nullable=False),
        *columns(text, "url title page_type topic template"),
        *columns(sa.Float, "certainty quality"),
        *columns(sa.DateTime, "first_seen_at fetched_at"),
        sqlite_autoincrement=True,
    )
    table("categories", part_of("page"), *columns(text, "kind name"), sa.Column("probability", sa.Float))
    table(
        "data",
        part_of("page"),
        sa.Column("extractor", text, sa.ForeignKey("extractors.name"), nullable=False),
        *columns(text, "type label value"),
        sa.Column("extracted_at", sa.DateTime),
    )
    table(
        "history",
        own_id(),
        part_of("page"),
        *columns(text, "field old new"),
        sa.Column("changed_at", sa.DateTime),
    )
    table("labels", part_of("page", key=True), *columns(text, "kind", key=True), sa.Column("value", text))
    table("media", part_of("page"), *columns(text, "kind url"))
    table(
        "offers",
        own_id(),
        part_of("page"),
        sa.Column("run_id", sa.Integer, sa.ForeignKey("runs.id", ondelete="SET NULL")),
        *columns(text, "key url name words brand gtin mpn price regular_price currency availability image"),
        *columns(sa.Boolean, "listed current"),
        sa.Column("seen_at", sa.DateTime),
    )
    table("page_sources", part_of("page", key=True), sa.Column("html", sa.LargeBinary))
    table("page_texts", part_of("page", key=True), *columns(text, "text markdown"))
    table("properties", part_of("page", key=True), sa.Column("result", sa.JSON))
    table("visits", part_of("run", key=True), part_of("page", key=True), sa.Column("rank", sa.Integer))
    for name, indexed in INDEXED.items():
        for column in indexed:
            op.create_index(f"ix_{name}_{column}", name, [column])
    op.create_index("ix_pages_source", "pages", ["site", "topic", "quality"])
    op.create_index("ix_visits_page", "visits", ["page_id"])
    if op.get_bind().dialect.name == "sqlite":
        op.execute("CREATE VIRTUAL TABLE page_index USING fts5(title, body, tokenize = 'ascii')")
        op.execute(
            "CREATE TRIGGER unindex AFTER DELETE ON pages "
            "BEGIN DELETE FROM page_index WHERE rowid = old.id; END"
        )
    else:
        op.execute(
            "CREATE TABLE page_index "
            "(page_id integer PRIMARY KEY REFERENCES pages ON DELETE CASCADE, words tsvector)"
        )
        op.execute("CREATE INDEX ix_page_index_words ON page_index USING gin (words)")
