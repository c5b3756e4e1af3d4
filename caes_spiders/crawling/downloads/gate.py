"""Where a crawl may connect, and by which way ("Serving other people" in docs/operate.md)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from ipaddress import IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from caes_spiders.crawling.black_list import BlackList
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.dns import look_up
from caes_spiders.crawling.drops import Drop

# IPv6 addresses that stand for the IPv4 address in their last four bytes.
WRAPPERS = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"), ip_network("::/96"))


class Route(NamedTuple):
    addresses: list[str]
    proxy: str | None = None


@dataclass(frozen=True)
class Gate:
    allow_private: bool = False
    black_list: BlackList = field(default_factory=BlackList)
    domain_proxies: Mapping[str, str] = field(default_factory=dict)
    scheme_proxies: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Those of `http_proxy` and `https_proxy`."""
    own_proxy: str | None = field(default=None, repr=False)
    """The crawl's `proxy`, which takes their place."""
    trusts_proxy: bool = True

    async def route_to(self, scheme: str, host: str, port: int | None, trusted: str | None) -> Route:
        """Return the way to a host, or raise `Drop`. `trusted` is the origin that the operator gave."""
        if await self.black_list.has(host):
            raise Drop("black_list", host)
        for domain, serving in self.domain_proxies.items():
            if host.endswith(f".{domain}"):
                return Route([], serving)
        proxy = self.scheme_proxies.get(scheme)
        if proxy and proxy_bypass(host):
            proxy = None
        if self.own_proxy:
            proxy = await self.checked_proxy(self.own_proxy)
        try:
            addresses = await look_up(host)
        except Drop:
            if proxy:  # It may know names that this machine does not.
                return Route([], proxy)
            raise
        if not (self.allow_private or origin(host, port) == trusted or all(map(is_public, addresses))):
            raise Drop("private_address", f"{host} is not public; see CAES_ALLOW_PRIVATE_HOSTS")
        return Route(addresses, proxy)

    async def checked_proxy(self, proxy: str) -> str:
        host = urlsplit(proxy).hostname or ""
        if not (self.allow_private or self.trusts_proxy or all(map(is_public, await look_up(host)))):
            raise Drop("private_address", f"the proxy {host} is not public", is_site_wide=True)
        return proxy


def gate_of(crawl: Crawl) -> Gate:
    proxies = getproxies() if crawl.crawler.settings.getbool("HTTPPROXY_ENABLED") else {}
    black_list = BlackList(crawl.profile.black_list, crawl.database)
    given = crawl.configuration
    own = crawl.plan.options.proxy
    return Gate(given.allow_private_hosts, black_list, crawl.proxies, proxies, own, given.trust_arguments)


def origin(host: str, port: int | None) -> str:
    """Return a host with its port. The usual ports count as one, so that http may move on to https."""
    return host if port in (None, 80, 443) else f"{host}:{port}"


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return origin(parts.hostname or "", parts.port)


def is_public(text: str) -> bool:
    try:
        address = ip_address(text)
    except ValueError:
        return False
    if isinstance(address, IPv6Address):
        wrapped = any(address in network for network in WRAPPERS)
        address = ip_address(address.packed[-4:]) if wrapped else address.sixtofour or address
    return address.is_global and not address.is_multicast
