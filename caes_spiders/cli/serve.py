"""`caes serve` and `caes mcp`: the web application with its APIs, and tools for an assistant."""

import socket
from typing import Annotated

import typer
from typer import Option

from caes_spiders.schema.errors import CaesError

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, Option(min=0, max=65535)] = 8000,
    host: Annotated[str, Option(help="Any address but loopback needs CAES_TOKEN.")] = "127.0.0.1",
) -> None:
    """Start the web application and the HTTP API."""
    import uvicorn

    from caes_spiders.web.app import create_app

    application = create_app(host)
    try:
        listener = socket.create_server(
            (host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET
        )
    except OSError as error:
        raise CaesError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from error
    typer.echo(f"CaES is at http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}/")
    uvicorn.Server(uvicorn.Config(application, log_level="warning", server_header=False)).run([listener])


@app.command()
def mcp() -> None:
    """Give an assistant CaES's tools, by MCP on standard input and output."""
    from caes_spiders.cli.mcp import serve

    serve()
