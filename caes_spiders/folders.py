"""Where CaES keeps a user's files."""

import os
from pathlib import Path

from platformdirs import user_data_path


def data_folder() -> Path:
    """Return the folder for the default database and the user's own models. It may not exist yet."""
    chosen = os.environ.get("CAES_DATA_DIR")
    return Path(chosen).expanduser() if chosen else user_data_path("caes", appauthor=False)
