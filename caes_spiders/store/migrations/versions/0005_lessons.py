"""Taught fields, trainings and entities. Corrections are kept by address, no longer with the stored page."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, sa.Text) for name in names]


def upgrade() -> None:
    keep_labels_by_address()
    op.create_table(
        "field_examples",
        sa.Column("id", sa.Integer, primary_key=True),
        *texts("name", "site", "url", "value"),
        sa.Column("example", sa.JSON),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "trainings",
        sa.Column("id", sa.Integer, primary_key=True),
        *texts("digest"),
        sa.Column("model", sa.LargeBinary),
        sa.Column("reports", sa.JSON),
        sa.Column("undone", sa.Boolean),
        sa.Column("made_at", sa.DateTime),
    )
    op.create_table(
        "entities",
        sa.Column("key", sa.Text, primary_key=True),
        *texts("name", "type"),
        sa.Column("aliases", sa.JSON),
    )
    op.create_table(
        "mentions",
        sa.Column("page_id", sa.Integer, sa.ForeignKey("pages.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        *texts("name", "type"),
        sa.Column("count", sa.Integer),
    )
    op.create_index("ix_mentions_key", "mentions", ["key"])


def keep_labels_by_address() -> None:
    op.execute(
        "CREATE TABLE earlier_labels AS "
        "SELECT pages.key, labels.kind, pages.url, labels.value, pages.fetched_at "
        "FROM labels JOIN pages ON pages.id = labels.page_id"
    )
    op.drop_table("labels")
    op.create_table(
        "labels",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("kind", sa.Text, primary_key=True),
        *texts("url", "value"),
        sa.Column("made_at", sa.DateTime),
        sa.Column("pending", sa.Boolean),
    )
    op.execute("INSERT INTO labels SELECT *, TRUE FROM earlier_labels")
    op.drop_table("earlier_labels")
