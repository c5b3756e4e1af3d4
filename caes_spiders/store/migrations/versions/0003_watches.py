"""Add watches, their alerts, and the outbox."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0003", "0002"


def upgrade() -> None:
    op.create_table(
        "watches",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("name", sa.Text(), unique=True, nullable=False),
        *(sa.Column(name, sa.JSON()) for name in ("crawl", "rules", "notify")),
        *(sa.Column(name, sa.Text()) for name in ("folder", "failure", "worker")),
        *(sa.Column(name, sa.Integer()) for name in ("every", "reported_run")),
        *(sa.Column(name, sa.DateTime()) for name in ("ran_at", "seen_at")),
        sa.Column("paused", sa.Boolean()),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "alerts",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("watch_id", sa.Integer(), sa.ForeignKey("watches.id", ondelete="CASCADE"), nullable=False),
        sa.Column("run_id", sa.Integer(), sa.ForeignKey("runs.id", ondelete="SET NULL")),
        *(sa.Column(name, sa.Text()) for name in ("title", "body")),
        sa.Column("created_at", sa.DateTime()),
    )
    op.create_table(
        "deliveries",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("alert_id", sa.Integer(), sa.ForeignKey("alerts.id", ondelete="CASCADE"), nullable=False),
        *(sa.Column(name, sa.Text()) for name in ("address", "shown", "state")),
        sa.Column("attempts", sa.Integer()),
        sa.Column("tried_at", sa.DateTime()),
    )
    for table, column in (("alerts", "watch_id"), ("deliveries", "alert_id"), ("deliveries", "state")):
        op.create_index(f"ix_{table}_{column}", table, [column])
