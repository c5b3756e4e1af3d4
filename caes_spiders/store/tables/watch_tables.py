"""Watches, their alerts, and the outbox."""

from sqlalchemy import JSON, Boolean, Column, DateTime, ForeignKey, Integer, Table, Text

from caes_spiders.store.tables.column_types import metadata, own_id, part_of, texts

watches = Table(
    "watches",
    metadata,
    own_id(),
    Column("name", Text, unique=True, nullable=False),
    *(Column(name, JSON) for name in ("crawl", "rules", "notify")),
    Column("every", Integer),
    # Where the operator added it. One that came over HTTP has no folder, and is not trusted.
    *texts("folder", "failure"),
    Column("paused", Boolean),
    Column("ran_at", DateTime),
    Column("reported_run", Integer),
    # How its last run went, and the worst that the user has been told since it was last healthy.
    *texts("health", "warned"),
    # The keys of the offers that have been told to be under its limit.
    Column("told_below", JSON),
    # Its runs up to this one are never thinned out.
    Column("kept_run", Integer),
    # The process that is running it, and its last sign of life.
    Column("worker", Text),
    Column("seen_at", DateTime),
    sqlite_autoincrement=True,
)
alerts = Table(
    "alerts",
    metadata,
    own_id(),
    Column("watch_id", ForeignKey("watches.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("run_id", ForeignKey("runs.id", ondelete="SET NULL")),
    *texts("title", "body"),
    Column("changes", JSON),
    Column("created_at", DateTime),
)
deliveries = Table(
    "deliveries",
    metadata,
    own_id(),
    part_of("alert"),
    *texts("address", "shown"),
    # One part of the alert, for one of the address's recipients by number. With none, for all of them.
    *texts("title", "body"),
    Column("recipient", Integer),
    Column("state", Text, index=True),
    Column("attempts", Integer),
    Column("tried_at", DateTime),
)
