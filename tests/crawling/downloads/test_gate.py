import asyncio
import select
import socket

import pytest

from caes_spiders.crawling.downloads.gate import Gate, is_public, origin_of
from caes_spiders.crawling.drops import Drop
from tests.support import pages
from tests.support.commands import crawl
from tests.support.loopback import Site, redirect


@pytest.mark.parametrize("address", ["127.0.0.1", "10.1.2.3", "192.168.0.1", "100.64.0.1", "0.0.0.0", "224.0.0.1", "::1", "fe80::1", "::ffff:127.0.0.1", "64:ff9b::7f00:1", "2002:7f00:1::", "nonsense"])  # fmt: skip
def test_private_addresses_are_told_in_any_form(address):
    assert not is_public(address)


def test_the_operator_s_trust_covers_one_host_and_port():
    trusted = origin_of("http://127.0.0.1:8080/shop")
    assert asyncio.run(Gate().route_to("http", "127.0.0.1", 8080, trusted)) == (["127.0.0.1"], None)
    with pytest.raises(Drop, match="private_address"):
        asyncio.run(Gate().route_to("http", "127.0.0.1", 8081, trusted))
    assert origin_of("http://shop.example/") == origin_of("https://shop.example:443/")


# Stands in for a name server, in the crawler's process. Every answer is one of this test's own servers.
NAME_SERVER = """
import socket
real, asked = socket.getaddrinfo, []
def getaddrinfo(host, *rest, **options):
    name = (host.decode() if isinstance(host, bytes) else host or "").lower()
    if name == "rebinding.test":
        asked.append(name)
        host = "127.0.0.2" if len(asked) == 1 else "127.0.0.3"
    elif not name.startswith(("127.", "::1")):
        host = {"six.test": "::1", "inside.test": "127.0.0.3"}.get(name)
        if not host:
            raise socket.gaierror(socket.EAI_NONAME, "no such name")
    return real(host, *rest, **options)
socket.getaddrinfo = getaddrinfo
"""


@pytest.fixture
def name_server(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(NAME_SERVER)
    return {"PYTHONPATH": str(tmp_path)}


def test_a_crawl_connects_to_the_address_that_it_checked_whatever_the_name_answers_later(serve, name_server):
    checked = serve({f"/{n}": pages.article(f"Page {n}") for n in range(3)}, host="127.0.0.2")
    port = checked.server_port
    checked.routes["/away"] = redirect(f"http://inside.test:{port}/")
    urls = [f"http://Rebinding.test:{port}{path}" for path in checked.routes]
    with socket.create_server(("127.0.0.3", port)) as other:
        done = crawl(urls=",".join(urls), env=name_server, DNSCACHE_ENABLED=0, DOWNLOAD_TIMEOUT=5)
        assert select.select([other], [], [], 0)[0] == []
    assert (len(done.items), done.drops) == (3, {urls[3]: "private_address"})


def test_a_host_with_only_ipv6_is_reached(serve, name_server):
    class SixSite(Site):
        address_family = socket.AF_INET6

    try:
        site = SixSite({"/": pages.article("Six"), "/literal": pages.article("Literal")}, host="::1")
    except OSError:
        pytest.xfail("this machine has no IPv6 loopback")
    with site:
        urls = f"http://six.test:{site.server_port}/,http://[::1]:{site.server_port}/literal"
        assert crawl(urls=urls, env=name_server).titles == ["Literal", "Six"]
        site.shutdown()


@pytest.mark.usefixtures("chromium")
def test_the_browser_has_the_plain_fetch_s_proxy_language_and_cookies(serve, name_server, tmp_path):
    script = '<div id="app"></div><script>fetch("/data").then(r => r.text()).then(t => app.innerHTML = `<h1>In ${navigator.language}</h1>` + t)</script>'
    proxy = serve({"/": (200, {"Set-Cookie": "visit=1"}, script), "/data": f"<p>{pages.PARAGRAPHS[0]}</p>"})
    (cookies := tmp_path / "cookies.txt").write_text("shop.test\tFALSE\t/\tFALSE\t0\tstore\tvienna\n")
    environment = name_server | {"http_proxy": proxy.url.replace("//", "//ann:pass@"), "no_proxy": ""}
    # Only the proxy knows the name. Playwright runs on the loop in a thread, as it does on Windows.
    done = crawl(
        urls="http://shop.test/", lang="de", cookies=cookies, env=environment, _PLAYWRIGHT_THREADED_LOOP=1
    )
    assert (done.titles, proxy.paths) == (["In de"], ["/", "/", "/data"])
    plain, *drawn = (hit.headers for hit in proxy.hits if hit.path != "/robots.txt")
    for name in ("accept-language", "proxy-authorization", "user-agent", "host"):
        assert [headers[name] for headers in drawn] == [plain[name]] * 2
    assert plain["cookie"] == "store=vienna"
    assert [sorted(headers["cookie"].split("; ")) for headers in drawn] == [["store=vienna", "visit=1"]] * 2
