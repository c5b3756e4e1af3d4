"""One crawl of good and hostile pages: each ends as an item or a counted drop."""

import csv
import gzip
import json
import socket
import ssl
import struct
import time

import trustme
from lxml import etree

from tests.support import pages
from tests.support.commands import caes_json, crawl
from tests.support.loopback import free_port, redirect

SLOVAK = "Žltý kôň a ľadový čaj"


def endless(handler):
    handler.answer(200, {"Content-Length": None}, "<html>")
    while True:
        handler.wfile.write(b"<p>more</p>" * 10_000)


def trickling(handler):
    handler.answer(200, {"Content-Length": None}, "<html>")
    while True:
        handler.wfile.write(b" ")
        time.sleep(0.2)


def reset(handler):
    handler.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    handler.connection.close()


def good_pages():
    return {
        "Plain": pages.article("Plain"),
        "Wrong type": (200, {"Content-Type": "application/octet-stream"}, pages.article("Wrong type")),
        "Broken": pages.article("Broken").replace("</p>", "<b><div").replace("</body></html>", ""),
        "Zipped": (200, {"Content-Encoding": "gzip"}, gzip.compress(pages.article("Zipped").encode())),
        SLOVAK: (
            200,
            {"Content-Type": "text/html; charset=windows-1250"},
            pages.article(SLOVAK).encode("cp1250"),
        ),
        "No such charset": (
            200,
            {"Content-Type": "text/html; charset=klingon"},
            pages.article("No such charset"),
        ),
        "Bad bytes": pages.article("Bad bytes", "Here @ stands.")
        .encode()
        .replace(b"@", b"\0\xff\xed\xa0\x80\x0b&#0;&#xD800;"),
        "Surrogate": pages.product(
            "Surrogate", brand="Or\ud800\0la", specs={"1 <odd> name": "5", "Weight": "2 kg"}
        ),
        "=1+1": pages.product("=1+1"),
        "Huge attribute": pages.article("Huge attribute").replace(
            "<main", f'<main class="{"a " * 1_000_000}"'
        ),
        "Huge markup": pages.product("Huge markup", isRelatedTo=[{"@type": "Thing", "name": "x"}] * 50_000),
    }


def bad_pages(private):
    return {
        "/endless": (endless, "too_large"),
        "/trickling": (trickling, "timeout"),
        "/bomb": ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(60_000_000))), "too_large"),
        "/bad-zip": ((200, {"Content-Encoding": "gzip"}, "not gzip"), "bad_response"),
        "/reset": (reset, "connection"),
        "/short": ((200, {"Content-Length": 99_999}, pages.article()), "connection"),
        "/loop": (redirect("/loop"), "redirect_loop"),
        "/to-private": (redirect(private.url), "private_address"),
        "/to-file": (redirect("file:///nowhere/page.html"), "bad_url"),
        "/to-nonsense": (redirect("http://[broken"), "bad_response"),
        "/429": ((429, {"Retry-After": 0}, ""), "rate_limited"),
        "/503": ((503, {}, ""), "http_error"),
        "/gone": ((410, {}, ""), "not_found"),
        "/deep": ("<html><body>" + "<div>" * 100_000 + "text", "too_large"),
        "/wide": ("<html><body>" + "<i>a</i>" * 1_000_000, "too_large"),
        "/binary": (bytes(range(256)) * 50, "not_html"),
        "/pdf": ((200, {"Content-Type": "application/pdf"}, "%PDF-1.4 <html>"), "damaged"),
        "/empty": ("", "empty"),
        "/challenge": ("<title>Just a moment...</title><p>Checking your browser</p>", "blocked"),
        "/soft": (pages.framed("Page not found", "<h1>Page not found</h1>"), "soft_404"),
        "/script": (pages.drawn_by_script("<h1>Late</h1>"), "needs_javascript"),
    }


def test_good_pages_reach_every_feed_and_database_and_the_rest_are_counted(serve, either_database, tmp_path):
    private, context = (
        serve({"/": pages.article()}, host="127.0.0.2"),
        ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER),
    )
    trustme.CA().issue_cert("127.0.0.1").configure_cert(context)
    good, bad = good_pages(), bad_pages(private)
    site = serve(
        {f"/{n}": page for n, page in enumerate(good.values())} | {path: a for path, (a, _) in bad.items()}
    )
    # A label this long is refused without asking any name server.
    others = {
        serve(tls=context).url: "tls",
        f"http://127.0.0.1:{free_port()}": "connection",
        f"http://{'a' * 70}.invalid": "dns",
    }
    feeds = [option for ending in ("json", "csv", "xml") for option in ("-O", tmp_path / f"feed.{ending}")]
    done = crawl(
        *feeds, urls=",".join([site.urls(), *others]), render="never", DOWNLOAD_TIMEOUT=8, RETRY_TIMES=1
    )

    assert done.drops == {site.url + path: reason for path, (_, reason) in bad.items()} | others
    assert "twisted.python.failure" not in "".join(
        line for line in done.log.splitlines() if "Dropped '" in line
    )
    assert (done.status, done.titles, private.hits) == (0, sorted(good), [])
    assert sorted(item["title"] for item in json.loads((tmp_path / "feed.json").read_bytes())) == sorted(good)
    assert sorted(etree.parse(tmp_path / "feed.xml").xpath("/items/item/title/text()")) == sorted(good)
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == good.keys() - {"=1+1"} | {"'=1+1"}
    (run,) = caes_json("runs")
    assert (run["found"], run["kept"]) == (len(good) + len(done.drops), len(good))
    assert sum(run["dropped"].values()) == len(done.drops)
