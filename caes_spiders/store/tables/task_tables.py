"""The tasks of shared runs, and the workers that are alive."""

from sqlalchemy import JSON, Column, DateTime, Integer, Table, Text, UniqueConstraint

from caes_spiders.store.tables.column_types import metadata, own_id, part_of, text_keys

tasks = Table(
    "tasks",
    metadata,
    own_id(),
    part_of("run"),
    Column("number", Integer),
    Column("sites", JSON),
    Column("seeds", JSON),
    # How any worker crawls it. A run with secrets has none.
    Column("recipe", JSON(none_as_null=True)),
    Column("worker", Text),
    Column("held_until", DateTime),
    Column("attempts", Integer),
    # Its share of the run's `max_pages`.
    Column("granted", Integer),
    Column("found", Integer),
    Column("coverage", JSON(none_as_null=True)),
    # What it had to say at its end. Until then it has none.
    Column("report", JSON(none_as_null=True)),
    UniqueConstraint("run_id", "number"),
)
workers = Table("workers", metadata, *text_keys("name"), Column("alive_until", DateTime))
