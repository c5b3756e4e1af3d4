"""Fetching an offer's picture for a screen, so that the user's browser asks no shop for anything."""

import asyncio
import time
from contextlib import suppress
from typing import NamedTuple
from urllib.parse import urljoin, urlsplit
from urllib.request import getproxies

import urllib3
from w3lib.url import safe_url_string

from caes_spiders.crawling.black_list import BlackList
from caes_spiders.crawling.downloads.gate import Gate, Route, origin_of
from caes_spiders.crawling.drops import Drop
from caes_spiders.demo import is_sample
from caes_spiders.demo.drawings import draw
from caes_spiders.services.workspace import Workspace
from caes_spiders.settings import USER_AGENT
from caes_spiders.store.database import Database
from caes_spiders.store.offers import pictured_offer
from caes_spiders.text.urls import site_of

MAX_BYTES, MAX_REDIRECTS, TIMEOUT = 5 * 1024 * 1024, 3, 10
# SVG is left out, since it can hold scripts.
TYPES = ("image/jpeg", "image/png", "image/webp", "image/avif", "image/gif")


class Reply(NamedTuple):
    content: bytes = b""
    media_type: str = ""
    location: str | None = None


async def of_offer(caes: Workspace, page_id: int, url: str) -> Reply | None:
    """Return the picture at a URL. Only what a stored offer names is fetched, so this is no open proxy."""
    if not (offer := await asyncio.to_thread(caes.read, pictured_offer, page_id, url)):
        return None
    if is_sample(site_of(url)):
        return Reply(draw(offer.name).encode(), "image/svg+xml")
    # A page chooses this URL, so it may lead to no private host but the page's own.
    trusted = origin_of(offer.page_url) if caes.settings.allow_private_hosts else None
    return await fetch_picture(url, caes.database, trusted)


async def fetch_picture(url: str, database: Database, trusted: str | None) -> Reply | None:
    """Return a picture that is within the limits, and at a public host or the `trusted` origin."""
    gate = Gate(black_list=BlackList(database=database), scheme_proxies=getproxies())
    with suppress(Drop, OSError, ValueError, urllib3.exceptions.HTTPError):
        for _ in range(MAX_REDIRECTS + 1):
            parts = urlsplit(url := safe_url_string(url))
            if parts.scheme not in ("http", "https") or not parts.hostname:
                break
            route = await gate.route_to(parts.scheme, parts.hostname, parts.port, trusted)
            reply = await asyncio.to_thread(ask, url, route)
            if not reply.location:
                return reply if reply.content else None
            url = urljoin(url, reply.location)
    return None


def ask(url: str, route: Route) -> Reply:
    """Ask once, at the address that the gate has checked and not at whatever the name gives next."""
    parts = urllib3.util.parse_url(url)._replace(auth=None, fragment=None)
    headers = {"Host": parts.netloc or "", "User-Agent": USER_AGENT, "Accept": ", ".join(TYPES)}
    if route.proxy:
        login = urllib3.make_headers(proxy_basic_auth=urllib3.util.parse_url(route.proxy).auth)
        pool: urllib3.PoolManager = urllib3.ProxyManager(route.proxy, proxy_headers=login)
    else:
        pool = urllib3.PoolManager(server_hostname=parts.host)
        address = min(route.addresses, key=lambda address: ":" in address)
        parts = parts._replace(host=f"[{address}]" if ":" in address else address)
    options = {"redirect": False, "retries": False, "preload_content": False, "timeout": TIMEOUT}
    with pool, pool.request("GET", parts.url, None, None, headers, **options) as response:
        media_type = response.headers.get("Content-Type", "").partition(";")[0].strip().lower()
        if response.status != 200 or media_type not in TYPES:
            return Reply(location=response.get_redirect_location() or None)
        return Reply(whole_body(response), media_type)


def whole_body(response: urllib3.BaseHTTPResponse) -> bytes:
    """Return nothing where the body is too large or comes too slowly."""
    content, deadline = bytearray(), time.monotonic() + TIMEOUT
    while part := response.read1(MAX_BYTES, decode_content=False):
        content += part
        if len(content) > MAX_BYTES or time.monotonic() > deadline:
            return b""
    return bytes(content)
