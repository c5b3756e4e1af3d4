"""Runs that repeat one another, what they know of each product, and the changes that they found."""

from sqlalchemy import JSON, Column, DateTime, ForeignKey, Index, Integer, Table, Text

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
    Column("series_id", ForeignKey("series.id"), nullable=False),
    Column("run_id", ForeignKey("runs.id", ondelete="SET NULL"), index=True),
    *texts("kind", "site", "key"),
    Column("found_at", DateTime),
    Column("change", JSON),
    Index("ix_changes_key", "key", "run_id"),
    Index("ix_changes_found_at", "found_at", "id"),
    *(Index(f"ix_changes_{by}", by, "found_at", "id") for by in ("series_id", "kind", "site")),
)
# The products on offer that a later run could not confirm, and when they were last seen.
unconfirmed = Table("unconfirmed", metadata, *text_keys("product"), Column("seen_at", DateTime))
