"""Keep how much of a whole site a run found."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0012", "0011"


def upgrade() -> None:
    op.add_column("runs", sa.Column("coverage", sa.JSON()))
