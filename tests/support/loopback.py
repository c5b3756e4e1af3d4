"""Small web servers on loopback, for the real crawler to fetch from."""

import json
import socket
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Hit:
    path: str
    fields: dict
    headers: dict
    body: bytes
    time: float


def as_json(value, status=200, **headers):
    return status, {"Content-Type": "application/json", **headers}, json.dumps(value)


def redirect(location):
    return 302, {"Location": location}, ""


def in_turn(*answers):
    """Return a route that gives these answers in order, and then the last one for ever."""
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        target = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.hit = Hit(target.path, dict(parse_qsl(target.query)), headers, body, time.monotonic())
        self.server.hits.append(self.hit)
        answer = self.server.routes.get(self.path, self.server.routes.get(target.path, (404, {}, "")))
        with suppress(OSError):
            if (answer := answer(self) if callable(answer) else answer) is not None:
                self.answer(*(answer if isinstance(answer, tuple) else (200, {}, answer)))

    do_POST = do_GET  # noqa: N815

    def answer(self, status, headers, body):
        body = body if isinstance(body, bytes) else body.encode()
        self.send_response(status)
        for name, value in {
            "Content-Type": "text/html; charset=utf-8",
            "Content-Length": len(body),
            **headers,
        }.items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    """A route is a body, (status, headers, body), or a function of the handler that returns one or None."""

    request_queue_size = 256

    def __init__(self, routes=None, host="127.0.0.1", tls=None):
        super().__init__((host, 0), Handler)
        self.routes, self.hits = dict(routes or {}), []
        self.url = f"{'https' if tls else 'http'}://{host}:{self.server_port}"
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def urls(self, *paths):
        return ",".join(self.url + path for path in paths or self.routes)

    @property
    def paths(self):
        return [hit.path for hit in self.hits if hit.path != "/robots.txt"]

    def handle_error(self, *_):
        pass


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=90):
    """Return the condition's first true value. The limit only keeps a broken test from hanging."""
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "the condition never came true"
        time.sleep(0.1)
    return value


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
