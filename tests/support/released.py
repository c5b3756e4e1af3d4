"""What earlier releases stored."""

import os

from sqlalchemy import MetaData, Table, create_engine, text

from caes_spiders.store.bulk import add
from caes_spiders.store.database import database_url, new_engine
from caes_spiders.store.migrations import VERSION_TABLE, upgrade


def copy_to_postgres(path, revision):
    """Give PostgreSQL the tables and rows of a SQLite file of that revision, but for its full-text index."""
    source, tables = create_engine(f"sqlite:///{path}"), MetaData()
    engine = new_engine(database_url(os.environ["CAES_DATABASE_URL"]))
    with source.connect() as old, engine.begin() as new:
        upgrade(new, "the copy", revision)
        tables.reflect(new, only=lambda name, _: name not in ("page_index", VERSION_TABLE))
        for table in tables.sorted_tables:
            rows = old.execute(Table(table.name, MetaData(), autoload_with=old).select())
            add(new, table, rows.mappings().all())
            if "id" in table.c:
                sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                new.execute(text(f"SELECT setval({sequence}, max(id)) FROM {table.name}"))
    for opened in (source, engine):
        opened.dispose()
