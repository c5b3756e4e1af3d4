"""Opening the knowledge base, on SQLite or PostgreSQL."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from sqlalchemy import (
    URL,
    Connection,
    Engine,
    create_engine,
    event,
    make_url,
    text,
)
from sqlalchemy.exc import ArgumentError, SQLAlchemyError

from caes_spiders.schema.errors import CaesError, UnavailableError
from caes_spiders.schema.folders import data_folder, make_private_database, make_private_folder
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.store.migrations import is_current, upgrade

# Seconds that a writer waits for another process's transaction, or for a server.
LOCK_TIMEOUT, CONNECT_TIMEOUT = 60, 10
# The first with RETURNING and DROP COLUMN.
LEAST_SQLITE = (3, 35)
# More unused pages than this, of 4 kB each, are worth writing the file anew.
FREE_PAGES = 1000
OFF = ("off", "none", "0", "false")


class DatabaseError(UnavailableError):
    """The database cannot be reached, read or written."""


class Database:
    """A knowledge base whose tables are up to date."""

    def __init__(self, given: str | None = None) -> None:
        self.url = database_url(given or read_configuration().database_url)
        self.engine = new_engine(self.url)
        self.writing = threading.Lock()
        """Held while a thread of this process has SQLite's write lock."""
        with self.read() as connection:
            current = is_current(connection, str(self))
        if not current:
            from caes_spiders.store.rebuild import rebuild  # It loads the word lists and stemmers.

            with self.write() as connection:
                upgrade(connection, str(self))
                rebuild(connection)
            self.shrink()

    def shrink(self) -> None:
        """Give back the space that a migration freed. Where the disk has no room to, SQLite reuses it."""
        with suppress(DatabaseError), self.read() as connection:
            if self.engine.name == "sqlite" and connection.scalar(text("PRAGMA freelist_count")) > FREE_PAGES:
                connection.exec_driver_sql("VACUUM")
                connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def __str__(self) -> str:
        return self.url.database or "" if self.engine.name == "sqlite" else str(self.url.set(query={}))

    @contextmanager
    def read(self) -> Iterator[Connection]:
        with self.plain_errors(), self.engine.connect() as connection:
            yield connection

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Yield a connection in one transaction: all of it is stored, or none."""
        with self.plain_errors(), ExitStack() as held, self.engine.begin() as connection:
            if self.engine.name == "sqlite":
                use_write_ahead_log(connection)
                connection.exec_driver_sql("BEGIN IMMEDIATE")
                held.enter_context(self.writing)
            yield connection

    @contextmanager
    def plain_errors(self) -> Iterator[None]:
        try:
            yield
        except SQLAlchemyError as error:
            cause = (str(getattr(error, "orig", error)).strip() or repr(error)).splitlines()[0]
            raise DatabaseError(
                f"The database {self} failed: {cause}. Mend it, or name another in CAES_DATABASE_URL."
            ) from error

    def close(self) -> None:
        self.engine.dispose()


def database_url(given: str | None) -> URL:
    if given and given.lower() in OFF:
        raise CaesError("Storage is switched off, so there is no knowledge base. Unset CAES_DATABASE_URL.")
    try:
        url = make_url(given) if given else URL.create("sqlite", database=str(data_folder() / "caes.db"))
    except (ArgumentError, ValueError):
        url = URL.create("unknown")
    if url.drivername in ("postgres", "postgresql", "postgresql+psycopg"):
        return url.set(drivername="postgresql+psycopg")
    if url.drivername != "sqlite" or url.database in (None, "", ":memory:"):
        raise CaesError("CAES_DATABASE_URL is sqlite:///FILE, postgresql://USER@HOST/NAME or off.")
    return url


def new_engine(url: URL) -> Engine:
    if url.drivername == "sqlite" and sqlite3.sqlite_version_info < LEAST_SQLITE:
        raise DatabaseError(
            f"CaES needs SQLite {'.'.join(map(str, LEAST_SQLITE))} or later, and this Python has "
            f"{sqlite3.sqlite_version}. Use a newer Python, or name PostgreSQL in CAES_DATABASE_URL."
        )
    as_json = partial(json.dumps, ensure_ascii=False, separators=(",", ":"))
    # A reader may write meanwhile. In a pool of limited size, such readers would all wait for each other.
    engine_for = partial(create_engine, url, json_serializer=as_json, max_overflow=-1)
    try:
        if url.drivername != "sqlite":
            return engine_for(pool_pre_ping=True, connect_args={"connect_timeout": CONNECT_TIMEOUT})
        path = Path(url.database or "")
        if path.parent.absolute() == data_folder().absolute():
            make_private_folder(path.parent)
        path.parent.mkdir(parents=True, exist_ok=True)
        make_private_database(path)
    except ImportError:
        raise CaesError("PostgreSQL needs its driver: install CaES with the `postgres` extra.") from None
    except OSError as error:
        raise DatabaseError(f"The database {url.database} cannot be made: {error.strerror}.") from None
    engine = engine_for(connect_args={"timeout": LOCK_TIMEOUT, "isolation_level": None})
    event.listen(engine, "connect", lambda connection, _: connection.execute("PRAGMA foreign_keys = ON"))
    return engine


def use_write_ahead_log(connection: Connection) -> None:
    """Let readers go on beside a writer. Only on writing, so that a file that is refused stays untouched."""
    raw = connection.connection.driver_connection
    if raw is not None and "wal" not in connection.info:
        try:
            raw.execute("PRAGMA journal_mode = WAL")
            raw.execute("PRAGMA synchronous = NORMAL")
            connection.info["wal"] = True
        except sqlite3.OperationalError:
            pass  # Another process is switching at this moment, and SQLite does not wait for that.
