"""Files on their way to and from a client."""

from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Annotated, Literal

from fastapi import Depends, Request
from fastapi.responses import FileResponse
from starlette.background import BackgroundTask

from caes_spiders.export.formats import FORMATS

if TYPE_CHECKING:
    Format = str
else:
    Format = Literal[tuple(FORMATS)]
FILE_BODY = {
    "requestBody": {
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}}
    }
}


def installed_formats() -> dict[str, str]:
    """Return the formats that menus offer, with their names."""
    return {ending: feed.label for ending, feed in FORMATS.items() if not feed.needs or find_spec(feed.needs)}


def download(name: str, write: Callable[[str], object]) -> FileResponse:
    """Return the file that `write` makes under this name."""
    folder = TemporaryDirectory()
    path = Path(folder.name) / name
    try:
        write(str(path))
    except BaseException:
        folder.cleanup()
        raise
    return FileResponse(path, filename=name, background=BackgroundTask(folder.cleanup))


async def body_of(request: Request) -> bytes:
    return await request.body()


RawBody = Annotated[bytes, Depends(body_of)]
