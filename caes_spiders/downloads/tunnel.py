"""A SOCKS proxy for one render. A browser's own requests pass no middleware, so they meet the gate here."""

import asyncio
from contextlib import suppress
from ipaddress import ip_address
from typing import Self

from caes_spiders.crawling.drops import Drop
from caes_spiders.downloads.gate import Gate

MAX_RENDER_BYTES = 50 * 1024 * 1024
NO_LOGIN, GRANTED, REFUSED = b"\5\0", b"\5\0\0\1" + bytes(6), b"\5\2\0\1" + bytes(6)
ADDRESS_LENGTHS = {1: 4, 4: 16}


class Tunnel:
    def __init__(self, gate: Gate, trusted: str | None) -> None:
        self.gate, self.trusted = gate, trusted
        self.allowance = MAX_RENDER_BYTES
        self.refusal: Drop | None = None
        self.connections: set[asyncio.Task[None]] = set()

    async def __aenter__(self) -> Self:
        self.server = await asyncio.start_server(self.accept, "127.0.0.1")
        self.address = f"socks5://127.0.0.1:{self.server.sockets[0].getsockname()[1]}"
        return self

    async def __aexit__(self, *_: object) -> None:
        self.server.close()
        for connection in self.connections:
            connection.cancel()

    def accept(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.connections.add(connection := asyncio.create_task(self.serve(reader, writer)))
        connection.add_done_callback(lambda _: writer.close())

    async def serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, EOFError, ValueError):
            host, port = await read_destination(reader, writer)
            try:
                address = await self.gate.address_for(host, port, self.trusted)
            except Drop as drop:
                self.refusal = drop
                writer.write(REFUSED)
                return
            site_reader, site_writer = await asyncio.open_connection(*address)
            writer.write(GRANTED)
            await asyncio.gather(self.carry(reader, site_writer), self.carry(site_reader, writer))

    async def carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter) -> None:
        try:
            while self.allowance > 0 and (chunk := await source.read(1 << 16)):
                self.allowance -= len(chunk)
                sink.write(chunk)
                await sink.drain()
        finally:
            sink.close()


async def read_destination(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> tuple[str, int]:
    """Answer the greeting, and return the host and port that are asked for (RFC 1928)."""
    await reader.readexactly((await reader.readexactly(2))[1])
    writer.write(NO_LOGIN)
    kind = (await reader.readexactly(4))[3]
    named = await reader.readexactly(ADDRESS_LENGTHS.get(kind) or (await reader.readexactly(1))[0])
    host = str(ip_address(named)) if kind in ADDRESS_LENGTHS else named.decode().lower()
    return host, int.from_bytes(await reader.readexactly(2))
