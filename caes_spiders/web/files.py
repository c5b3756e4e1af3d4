"""Files on their way to and from a client, which pass through a temporary folder."""

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.responses import FileResponse
from sqlalchemy import Connection
from starlette.background import BackgroundTask

from caes_spiders.schema.errors import CaesError
from caes_spiders.store.database import Database

Outcome = TypeVar("Outcome")

MAX_NAME_LENGTH = 60


def download(name: str, write: Callable[[Path], object]) -> FileResponse:
    """Return the file that `write` makes under this name."""
    folder = TemporaryDirectory()
    try:
        write(path := Path(folder.name) / name)
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))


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


def import_upload(
    database: Database, name: str, content: bytes, read: Callable[[Connection, Path], Outcome]
) -> Outcome:
    """Hand a client's file to an importer, in one transaction."""
    with uploaded([(name, content)]) as (path,), database.write() as connection:
        return read(connection, path)


async def body_of(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(body_of)]
FILE_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
