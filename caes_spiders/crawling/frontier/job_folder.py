"""JOBDIR: the folder that holds a crawl's frontier and journal."""

import sqlite3
from pathlib import Path

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.folders import make_private_folder

# Seconds for which a crawl that is just ending is waited for.
LOCK_TIMEOUT = 1


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.frontier, self.journal = path, path / "frontier.db", path / "journal.db"
        self.ledger, self.finished = path / "ledger.db", path / "finished"

    def lock(self) -> None:
        """Make the folder, and keep other commands out of it until this process ends, however it does."""
        try:
            make_private_folder(self.path)
            self.held = sqlite3.connect(self.path / "lock", LOCK_TIMEOUT, isolation_level=None)
            self.held.execute("BEGIN EXCLUSIVE")
            if self.finished.exists():
                self.clear()
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise CaesError(
                    f"Another crawl is using JOBDIR {self.path}. For more workers, use --jobs."
                ) from None
            raise CaesError(f"JOBDIR {self.path} cannot be used: {error}.") from error

    def finish(self) -> None:
        """Note that the job is done and its feeds are stored, so that the next command begins a new one."""
        self.finished.touch()

    def clear(self) -> None:
        for file in (self.frontier, self.journal, self.ledger):
            for ending in ("", "-wal", "-shm"):
                file.with_name(file.name + ending).unlink(missing_ok=True)
        self.finished.unlink()
