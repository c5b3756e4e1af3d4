"""Runs, and what each one saw.

A visit names its page's result and offers by their digests, so what has not changed is stored once.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    Table,
    Text,
)

from caes_spiders.store.tables.column_types import metadata, own_id, packed_with, part_of, text_keys, texts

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
    Column("incomplete", JSON),
    Column("coverage", JSON),
    # Someone has asked it to stop, which its workers see at their next write.
    Column("cancelling", Boolean),
    Column("series_id", Integer, index=True),
    sqlite_autoincrement=True,
)
visits = Table(
    "visits",
    metadata,
    part_of("run", key=True),
    part_of("page", key=True),
    Column("rank", Integer),
    Column("position", Integer),
    Column("fetched_at", DateTime),
    Column("result_digest", BigInteger),
    # 0 where the page was not to be believed, as an error page is not.
    Column("offers_digest", BigInteger),
    # The fields in which this visit differs from the stored result, such as the query.
    Column("differences", JSON(none_as_null=True)),
    Index("ix_visits_page", "page_id"),
    Index("ix_visits_position", "run_id", "position"),
)
drops = Table(
    "drops", metadata, part_of("run", key=True), *text_keys("key"), *texts("url", "reason", "detail")
)
results = Table(
    "results",
    metadata,
    part_of("page", key=True),
    Column("digest", BigInteger, primary_key=True),
    Column("packed", LargeBinary),
    packed_with(),
)
# The columns serve to find and sort offers. All the schema's fields are in `offer`.
offers = Table(
    "offers",
    metadata,
    own_id(),
    part_of("page"),
    Column("digest", BigInteger),
    Column("product", Text, index=True),
    *texts("variant", "condition", "seller", "name", "words", "currency", "availability"),
    Column("price", Float),
    Column("listed", Boolean),
    # Its price is the one that its page shows first.
    Column("selected", Boolean),
    Column("current", Boolean),
    Column("offer", JSON),
)
aliases = Table(
    "aliases",
    metadata,
    *text_keys("alias"),
    Column("product", Text, index=True),
    Column("site", ForeignKey("sites.name", ondelete="CASCADE"), nullable=False),
)
descriptions = Table(
    "descriptions",
    metadata,
    *text_keys("product"),
    *texts("code", "words"),
    Column("site", ForeignKey("sites.name", ondelete="CASCADE"), nullable=False),
)
