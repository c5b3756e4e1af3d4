"""The server's workspace, for a route to ask for."""

from typing import Annotated

from fastapi import Depends, Request

from caes_spiders.services.server import Server


async def server_of(request: Request) -> Server:
    caes: Server = request.app.state.caes
    return caes


Caes = Annotated[Server, Depends(server_of)]
