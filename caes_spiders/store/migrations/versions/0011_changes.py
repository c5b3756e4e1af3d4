"""Store changes as events, a watch's health, and alerts in parts. Past changes are derived afterwards."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0011", "0010"


def upgrade() -> None:
    add_change_tables()
    added: dict[str, dict[str, Any]] = {
        "watches": {"health": sa.Text, "warned": sa.Text, "told_below": sa.JSON, "kept_run": sa.Integer},
        "alerts": {"changes": sa.JSON},
        "deliveries": {"title": sa.Text, "body": sa.Text, "recipient": sa.Integer},
    }
    for table, columns in added.items():
        for name, kind in columns.items():
            op.add_column(table, sa.Column(name, kind))
    health = "CASE WHEN failure IS NULL THEN 'healthy' ELSE 'failing' END"
    op.execute(
        f"UPDATE watches SET health = {health}, warned = {health}, told_below = '[]', kept_run = reported_run"
    )
    op.execute("UPDATE alerts SET changes = '[]'")
    op.execute("UPDATE deliveries SET (title, body) = (SELECT title, body FROM alerts WHERE id = alert_id)")
    watches, connection = sa.table("watches", sa.column("id"), sa.column("rules", sa.JSON)), op.get_bind()
    for watch in connection.execute(sa.select(watches)).all():
        rules = watch.rules | {"sold_out": False, "lowest_ever": False, "text": False}
        connection.execute(watches.update().filter_by(id=watch.id).values(rules=rules))


def add_change_tables() -> None:
    op.add_column("runs", sa.Column("series_id", sa.Integer))
    op.create_table(
        "series",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("subject", sa.Text, unique=True),
        sa.Column("compared_run", sa.Integer),
        sa.Column("unread", sa.JSON),
    )
    op.create_table(
        "known",
        sa.Column("product", sa.Text, primary_key=True),
        sa.Column("series_id", sa.Integer, sa.ForeignKey("series.id"), primary_key=True),
        sa.Column("site", sa.Text),
        sa.Column("state", sa.JSON),
    )
    op.create_table(
        "changes",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("series_id", sa.Integer, sa.ForeignKey("series.id"), nullable=False),
        sa.Column("run_id", sa.Integer, sa.ForeignKey("runs.id", ondelete="SET NULL")),
        *(sa.Column(name, sa.Text) for name in ("kind", "site", "key")),
        sa.Column("found_at", sa.DateTime),
        sa.Column("change", sa.JSON),
    )
    op.create_table(
        "unconfirmed", sa.Column("product", sa.Text, primary_key=True), sa.Column("seen_at", sa.DateTime)
    )
    for table in ("runs", "known"):
        op.create_index(f"ix_{table}_series_id", table, ["series_id"])
    op.create_index("ix_changes_run_id", "changes", ["run_id"])
    op.create_index("ix_changes_key", "changes", ["key", "run_id"])
    op.create_index("ix_changes_found_at", "changes", ["found_at", "id"])
    for column in ("series_id", "kind", "site"):
        op.create_index(f"ix_changes_{column}", "changes", [column, "found_at", "id"])
