"""Where CaES keeps a user's files, which hold secrets and so are for their owner only."""

import os
import stat
from contextlib import suppress
from pathlib import Path

# How the names of CaES's own entries in a data folder and in a job folder begin.
OWN_NAMES = ("caes.db", "logs", "models", "frontier.db", "journal.db", "lock")


def data_folder() -> Path:
    """Return the folder for the default database and the user's own models. It may not exist yet."""
    if chosen := os.environ.get("CAES_DATA_DIR"):
        return Path(chosen).expanduser()
    from platformdirs import user_data_path

    return user_data_path("caes", appauthor=False)


def make_private_folder(path: Path) -> Path:
    """Make a folder for its owner only. One that also holds other things, such as a home, keeps its mode."""
    path.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
    if all(entry.name.startswith(OWN_NAMES) for entry in path.iterdir()):
        keep_private(path)
    return path


def make_private_database(path: Path) -> None:
    """Make a SQLite file for its owner only. SQLite gives its later side files the same mode."""
    # Never opened if it exists: closing it would drop the locks that this process has on it.
    with suppress(FileExistsError):
        path.touch(stat.S_IRUSR | stat.S_IWUSR, exist_ok=False)
    for ending in ("", "-wal", "-shm"):
        keep_private(Path(f"{path}{ending}"))


def keep_private(path: Path) -> None:
    """Take all rights from group and others, unless the path is missing, read-only or another user's."""
    with suppress(OSError):
        path.chmod(path.stat().st_mode & stat.S_IRWXU)
