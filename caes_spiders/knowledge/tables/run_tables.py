"""Runs, and what each one saw."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Index, Integer, Table, Text

from caes_spiders.knowledge.tables.columns import metadata, own_id, part_of, seen_in_run, text_keys, texts

runs = Table(
    "runs",
    metadata,
    own_id(),
    Column("name", Text, unique=True),
    *texts("query", "status", "failure", "worker"),
    Column("arguments", JSON),
    Column("found", Integer),
    Column("started_at", DateTime),
    Column("seen_at", DateTime),
    sqlite_autoincrement=True,
)
visits = Table(
    "visits",
    metadata,
    part_of("run", key=True),
    part_of("page", key=True),
    Column("rank", Integer),
    Index("ix_visits_page", "page_id"),
)
drops = Table(
    "drops", metadata, part_of("run", key=True), *text_keys("key"), *texts("url", "reason", "detail")
)
offers = Table(
    "offers",
    metadata,
    own_id(),
    part_of("page"),
    seen_in_run(),
    Column("key", Text, index=True),
    *texts(
        "url",
        "name",
        "words",
        "brand",
        "gtin",
        "mpn",
        "price",
        "regular_price",
        "currency",
        "availability",
        "image",
    ),
    Column("listed", Boolean),
    Column("current", Boolean),
    Column("seen_at", DateTime),
)
