"""Where a crawl may connect ("Whom to trust" in docs/architecture.md)."""

import asyncio
import socket
from dataclasses import dataclass
from ipaddress import IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from scrapy.resolver import dnscache

from caes_spiders.crawling.drops import Drop
from caes_spiders.demo import is_sample
from caes_spiders.page.urls import site_of_host

DNS_PATIENCE = 15
# IPv6 addresses that stand for the IPv4 address in their last four bytes.
WRAPPERS = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))


@dataclass(frozen=True)
class Gate:
    allow_private: bool = False
    black_list: frozenset[str] = frozenset()
    demo_port: int | None = None

    async def address_for(self, host: str, port: int, trusted: str | None) -> tuple[str, int]:
        """Return the address to connect to, or raise `Drop`. `trusted` is the origin the operator gave."""
        if site_of_host(host) in self.black_list:
            raise Drop("black_list", host)
        if self.demo_port and is_sample(host):
            return "127.0.0.1", self.demo_port
        address = await resolve(host)
        if not (self.allow_private or origin(host, port) == trusted or is_public(address)):
            raise Drop("private_address", f"{host} is not public; see CAES_ALLOW_PRIVATE_HOSTS")
        return address, port


def origin(host: str, port: int | None) -> str:
    """Return a host with its port. The usual ports count as one, so that http may move on to https."""
    return host if port in (None, 80, 443) else f"{host}:{port}"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return origin(parts.hostname or "", parts.port)


async def resolve(host: str) -> str:
    """Return a host's address. The first answer stays in Scrapy's cache: what is checked is used."""
    if ":" in host:
        return host
    if host not in dnscache:
        lookup = asyncio.get_running_loop().getaddrinfo(host, None, family=socket.AF_INET)
        try:
            answers = await asyncio.wait_for(lookup, DNS_PATIENCE)
        except (OSError, UnicodeError) as error:
            raise Drop("dns", f"{host[:100]} has no address") from error
        dnscache.setdefault(host, answers[0][4][0])
    dnscache.move_to_end(host)
    return str(dnscache[host])


def is_public(text: str) -> bool:
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        wrapped = any(address in network for network in WRAPPERS)
        address = ip_address(address.packed[-4:]) if wrapped else address.sixtofour or address
    return address.is_global and not address.is_multicast
