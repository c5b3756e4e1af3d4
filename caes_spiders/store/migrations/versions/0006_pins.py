"""Keep the user's splits and joins of products."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0006", "0005"


def upgrade() -> None:
    texts = [sa.Column(name, sa.Text()) for name in ("product", "part", "pin")]
    op.create_table("pins", sa.Column("id", sa.Integer(), primary_key=True), *texts)
    op.create_index("ix_pins_product", "pins", ["product"])
