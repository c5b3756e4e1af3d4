"""What the forms make of what is typed and uploaded."""

import gzip
import sys
import threading
from unittest.mock import Mock

import lxml.html
import pytest

from caes_spiders.store.runs import end_run, start_run, store_drops
from tests.cli.test_archives import record
from tests.support import pages
from tests.support.loopback import wait_until
from tests.support.shops import product
from tests.support.stored import store_results

KITCHEN = "https://shop.example/c/kitchen"


@pytest.fixture
def runner(client):
    """Take the place of the crawler, which then seems to run until the test ends."""
    ended = threading.Event()
    runner = Mock(wait=lambda: ended.wait(60), log=lambda: "")
    client.app.state.caes.crawls.runner_for = lambda *_: runner
    yield runner
    ended.set()
    wait_until(lambda: not client.app.state.caes.crawls.runners)


def alert(answer):
    return lxml.html.fromstring(answer.text).get_element_by_id("error").text_content()


@pytest.mark.parametrize(
    ("typed", "arguments"),
    [
        ({"q": "shop.example/c/kitchen", "max_results": 5}, {"urls": [KITCHEN], "max_pages": 5}),
        ({"q": f"{KITCHEN}, www.b.example"}, {"urls": [KITCHEN, "https://www.b.example"]}),
        (
            {"q": "fernhill.sample.test", "follow": "site"},
            {"urls": ["http://fernhill.sample.test"], "follow": ["site"]},
        ),
        (
            {"q": "shop.example/de/", "follow": "auto"},
            {"urls": ["https://shop.example/de/"], "follow": ["site"], "only": ["product"]},
        ),
        (
            {"q": "https://shop.example", "follow": "auto", "only": ""},
            {"urls": ["https://shop.example"], "follow": ["site"]},
        ),
        (
            {"q": KITCHEN, "follow": "auto", "only": "auto"},
            {"urls": [KITCHEN], "follow": ["next", "records"]},
        ),
        ({"q": "kettle", "follow": "auto"}, {"q": "kettle", "engine": "demo"}),
        (
            {"q": "node.js book", "max_results": 5},
            {"q": "node.js book", "engine": "demo", "max_results": 5},
        ),
        (
            {"q": "kettle", "follow": "both", "max_results": 90, "field": "delivery time"},
            {
                "q": "kettle",
                "engine": "demo",
                "follow": ["next", "records"],
                "field": ["delivery time"],
                "max_pages": 90,
            },
        ),
    ],
)
def test_the_form_tells_addresses_from_keywords_and_limits_both(client, runner, typed, arguments):
    assert client.post("/runs", data={"engine": "demo"} | typed).url.path == "/runs/1"
    runner.start.assert_called_once_with(arguments)


def test_a_form_that_is_sent_twice_starts_one_crawl(client, runner):
    form = dict(lxml.html.fromstring(client.get("/crawl?q=kettle").text).forms[0].form_values())
    assert [client.post("/runs", data=one).url.path for one in (form, form, form | {"q": "pan"})] == [
        "/runs/1",
        "/runs/1",
        "/runs/2",
    ]


def test_an_uploaded_table_of_addresses_is_crawled(client, runner):
    rows = "".join(f"Kettle {n};{KITCHEN}/{n}\r\n" for n in range(3000))
    client.post("/runs", files={"file": ("my list.csv", f"Name;Link\r\n{rows}".encode("utf-16"))})
    assert runner.start.call_args.args[0]["urls"] == [f"{KITCHEN}/{n}" for n in range(3000)]


@pytest.mark.parametrize(
    ("typed", "file", "message"),
    [
        ({}, None, "Type keywords or a URL, or choose a file of URLs."),
        ({"q": "a" * 600}, None, "“Keywords or a URL” has at most 500 characters; this has 600."),
        (
            {"q": "a", "engine": "site"},
            None,
            "The site engine needs “Search only this site”, such as shop.example.",
        ),
        ({"q": "a", "max_results": "0"}, None, "“Pages at most” is a whole number from 1 up, not '0'."),
        ({}, f"{KITCHEN}\nkettle", "Line 2 of list.txt holds no http(s) URL: 'kettle'."),
    ],
)
def test_an_error_speaks_of_the_form_and_keeps_what_was_typed(client, runner, typed, file, message):
    answer = client.post("/runs", data=typed | {"field": "lid"}, files=file and {"file": ("list.txt", file)})
    assert (answer.status_code, alert(answer), 'value="lid"' in answer.text) == (422, message, True)


def test_a_finished_crawl_frees_its_place_at_once_and_numbers_do_not_skip(client, runner):
    def start():
        return client.post("/api/crawls", json={"q": "a", "engine": "demo", "extractors": "product,records"})

    assert [start().json().get("id") for _ in range(4)] == [1, 2, 3, None]
    assert "which is the limit" in alert(client.post("/runs", data={"q": "a", "engine": "demo"}))
    with client.database.write() as connection:
        end_run(connection, 2, "finished")
    assert start().json()["id"] == 4


def test_cancelling_shows_at_once_and_asks_only_once(client, runner):
    client.post("/runs", data={"q": "kettle", "engine": "demo"})
    assert ["Cancelling…" in client.post("/runs/1/cancel").text for _ in range(2)] == [True, True]
    runner.stop.assert_called_once()


@pytest.mark.parametrize(
    "typed",
    [
        {"q": KITCHEN, "follow": "both", "only": "product", "field": "lid, spout"},
        {"q": KITCHEN, "follow": "site"},
        {"q": KITCHEN, "follow": "site", "max_results": 200},
        {"q": "phone", "engine": "demo", "follow": "records", "max_results": 5},
        {"q": "phone", "engine": "demo", "max_results": 5},
    ],
)
def test_a_run_can_be_repeated_from_its_screen(client, runner, typed):
    client.post("/runs", data=typed)
    fields = dict(lxml.html.fromstring(client.get("/?again=1").text).forms[0].form_values())
    client.post("/runs", data=fields)
    first, again = (client.get(f"/api/crawls/{number}").json()["arguments"] for number in (1, 2))
    assert first == again


def test_a_run_that_stopped_at_its_limit_is_offered_again_without_it(client):
    arguments = {"urls": [KITCHEN], "follow": ["site"], "max_pages": 5}
    run = store_results(client.database, [], incomplete=["It stopped."], **arguments)
    screen = lxml.html.fromstring(client.get(f"/runs/{run}").text)
    links = (screen.xpath(f"//a[.='{text}']/@href")[0] for text in ("Run again", "Run it again"))
    forms = (lxml.html.fromstring(client.get(link).text).forms[0] for link in links)
    assert [form.fields["max_results"] or "" for form in forms] == ["5", ""]


def test_uploaded_pages_are_extracted_and_not_stored(client):
    kettle = pages.product(specs={"Delivery time": "2 days", "Lid": "hinged"}).encode()
    files = [("file", ("k.html", kettle)), ("file", ("k.html.gz", gzip.compress(kettle)))]
    shown = client.post(
        "/extract", data={"field": "delivery time"}, files=[*files, ("file", ("bad.gz", b"x"))]
    )
    page = lxml.html.fromstring(shown.text)
    assert page.xpath("//dt[.='delivery time']/following-sibling::dd[1]/text()") == ["2 days"] * 2
    assert "Cannot read bad.gz" in page.text_content()
    (result,) = client.post(f"/api/extract/file?url={KITCHEN}", content=kettle).json()["results"]
    assert (result["file"], result["url"], result["product"]["price"]) == ("page.html", KITCHEN, "39.90")
    assert client.get("/api/search?q=kettle").json()["results"] == []
    assert alert(client.post("/extract")) == "Type a URL, or choose a file."


def test_a_site_is_mapped_but_no_file_and_no_private_host(client, serve):
    found = client.post("/api/map", json={"url": "http://fernhill.sample.test", "only": "product"}).json()
    assert (len(found["urls"]), found["incomplete"]) == (24, [])
    shop = serve({"/": pages.product()})
    refusals = [client.post("/api/map", json={"url": url}) for url in (__file__, shop.url)]
    assert [one.json()["detail"][0]["loc"] for one in refusals] == [["body", "url"]] * 2
    assert shop.hits == []


def test_an_archive_and_a_page_with_no_ending_are_uploaded_together(client):
    records = [record(f"https://a.example/{n}", pages.product(f"Kettle K{n}").encode()) for n in (1, 2)]
    archive = b"".join(map(gzip.compress, records))[:-100]
    files = [("file", ("my crawl.warc.gz", archive)), ("file", ("Toaster", pages.product("Toaster T4")))]
    shown = client.post("/extract", files=files).text
    assert [name in shown for name in ("Kettle K1", "Kettle K2", "Toaster T4")] == [True, False, True]
    assert "my_crawl.warc.gz: it is cut short" in shown


def test_a_site_with_no_products_is_offered_again_for_pages_of_any_kind(client):
    with client.database.write() as connection:
        run = start_run(
            connection, None, "docs", {"urls": [KITCHEN], "follow": ["site"], "only": ["product"]}
        )
        store_drops(connection, run, [(KITCHEN, "unwanted", "a page of type documentation")])
        end_run(connection, run, "finished")
    (again,) = lxml.html.fromstring(client.get("/runs/1").text).xpath("//a[contains(., 'any kind')]/@href")
    fields = lxml.html.fromstring(client.get(again).text).forms[0].fields
    assert (fields["q"], fields["follow"], fields["only"]) == (KITCHEN, "site", "")


@pytest.mark.parametrize("path", ["/runs/1", "/extract", "/sources"])
def test_parquet_is_offered_only_where_it_is_installed(client, monkeypatch, path):
    pytest.importorskip("pyarrow")
    store_results(client.database, [product("/k")])
    assert "parquet" in client.get(path).text
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "parquet" not in client.get(path).text.lower()


def test_a_wrong_file_and_a_wrong_url_get_plain_words(client):
    refused = client.post("/sources/import", data={"kind": "pages"}, files={"file": ("a.json", b"a,b")})
    assert "a.json, page 1: it is not JSON. It should be a file that CaES has exported." in refused.text
    assert "There is no screen at this URL." in client.get("/nothing").text
