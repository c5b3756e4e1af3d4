"""A client's files, which pass through a temporary folder."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from caes_spiders.schema.errors import CaesError

MAX_NAME_LENGTH = 60


@contextmanager
def uploaded(files: Sequence[tuple[str, bytes]]) -> Iterator[list[Path]]:
    """Save a client's files, given by name and content, in one folder. Errors name them as the client did."""
    with TemporaryDirectory() as folder:
        paths: list[Path] = []
        for name, content in files:
            path = Path(folder) / (re.sub(r"[^\w.-]", "_", name[-MAX_NAME_LENGTH:]).strip(".") or "file")
            paths.append(path.with_name(f"{len(paths) + 1}-{path.name}") if path.exists() else path)
            paths[-1].write_bytes(content)
        try:
            yield paths
        except CaesError as error:
            raise CaesError(str(error).replace(folder + os.sep, "").replace(folder, "The upload")) from None
