"""`caes worker`: this machine's share of the crawls."""

import os
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Option

from caes_spiders.cli.workspace import caes
from caes_spiders.schema.errors import CaesError

if TYPE_CHECKING:
    from caes_spiders.services.monitoring import Monitor

app = typer.Typer()


@app.command()
def worker(
    jobs: Annotated[int, Option(min=0, max=256, help="Tasks at a time; 0 for one on each core.")] = 0,
    port: Annotated[int | None, Option(min=1, max=65535, help="Answer /health and /metrics here.")] = None,
    host: Annotated[str, Option(help="The address for --port.")] = "127.0.0.1",
) -> None:
    """Take crawls from CAES_REDIS_URL, until stopped."""
    from caes_spiders.services.worker import Worker

    own = Worker(caes(), jobs or os.cpu_count() or 1)
    if port:
        serve_monitor(own.monitor, host, port)
    typer.echo(f"The worker takes {own.jobs} at a time. Ctrl-C hands its tasks back.", err=True)
    own.run()


def serve_monitor(monitor: "Monitor", host: str, port: int) -> None:
    routes = {"/health": monitor.health, "/metrics": monitor.metrics}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            if self.path not in routes:
                return self.send_error(404)
            body, status, content_type = routes[self.path]()
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.end_headers()
            self.wfile.write(body)
            return None

        def log_message(self, *_: object) -> None:
            """A line for each of Prometheus's visits would fill the log."""

    try:
        server = ThreadingHTTPServer((host, port), Handler)
    except OSError as error:
        raise CaesError(f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port.") from error
    threading.Thread(target=server.serve_forever, daemon=True).start()
