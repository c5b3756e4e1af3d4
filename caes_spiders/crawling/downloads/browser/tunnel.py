"""An HTTP proxy for one render. A browser's own requests pass no middleware, so they meet the gate here."""

import asyncio
import re
from contextlib import suppress
from functools import partial
from typing import Self
from urllib.parse import SplitResult, unquote, urlsplit

from w3lib.http import basic_auth_header

from caes_spiders.crawling.downloads.dns import look_up
from caes_spiders.crawling.downloads.gate import Gate
from caes_spiders.crawling.drops import Drop

MAX_RENDER_BYTES = 50 * 1024 * 1024
END_OF_HEAD = b"\r\n\r\n"
CONNECTION_HEADER = re.compile(rb"\r\n(?:(?:proxy-)?connection|keep-alive):[^\r]*", re.IGNORECASE)
INTERIM_STATUS = re.compile(rb"HTTP/\S+ 1")
Connection = tuple[asyncio.StreamReader, asyncio.StreamWriter]


class Tunnel:
    def __init__(self, gate: Gate, trusted: str | None) -> None:
        self.gate, self.trusted = gate, trusted
        self.allowance = MAX_RENDER_BYTES
        self.refusal: Drop | None = None
        self.connections: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self.server = await asyncio.start_server(self.accept, "127.0.0.1")
        self.url = f"http://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.server.close()
        for connection in self.connections:
            connection.cancel()

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections.add(connection := asyncio.create_task(self.serve(reader, writer)))
        connection.add_done_callback(lambda _: writer.close())

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError, asyncio.LimitOverrunError):
            head = await reader.readuntil(END_OF_HEAD)
            try:
                far_reader, far_writer = await self.forward(head, writer)
            except Drop as drop:
                self.refusal = drop
                return
            is_plain = not head.startswith(b"CONNECT ")
            await asyncio.gather(self.carry(reader, far_writer), self.carry(far_reader, writer, is_plain))

    async def forward(self, head: bytes, browser: asyncio.StreamWriter) -> Connection:
        """Connect to the site or to the user's proxy, and pass the head of the browser's request on."""
        method, target, rest = head.split(b" ", 2)
        url = urlsplit(f"https://{target.decode()}" if method == b"CONNECT" else target.decode())
        route = await self.gate.route_to(url.scheme, url.hostname or "", url.port, self.trusted)
        if route.proxy:
            proxy = urlsplit(route.proxy if "://" in route.proxy else f"http://{route.proxy}")
            is_secure = proxy.scheme == "https"
            port = proxy.port or (443 if is_secure else 80)
            far = await connect(
                await look_up(proxy.hostname or ""), port, proxy.hostname if is_secure else None
            )
            far[1].write(with_login(head if method == b"CONNECT" else closing(head), proxy))
            return far
        far = await connect(route.addresses, url.port or 80)
        if method == b"CONNECT":
            browser.write(b"HTTP/1.1 200 OK" + END_OF_HEAD)
        else:
            path = b"/" + target.split(b"/", 3)[-1]
            far[1].write(closing(b" ".join((method, path, rest))))
        return far

    async def carry(
        self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, has_head: bool = False
    ) -> None:
        try:
            while has_head:
                head = await source.readuntil(END_OF_HEAD)
                has_head = bool(INTERIM_STATUS.match(head))
                sink.write(b"" if has_head else closing(head))
            while self.allowance > 0 and (chunk := await source.read(1 << 16)):
                self.allowance -= len(chunk)
                sink.write(chunk)
                await sink.drain()
        finally:
            sink.close()


async def connect(addresses: list[str], port: int, tls_name: str | None = None) -> Connection:
    opened = partial(asyncio.open_connection, port=port, ssl=bool(tls_name), server_hostname=tls_name)
    for address in addresses[:-1]:
        with suppress(OSError):
            return await opened(address)
    return await opened(addresses[-1])


def with_header(head: bytes, header: bytes) -> bytes:
    return head.removesuffix(END_OF_HEAD) + b"\r\n" + header + END_OF_HEAD


def closing(head: bytes) -> bytes:
    """Make a connection serve one request, or the browser would send another host's down the same one."""
    return with_header(CONNECTION_HEADER.sub(b"", head), b"Connection: close")


def with_login(head: bytes, proxy: SplitResult) -> bytes:
    if not proxy.username:
        return head
    login = basic_auth_header(unquote(proxy.username), unquote(proxy.password or ""))
    return with_header(head, b"Proxy-Authorization: " + login)
