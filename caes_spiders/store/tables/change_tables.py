"""Runs that repeat one another, what they know of each product, and the changes that they found."""

from sqlalchemy import JSON, Column, DateTime, ForeignKey, Integer, Table, Text

from caes_spiders.store.tables.column_types import metadata, own_id, text_keys, texts

series = Table(
    "series",
    metadata,
    own_id(),
    # What its runs are asked for. A removed watch's has none, so that no later run continues it.
    Column("subject", Text, unique=True),
    Column("compared_run", Integer),
    Column("unread", JSON(none_as_null=True)),
)
known = Table(
    "known",
    metadata,
    *text_keys("product"),
    Column("series_id", ForeignKey("series.id"), primary_key=True, index=True),
    *texts("site"),
    Column("state", JSON),
)
changes = Table(
    "changes",
    metadata,
    own_id(),
    Column("series_id", ForeignKey("series.id"), nullable=False, index=True),
    Column("run_id", ForeignKey("runs.id", ondelete="SET NULL"), index=True),
    *texts("kind", "site"),
    Column("found_at", DateTime),
    Column("change", JSON),
)
# The products on offer that a later run could not confirm, and when they were last seen.
unconfirmed = Table("unconfirmed", metadata, *text_keys("product"), Column("seen_at", DateTime))
