"""Keep the tasks of shared runs, and the workers that are alive."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0014", "0013"


def upgrade() -> None:
    op.create_table(
        "tasks",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column(
            "run_id", sa.Integer, sa.ForeignKey("runs.id", ondelete="CASCADE"), nullable=False, index=True
        ),
        *(sa.Column(name, sa.Integer) for name in ("number", "attempts", "granted", "found")),
        *(sa.Column(name, sa.JSON) for name in ("sites", "seeds", "recipe", "report", "coverage")),
        sa.Column("worker", sa.Text),
        sa.Column("held_until", sa.DateTime),
        sa.UniqueConstraint("run_id", "number"),
    )
    op.create_table(
        "workers", sa.Column("name", sa.Text, primary_key=True), sa.Column("alive_until", sa.DateTime)
    )
