"""Alembic migrations, which apply by themselves.

A revision imports nothing of CaES, so it does the same in every release. It may leave what is derived from
the results empty, for `rebuild` to fill.
"""

import tempfile
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path

from sqlalchemy import Connection, inspect, text

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import data_folder

VERSION_TABLE = "caes_version"
POSTGRES_LOCK = 0x43614553


def scripts() -> list[Traversable]:
    return sorted(
        (file for file in (files(__name__) / "versions").iterdir() if file.name.endswith(".py")),
        key=lambda file: file.name,
    )


def is_current(connection: Connection, name: str) -> bool:
    """Tell whether the tables are up to date. Refuse a database that is not ours, or that is newer."""
    tables = inspect(connection).get_table_names()
    if VERSION_TABLE not in tables:
        if tables and connection.dialect.name == "sqlite":
            raise CaesError(f"{name} is another program's database. Name a new file in CAES_DATABASE_URL.")
        return False
    revisions = [script.name.split("_")[0] for script in scripts()]
    revision = connection.scalar(text(f"SELECT version_num FROM {VERSION_TABLE}"))
    if revision not in revisions:
        raise CaesError(
            f"The database {name} is from a newer CaES (revision {revision}). Upgrade CaES to open it."
        )
    return bool(revision == revisions[-1])


def upgrade(connection: Connection, name: str, revision: str = "head") -> None:
    """Apply the missing revisions, in the caller's transaction. Jobs that start together take turns."""
    from alembic import command
    from alembic.config import Config

    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": POSTGRES_LOCK})
    if is_current(connection, name):
        return
    # Alembic reads real files, and under scrapyd this package is inside a zip.
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "versions").mkdir()
        (folder / "env.py").write_bytes((files(__name__) / "env.py").read_bytes())
        for script in scripts():
            (folder / "versions" / script.name).write_bytes(script.read_bytes())
        config = Config(attributes={"connection": connection, "data_folder": data_folder()})
        config.set_main_option("script_location", scratch.replace("%", "%%"))
        command.upgrade(config, revision)
