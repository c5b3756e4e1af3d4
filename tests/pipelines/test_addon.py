"""CaES inside a Scrapy project that knows nothing else of it."""

import csv
import json
import subprocess
import sys

from scrapy.http import HtmlResponse, Response

from caes_spiders import extract
from tests.support import pages
from tests.support.commands import caes_json, read_feed

FEEDS = {
    "all.jsonl": {"format": "jsonl", "overwrite": True},
    "pages.csv": {"format": "caes_csv", "overwrite": True},
}
SPIDER = """
import scrapy
from caes_spiders import page_item


class Stamp:
    def process_item(self, item):
        if isinstance(item, dict):
            item["stamped"] = True
        else:
            item.extras["seen as"] = item.page_type
        return item


class Kettles(scrapy.Spider):
    name = "kettles"
    custom_settings = {"ADDONS": {"caes_spiders.Addon": 0}, "ITEM_PIPELINES": {Stamp: 300}, "USER_AGENT": "mine"}

    async def start(self):
        for n in range(1, 5):
            yield scrapy.Request(f"{self.shop}/{n}")

    def parse(self, response):
        yield {"length": len(response.body) > 0}
        item = page_item(response)
        item.extras["shelf"] = "A"
        yield item
"""


def crawl(shop, folder):
    (folder / "kettles.py").write_text(SPIDER)
    command = [sys.executable, "-m", "scrapy", "runspider", "kettles.py", "-a", f"shop={shop.url}"]
    done = subprocess.run(
        [*command, "-s", f"FEEDS={json.dumps(FEEDS)}"], cwd=folder, capture_output=True, text=True
    )
    assert (done.returncode, "Traceback" in done.stderr) == (0, False), done.stderr


def test_a_user_s_spider_gets_pages_analysed_stored_and_exported_beside_its_own_items(serve, tmp_path):
    shop = serve({f"/{n}": pages.product(f"Kettle K{n}", f"{n}9.90") for n in range(1, 5)})
    for price in ("29.90", "24.90"):
        shop.routes["/2"] = pages.product("Kettle K2", price)
        crawl(shop, tmp_path)
    feed = read_feed(tmp_path / "all.jsonl")
    analysed = sorted((item for item in feed if "url" in item), key=lambda item: item["url"])
    assert [item for item in feed if "url" not in item] == [{"length": True, "stamped": True}] * 4
    assert [item["product"]["price"] for item in analysed] == ["19.90", "24.90", "39.90", "49.90"]
    assert all(
        item["template"] and item["extras"] == {"shelf": "A", "seen as": "product"} for item in analysed
    )
    with (tmp_path / "pages.csv").open(encoding="utf-8-sig", newline="") as file:
        assert sorted(row["price"] for row in csv.DictReader(file)) == ["19.90", "24.90", "39.90", "49.90"]
    assert {(hit.headers["user-agent"], hit.path == "/robots.txt") for hit in shop.hits} == {("mine", False)}
    assert [(one["query"], one["old"], one["new"]) for one in caes_json("changes")] == [
        ("kettles", "29.90", "24.90")
    ]


def test_a_bot_challenge_reaches_the_user_s_feed_but_does_not_replace_the_stored_page(serve, tmp_path):
    shop = serve({f"/{n}": pages.product(f"Kettle K{n}", f"{n}9.90") for n in range(1, 5)})
    crawl(shop, tmp_path)
    shop.routes["/2"] = "<title>Just a moment...</title><p>Checking your browser before you go on.</p>"
    crawl(shop, tmp_path)
    assert [item["problem"] for item in read_feed(tmp_path / "all.jsonl") if item.get("problem")] == [
        "blocked"
    ]
    assert caes_json("show", f"{shop.url}/2")["product"]["price"] == "29.90"
    assert caes_json("changes") == []


def test_extract_takes_a_response_with_its_address_and_its_encoding():
    url, html = "https://shop.example/a", pages.product("Žltá kanvica").replace('<meta charset="utf-8">', "")
    headers = {"Content-Type": "text/html; charset=windows-1250"}
    assert extract(HtmlResponse(url, headers=headers, body=html.encode("cp1250"))) == extract(html, url)
    assert extract(Response(url, body=b"<h1>Kettle</h1>"), "https://b.example/").site == "b.example"
