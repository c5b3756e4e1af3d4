"""What a route can ask for: the server's workspace, and a connection to read with."""

from collections.abc import AsyncIterator, Iterator
from typing import Annotated

from fastapi import Depends, Request
from sqlalchemy import Connection

from caes_spiders.services.server import Server


async def server_of(request: Request) -> Server:
    caes: Server = request.app.state.caes
    return caes


async def turn_to_read(request: Request) -> AsyncIterator[None]:
    """Let a burst of requests wait here, where it holds no thread and none of the database's connections."""
    async with request.app.state.readers:
        yield


Caes = Annotated[Server, Depends(server_of)]


def reader_of(caes: Caes, _: Annotated[None, Depends(turn_to_read)]) -> Iterator[Connection]:
    with caes.database.read() as connection:
        yield connection


Reader = Annotated[Connection, Depends(reader_of)]
