"""Files on their way to and from a client, which pass through a temporary folder."""

import re
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.responses import FileResponse
from sqlalchemy import Connection
from starlette.background import BackgroundTask

from caes_spiders.errors import CaesError
from caes_spiders.knowledge.database import Database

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


def import_upload(
    database: Database, name: str, content: bytes, read: Callable[[Connection, Path], Outcome]
) -> Outcome:
    """Hand a client's file to an importer, in one transaction. Errors name it as the client did."""
    with TemporaryDirectory() as folder, database.write() as connection:
        path = Path(folder) / (re.sub(r"[^\w.-]", "_", name[-MAX_NAME_LENGTH:]).strip(".") or "file")
        path.write_bytes(content)
        try:
            return read(connection, path)
        except CaesError as error:
            raise CaesError(str(error).replace(str(path), path.name)) from None


async def body_of(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(body_of)]
FILE_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}
