"""JOBDIR: the folder that holds a crawl's frontier and journal."""

import sqlite3
from pathlib import Path

from caes_spiders.errors import CaesError

# Seconds for which a crawl that is just ending is waited for.
LOCK_TIMEOUT = 1


class JobFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.frontier, self.journal = path, path / "frontier.db", path / "journal.db"

    def lock(self) -> None:
        """Make the folder, and keep other commands out of it until this process ends, however it does."""
        if (self.path / "run.json").exists():
            raise CaesError(
                f"JOBDIR {self.path} was begun by CaES 0.1.0. Finish it with that, or name another."
            )
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            self.held = sqlite3.connect(self.path / "lock", LOCK_TIMEOUT, isolation_level=None)
            self.held.execute("BEGIN EXCLUSIVE")
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorname", None) == "SQLITE_BUSY":
                raise CaesError(
                    f"Another crawl is using JOBDIR {self.path}. For more workers, use --jobs."
                ) from None
            raise CaesError(f"JOBDIR {self.path} cannot be used: {error}.") from error
