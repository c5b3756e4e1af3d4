"""The corpus as a web on loopback, each site on an address of its own. Linux only."""

import asyncio
import resource
import threading
from collections.abc import Sequence

from caes_spiders.training.corpus import Example

PORT = 8917
HEAD = b"HTTP/1.1 %s\r\nContent-Type: text/html; charset=utf-8\r\nContent-Length: %d\r\nConnection: close\r\n"
DRAWN = b"""<div id="app"></div><script>
app.innerHTML = "<h1>Kettle</h1>" +
    `<p>This is ${location.pathname}, drawn by a script.</p>`.repeat(200)</script>"""


def replay(examples: Sequence[Example]) -> list[str]:
    """Serve the pages until the process ends, and return their addresses. Any query gives the same page."""
    sites = dict.fromkeys(example.labels["site"] for example in examples)
    hosts = {site: f"127.2.{number // 250}.{number % 250 + 1}" for number, site in enumerate(sites)}

    def answer(name: bytes) -> bytes:
        if name.isdigit():
            body = examples[int(name)].path.read_bytes()
            return HEAD % (b"200 OK", len(body)) + b"Content-Encoding: gzip\r\n\r\n" + body
        status, body = (b"200 OK", DRAWN) if name.startswith(b"drawn") else (b"404 Not Found", b"")
        return HEAD % (status, len(body)) + b"\r\n" + body

    async def handle(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        if (line := await reader.read(65536)).startswith(b"GET"):
            writer.write(answer(line.split()[1][1:].partition(b"?")[0]))
        writer.close()

    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    loop = asyncio.new_event_loop()
    loop.run_until_complete(asyncio.start_server(handle, list(hosts.values()), PORT))
    threading.Thread(target=loop.run_forever, daemon=True).start()
    return [f"http://{hosts[example.labels['site']]}:{PORT}/{n}" for n, example in enumerate(examples)]
