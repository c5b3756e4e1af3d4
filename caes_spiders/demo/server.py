"""Serves the sample web on loopback. A crawl uses it as a proxy, so its sites keep their names."""

import threading
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from caes_spiders.demo.routes import answer


class Handler(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        target, host = urlsplit(self.path), self.headers.get("Host", "").partition(":")[0]
        status, kind, body = answer(host, target.path or "/", dict(parse_qsl(target.query)))
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.send_header("Content-Length", str(len(body.encode())))
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, format: str, *args: Any) -> None:
        """Stay out of the crawl's log."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128


@cache
def start_demo() -> int:
    """Return the port of a server that runs until the process ends."""
    server = Server(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return server.server_port
