"""Give the full-text index columns for codes and exact words. It is left empty, since it is derived."""

import sqlalchemy as sa
from alembic import op

revision, down_revision = "0004", "0003"


def upgrade() -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP TABLE page_index")
        op.execute(
            "CREATE VIRTUAL TABLE page_index USING fts5(title, body, extra, exact, tokenize = 'ascii')"
        )
    else:
        op.execute("DELETE FROM page_index")
        op.add_column("page_index", sa.Column("stems", sa.Text()))
