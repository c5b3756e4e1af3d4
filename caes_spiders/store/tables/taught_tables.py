"""What users teach, and the entities that pages mention."""

from sqlalchemy import JSON, Boolean, Column, DateTime, Index, Integer, LargeBinary, Table

from caes_spiders.store.tables.column_types import metadata, own_id, part_of, text_keys, texts

ratings = Table(
    "ratings", metadata, *text_keys("key", "extractor"), *texts("url", "page_type"), Column("good", Boolean)
)
labels = Table(
    "labels", metadata, *text_keys("key", "kind"), *texts("url", "value"), Column("made_at", DateTime)
)
patterns = Table("patterns", metadata, own_id(), *texts("topic", "name", "expression"))
topics = Table("topics", metadata, *text_keys("name"), Column("texts", JSON))
field_examples = Table(
    "field_examples",
    metadata,
    own_id(),
    *texts("name", "site", "url", "value"),
    Column("example", JSON),
    sqlite_autoincrement=True,
)
trainings = Table(
    "trainings",
    metadata,
    own_id(),
    *texts("digest"),
    Column("model", LargeBinary),
    Column("reports", JSON),
    Column("undone", Boolean),
    Column("made_at", DateTime),
)
stale_pages = Table(
    "stale_pages", metadata, own_id(), part_of("page"), *texts("forgotten"), sqlite_autoincrement=True
)
entities = Table("entities", metadata, *text_keys("key"), *texts("name", "type"), Column("aliases", JSON))
mentions = Table(
    "mentions",
    metadata,
    part_of("page", key=True),
    *text_keys("key"),
    *texts("name", "type"),
    Column("count", Integer),
    Index("ix_mentions_key", "key"),
)
