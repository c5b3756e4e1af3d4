"""A program written against release 54646eb still works. These tests pass on that release too."""

import csv
import json
import sys
import tomllib
from dataclasses import asdict
from pathlib import Path

import httpx
import pytest
from typer.main import get_command

from caes_spiders import Profile, Result, extract, extract_site
from caes_spiders.cli import app
from tests.support import pages
from tests.support.commands import caes_json, crawl
from tests.support.loopback import as_json, free_port, wait_until
from tests.support.servers import running

PROMISED = tomllib.loads((Path(__file__).parent / "54646eb.toml").read_text())
URL = "https://shop.example/k2"


def missing(kind, given):
    return set(PROMISED[kind].split()) - set(given)


def headings(page, result):
    return [
        page.url,
        len(page.html) > 0,
        page.selector.css("h2::text").get(),
        result.page_type,
        bool(result.text),
    ]


def test_results_are_plain_values_with_every_field():
    result = extract(html=pages.product(), url=URL, query="kettle", extractors=PROMISED["extractors"].split())
    plain = json.loads(json.dumps(asdict(result)))
    assert (isinstance(result, Result), result.product["price"]) == (True, "39.90")
    assert list(plain)[:3] == ["url", "site", "title"]
    assert not missing("fields", plain) | missing("product", result.product)
    assert not missing("record", extract(pages.product_list(range(1, 7)).encode(), URL).records[0])
    assert not missing("review", extract(pages.review("Orla K2")).review)


def test_a_profile_takes_every_option(tmp_path):
    profile = Profile(
        noise="links",
        models=tmp_path,
        extractors={"headings": headings},
        ratings={"product": {"media": (0, 9)}},
        patterns=[(None, "Warranty", r"warranty of (\w+ years)")],
        topics={"kettles": ["kettle"]},
        template_labels={"no such template": {"page_type": "forum", "topic": "books"}},
        white_list=frozenset({"a.example"}),
        black_list=frozenset({"b.example"}),
        depth_threshold=3,
    )
    shop = [(pages.product(f"Orla Kettle K{n}"), f"https://shop.example/k{n}") for n in (2, 3, 4)]
    first = extract_site(pages=shop, query="kettle", extractors=None, profile=profile)[0]
    assert first.extras["headings"] == [URL, True, "Description", "product", True]
    assert ("Warranty", "two years") in [(one["name"], one["value"]) for one in first.attributes]
    assert ("media" in first.extractors, "kettles" in first.topics) == (False, True)
    assert set(first.template) >= {"id", "similarity", "majority"}


@pytest.mark.parametrize("name", PROMISED["commands"])
def test_a_command_keeps_its_options(name):
    command = get_command(app)
    for word in name.split():
        command = command.commands[word]
    options = {option for one in command.params for option in (*one.opts, *one.secondary_opts)}
    assert set(PROMISED["commands"][name].split()) <= options


def test_a_crawl_takes_every_argument_and_setting(serve, tmp_path):
    shop = serve({"/": pages.product_list([1, 2, 3, 4]), "/p/1": pages.product()})
    engine = serve({"/search": as_json({"results": [{"url": shop.url}]})})
    done = crawl(
        *("-O", tmp_path / "feed.csv", "-O", tmp_path / "feed.xml"),
        q="kettle",
        engine="searxng",
        site="127.0.0.1",
        lang="de",
        country="at",
        run="",
        max_results=1,
        render="never",
        follow="both",
        max_pages=9,
        urls="",
        extractors="product,records,headings",
        CAES_DATABASE_URL=f"sqlite:///{tmp_path}/own.db",
        CAES_RECORD=1,
        CAES_SEARXNG_URL=engine.url,
        **dict.fromkeys(("CAES_BRAVE_URL", "CAES_SERPER_URL"), engine.url),
        **dict.fromkeys(("CAES_BRAVE_KEY", "CAES_SERPER_KEY"), "unused"),
        CAES_BROWSER_PATH=sys.executable,
        CAES_RENDER_TIMEOUT=5,
        CAES_REDIS_URL="",
        CAES_LEASE=5,
        CAES_ALLOW_PRIVATE_HOSTS=1,
        CAES_TRUST_ARGUMENTS=0,
        CAES_EXTRACTORS='{"headings": "tests.released.test_interface.headings"}',
        CAES_NOISE="model",
        CAES_MIN_QUALITY=1,
        CAES_DEPTH_THRESHOLD=3,
    )
    assert (done.status, done.titles, (tmp_path / "own.db").exists()) == (
        0,
        ["Kettles", "Orla Kettle K2"],
        True,
    )
    assert not missing("fields", done.items[0]) | missing("crawled", done.items[0])
    assert done.items[0]["extras"]["headings"][1] is True
    with (tmp_path / "feed.csv").open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    columns = PROMISED["columns"].split()
    assert (header[: len(columns)], sorted(row[0] for row in rows)) == (columns, ["product", *["record"] * 4])
    assert "<price>39.90</price>" in (tmp_path / "feed.xml").read_text()


def test_every_route_answers(serve, monkeypatch):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    monkeypatch.setenv("CAES_TOKEN", "secret")
    shop, port = serve({"/k2": pages.product(brand="Orla")}), free_port()
    page, login = f"{shop.url}/k2", {"Authorization": "Bearer secret"}
    with (
        running([sys.executable, "-m", "caes_spiders", "serve", "--port", str(port)], port),
        httpx.Client(base_url=f"http://127.0.0.1:{port}/api", headers=login, timeout=120) as api,
    ):
        started = api.post("/crawls", json={"query": "kettle", "urls": [page], "extractors": ["product"]})
        assert (started.status_code, started.json()["id"]) == (202, 1)
        wait_until(lambda: api.get("/crawls/1").json()["status"] == "finished")
        assert api.get("/crawls", params={"limit": 1, "offset": 0}).json()["results"][0]["kept"] == 1
        assert api.get("/crawls/1/items").json()["results"][0]["product"]["price"] == "39.90"
        assert api.post("/crawls/1/cancel").status_code == 202
        filters = {"type": "product", "site": "127.0.0.1", "since": "2020-01-01", "until": "2999-01-01"}
        assert api.get("/search", params={"q": "kettle"} | filters).json()["results"][0]["url"] == page
        (product,) = api.get("/products", params={"q": "kettle", "brand": "Orla"}).json()["results"]
        assert set(product) >= {"name", "brand", "gtin", "mpn", "image", "specifications", "reviews"}
        assert set(product["offers"][0]) >= {"site", "name", "url", "price", "page_url", "page_id", "history"}
        assert (
            "rates" in api.post("/ratings", json={"url": page, "extractor": "product", "good": True}).json()
        )
        assert api.post("/labels", json={"page_id": 1, "topic": "books"}).json()["labels"] == {
            "topic": "books"
        }
        assert not missing("fields", api.post("/extract", json={"html": "<h1>A", "url": URL}).json())
    assert set(caes_json("runs")[0]) >= {"id", "query", "arguments", "status", "failure", "found", "ended_at"}
