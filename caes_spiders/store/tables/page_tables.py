"""Each page as it is today, and what was extracted from it (thesis 4.4 and 6.2)."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    LargeBinary,
    Table,
    Text,
)

from caes_spiders.store.tables.column_types import (
    PackedJSON,
    metadata,
    own_id,
    packed_with,
    part_of,
    text_keys,
    texts,
)

sites = Table("sites", metadata, *text_keys("name"), Column("templates", PackedJSON))
pages = Table(
    "pages",
    metadata,
    own_id(),
    Column("key", Text, unique=True, nullable=False),
    Column("site", ForeignKey("sites.name", ondelete="CASCADE"), nullable=False),
    *texts("url", "title", "page_type", "topic", "template"),
    Column("certainty", Float),
    Column("quality", Float),
    Column("first_seen_at", DateTime),
    Column("fetched_at", DateTime, index=True),
    *texts("etag", "last_modified", "variant"),
    # Its URL has since answered 404, or led elsewhere.
    Column("gone", Boolean),
    # Its latest result, which is in `results`, and the fields in which the latest visit differs from that.
    Column("result_digest", BigInteger),
    Column("differences", JSON),
    Index("ix_pages_source", "site", "topic", "quality"),
    sqlite_autoincrement=True,
)
page_sources = Table(
    "page_sources", metadata, part_of("page", key=True), Column("html", LargeBinary), packed_with()
)
dictionaries = Table(
    "dictionaries",
    metadata,
    own_id(),
    Column("template", Text, index=True),
    # The page that it was made from, and when that was fetched.
    Column("page_id", ForeignKey("pages.id", ondelete="SET NULL"), index=True),
    Column("fetched_at", DateTime),
    Column("packed", LargeBinary),
)
media = Table("media", metadata, part_of("page"), *texts("kind", "url"))
categories = Table(
    "categories", metadata, part_of("page"), *texts("kind", "name"), Column("probability", Float)
)
extractors = Table("extractors", metadata, *text_keys("name"))
data = Table(
    "data",
    metadata,
    part_of("page"),
    Column("extractor", ForeignKey("extractors.name"), nullable=False),
    *texts("type", "label", "value"),
    Column("extracted_at", DateTime),
)
history = Table(
    "history",
    metadata,
    own_id(),
    part_of("page"),
    *texts("field", "old", "new"),
    Column("changed_at", DateTime),
)
