"""Looking a host up once, so that the addresses which were checked are the ones that are connected to."""

import asyncio
import socket
from collections import OrderedDict
from collections.abc import Sequence
from contextlib import suppress
from ipaddress import ip_address
from typing import Any

from twisted.internet.address import IPv4Address, IPv6Address
from twisted.internet.interfaces import IHostnameResolver
from zope.interface import implementer

from caes_spiders.crawling.drops import Drop

DNS_TIMEOUT, MAX_HOSTS = 15, 10_000

# By host, the first answer. There is one reactor in a process, and so one table.
answers: OrderedDict[str, list[str]] = OrderedDict()
# The questions that have no answer yet. Requests that come together share one.
asking: dict[tuple[asyncio.AbstractEventLoop, str], asyncio.Task[None]] = {}


async def look_up(host: str) -> list[str]:
    """Return a host's IPv4 and IPv6 addresses, which are the same each time."""
    with suppress(ValueError):
        answers[host] = [str(ip_address(host))]
    if host not in answers:
        key = (asyncio.get_running_loop(), host)
        if key not in asking:
            asking[key] = asyncio.create_task(ask_name_server(host))
            asking[key].add_done_callback(lambda _: asking.pop(key))
        await asyncio.shield(asking[key])
    if host not in answers:
        raise Drop("dns", f"{host[:100]} has no address")
    answers.move_to_end(host)
    if len(answers) > MAX_HOSTS:
        answers.popitem(last=False)
    return answers[host]


async def ask_name_server(host: str) -> None:
    lookup = asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    with suppress(OSError, UnicodeError):
        found = await asyncio.wait_for(lookup, DNS_TIMEOUT)
        answers.setdefault(host, list(dict.fromkeys(str(entry[4][0]) for entry in found)))


@implementer(IHostnameResolver)
class CheckedResolver:
    """Gives Twisted the answers that were checked, and asks the former resolver about any other name."""

    def __init__(self, former: Any) -> None:
        self.former = former

    def resolveHostName(  # noqa: N802
        self,
        resolutionReceiver: Any,  # noqa: N803
        hostName: str,  # noqa: N803
        portNumber: int = 0,  # noqa: N803
        addressTypes: Sequence[type] | None = None,  # noqa: N803
        transportSemantics: str = "TCP",  # noqa: N803
    ) -> Any:
        if not (addresses := answers.get(hostName.lower())):
            return self.former.resolveHostName(
                resolutionReceiver, hostName, portNumber, addressTypes, transportSemantics
            )
        resolutionReceiver.resolutionBegan(None)
        for address in addresses:
            kind = IPv6Address if ":" in address else IPv4Address
            resolutionReceiver.addressResolved(kind("TCP", address, portNumber))
        resolutionReceiver.resolutionComplete()
        return None


def connect_as_checked() -> None:
    """Have Twisted use `answers`. Scrapy may install its own resolver after a crawl has been set up."""
    from twisted.internet import reactor

    pluggable: Any = reactor
    if not isinstance(pluggable.nameResolver, CheckedResolver):
        pluggable.installNameResolver(CheckedResolver(pluggable.nameResolver))
