"""Writing a file so that it is never seen half written."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from pathlib import Path
from typing import BinaryIO, TextIO

from caes_spiders.schema.errors import CaesError


def draft_of(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Yield a file that takes the path's place only once it is whole."""
    draft = draft_of(path)
    try:
        with draft.open("wb") as file:
            yield file
        draft.replace(path)
    except OSError as error:
        raise CaesError(f"Cannot write {path}: {error.strerror}.") from error
    finally:
        if draft.is_file():
            draft.unlink()


@contextmanager
def replacing_text(path: Path) -> Iterator[TextIO]:
    with replacing(path) as file, TextIOWrapper(file, "utf-8", newline="") as text:
        yield text
