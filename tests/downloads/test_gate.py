import asyncio

import pytest

from caes_spiders.crawling.drops import Drop
from caes_spiders.downloads.gate import Gate, is_public, origin_of


@pytest.mark.parametrize("address", ["127.0.0.1", "10.1.2.3", "192.168.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "nonsense"])  # fmt: skip
def test_private_addresses_are_told_in_any_form(address):
    assert not is_public(address)


def test_the_operator_s_trust_covers_one_host_and_port():
    trusted = origin_of("http://127.0.0.1:8080/shop")
    assert asyncio.run(Gate().route_to("http", "127.0.0.1", 8080, trusted)) == (["127.0.0.1"], None)
    with pytest.raises(Drop, match="private_address"):
        asyncio.run(Gate().route_to("http", "127.0.0.1", 8081, trusted))
    assert origin_of("http://shop.example/") == origin_of("https://shop.example:443/")
