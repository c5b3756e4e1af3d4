"""Compress pages against dictionaries, compress the templates, and let SQLite's index keep no copy of words.

Stored pages keep their plain compression and SQLite's index is left empty, for `rebuild` to do both.
"""

import json

import sqlalchemy as sa
import zstandard
from alembic import op

revision, down_revision = "0015", "0014"

sites = sa.table(
    "sites", sa.column("name"), sa.column("templates", sa.JSON()), sa.column("packed", sa.LargeBinary())
)


def upgrade() -> None:
    op.create_table(
        "dictionaries",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("template", sa.Text, index=True),
        sa.Column("page_id", sa.Integer, sa.ForeignKey("pages.id", ondelete="SET NULL"), index=True),
        sa.Column("fetched_at", sa.DateTime),
        sa.Column("packed", sa.LargeBinary),
    )
    for name in ("page_sources", "results"):
        op.execute(f"ALTER TABLE {name} ADD COLUMN dictionary_id INTEGER REFERENCES dictionaries (id)")
        op.create_index(f"ix_{name}_dictionary_id", name, ["dictionary_id"])
    pack_templates(op.get_bind())
    if op.get_bind().dialect.name == "sqlite":
        op.execute("DROP TRIGGER unindex")
        op.execute("DROP TABLE page_index")
        op.execute(
            "CREATE VIRTUAL TABLE page_index "
            "USING fts5(title, body, extra, exact, tokenize = 'ascii', content = '')"
        )
        op.execute(
            "CREATE TABLE index_entries (id INTEGER PRIMARY KEY AUTOINCREMENT, "
            "page_id INTEGER UNIQUE REFERENCES pages (id) ON DELETE CASCADE, digest INTEGER)"
        )


def pack_templates(connection: sa.Connection) -> None:
    op.add_column("sites", sa.Column("packed", sa.LargeBinary()))
    for name in connection.scalars(sa.select(sites.c.name)).all():
        if templates := connection.scalar(sa.select(sites.c.templates).filter_by(name=name)):
            packed = zstandard.compress(json.dumps(templates).encode())
            connection.execute(sites.update().filter_by(name=name).values(packed=packed))
    op.execute("ALTER TABLE sites DROP COLUMN templates")
    op.execute("ALTER TABLE sites RENAME COLUMN packed TO templates")
