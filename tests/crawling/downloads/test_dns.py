import asyncio
import socket
from collections import OrderedDict

import pytest

from caes_spiders.crawling.downloads import dns
from caes_spiders.crawling.drops import Drop


@pytest.fixture
def asked(monkeypatch):
    """Stand in for a name server that gives another address each time, and list what it was asked."""
    names = []

    def getaddrinfo(host, *_):
        names.append(host)
        if host == "missing.test":
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
        return [(socket.AF_INET, socket.SOCK_STREAM, 0, "", (f"127.0.0.{len(names) + 1}", 0))]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    monkeypatch.setattr(dns, "answers", OrderedDict())
    return names


async def together(host):
    return await asyncio.gather(*(dns.look_up(host) for _ in range(4)), return_exceptions=True)


def test_requests_that_come_together_ask_once(asked):
    assert asyncio.run(together("shop.test")) == [["127.0.0.2"]] * 4
    assert asked == ["shop.test"]


def test_a_name_with_no_address_drops_each_request_and_is_asked_again_later(asked):
    async def twice():
        return await together("missing.test") + await together("missing.test")

    assert [type(result) for result in asyncio.run(twice())] == [Drop] * 8
    assert asked == ["missing.test"] * 2


@pytest.mark.usefixtures("asked")
def test_a_request_that_is_cancelled_leaves_the_answer_to_the_others():
    async def cancel_first():
        first, second = (asyncio.create_task(dns.look_up("shop.test")) for _ in range(2))
        await asyncio.sleep(0)
        first.cancel()
        return await second

    assert asyncio.run(cancel_first()) == ["127.0.0.2"]
