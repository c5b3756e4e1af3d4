import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import lxml.html
import pytest
from fastapi.testclient import TestClient

from caes_spiders import extract
from caes_spiders.schema.errors import CaesError
from caes_spiders.services import extraction
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.loopback import wait_until
from tests.support.stored import store_run

KETTLE = "https://shop.example/1"


@pytest.fixture
def web():
    with TestClient(create_app(), "http://localhost") as client:
        store_run(
            client.app.state.caes.database,
            {f"https://shop.example/{n}": pages.product(f"Kettle K{n}") for n in range(3)},
        )
        yield client


def ended(web, run):
    return wait_until(lambda: (now := web.get(f"/api/crawls/{run['id']}").json())["ended_at"] and now)


def test_extract_answers_with_the_library_s_result(web):
    html = pages.product(specs={"Weight": "1 kg", "Lid": "hinged"})
    assert web.post("/api/extract", json={"html": "", "url": KETTLE}).json()["problem"] == "empty"
    assert web.post("/api/extract", json={"html": html, "url": KETTLE}).json() == asdict(
        extract(html, KETTLE)
    )
    lone_surrogate = web.post(
        "/api/extract", content=b'{"html": "<h1>a\\ud800"}', headers={"Content-Type": "application/json"}
    )
    assert lone_surrogate.json()["title"] == "a?"


def test_extract_fetches_a_page_but_no_private_one(web, serve, monkeypatch):
    shop = serve({"/": pages.product()})
    refusal = web.post("/api/extract", json={"url": shop.url})
    assert (refusal.status_code, shop.hits) == (422, [])
    assert "private_address" in refusal.text
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    assert web.post("/api/extract", json={"url": shop.url}).json()["product"]["price"] == "39.90"


def test_a_crawl_runs_outside_the_server_and_its_items_are_paged(web):
    started = web.post("/api/crawls", json={"q": "folio", "engine": "demo"})
    run = ended(web, started.json())
    assert (started.status_code, run["status"], run["kept"], run["found"]) == (202, "finished", 3, 6)
    first, second = (
        web.get(f"/api/crawls/{run['id']}/items?limit=2&offset={offset}").json() for offset in (0, 2)
    )
    assert [(len(page["results"]), page["next_offset"]) for page in (first, second)] == [(2, 2), (1, None)]
    (product,) = web.get("/api/products?q=folio").json()["results"]
    assert [offer["price"] for offer in product["offers"]] == ["689.00", "699.00", "715.00"]
    assert web.get(f"/runs/{run['id']}/download.csv").text.count("\nproduct,Norvia Folio 13 256 GB") == 3


def test_crawls_are_limited_and_can_be_cancelled(web, serve, monkeypatch):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    shop = serve({f"/{n}": pages.product() for n in range(300)})
    answers = [web.post("/api/crawls", json={"urls": shop.urls()[:7000].split(",")[:-1]}) for _ in range(4)]
    assert [answer.status_code for answer in answers] == [202, 202, 202, 429]
    for answer in answers[:3]:
        web.post(f"/api/crawls/{answer.json()['id']}/cancel")
        wait_until(lambda: shop.paths)
    assert [ended(web, answer.json())["status"] for answer in answers[:3]] == ["cancelled"] * 3


def test_a_crawl_that_dies_on_cancelling_never_reads_as_interrupted(web, serve, monkeypatch):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    shop, crawls = serve({f"/{n}": pages.product() for n in range(100)}), web.app.state.caes.crawls
    may_record, record = threading.Event(), crawls.end
    monkeypatch.setattr(crawls, "end", lambda *ending: may_record.wait(60) and record(*ending))
    run = web.post("/api/crawls", json={"urls": shop.urls().split(",")}).json()
    wait_until(lambda: shop.paths)
    job = crawls.runners[run["id"]]
    monkeypatch.setattr(job, "stop", lambda: job.job.process.kill() or job.job.answer.exception())
    answers = [web.post(f"/api/crawls/{run['id']}/cancel"), web.get(f"/api/crawls/{run['id']}")]
    page = web.get(f"/runs/{run['id']}").text
    may_record.set()
    assert [answer.json()["status"] for answer in answers] == ["running", "running"]
    assert "interrupted" not in page
    assert ended(web, run)["status"] == "cancelled"


def test_a_crawl_reaches_no_private_host(web, serve):
    shop = serve({"/": pages.product()})
    by_urls, by_site = (
        web.post("/api/crawls", json=body).json()
        for body in ({"urls": shop.url}, {"q": "a", "engine": "site", "site": shop.url})
    )
    assert ended(web, by_urls)["dropped"] == {"private_address": 1}
    assert "private_address" in ended(web, by_site)["failure"]
    assert shop.hits == []


@pytest.mark.parametrize(
    ("path", "body", "status", "field"),
    [
        ("extract", {}, 422, "url"),
        ("extract", {"url": "file:///a.html"}, 422, "url"),
        ("extract", {"html": "a", "extractors": ["x"]}, 422, "extractors"),
        ("crawls", {"urls": __file__}, 422, "urls"),
        (
            "crawls",
            {"q": "a", "engine": "demo", "CAES_ALLOW_PRIVATE_HOSTS": 1},
            422,
            "CAES_ALLOW_PRIVATE_HOSTS",
        ),
        ("crawls", {"q": "a", "engine": "demo", "max_results": 0}, 422, "max_results"),
        ("crawls", {"q": " ", "engine": "demo"}, 422, "q"),
        ("crawls/99", None, 404, "id"),
        ("crawls/99999999999999999999", None, 422, "id"),
        ("search", None, 422, "q"),
        ("search?q=a&type=shop", None, 422, "type"),
        ("ratings", {"url": "https://a.example/", "extractor": "product", "good": True}, 404, "url"),
        ("ratings", {"url": KETTLE, "extractor": "x", "good": True}, 422, "extractor"),
        ("labels", {"url": KETTLE, "topic": "x"}, 422, "topic"),
    ],
)
def test_an_error_names_the_field_at_fault(web, path, body, status, field):
    answer = web.request("GET" if body is None else "POST", f"/api/{path}", json=body)
    assert (answer.status_code, answer.json()["detail"][0]["loc"][-1]) == (status, field)


def test_ratings_and_labels_are_kept_and_taken_back(web):
    rates = [
        web.post("/api/ratings", json={"url": KETTLE, "extractor": "media", "good": good}).json()
        for good in (True, False, None)
    ]
    assert [answer["rates"]["product"]["media"] for answer in rates] == [0.657, 0.514, 0.6]
    assert web.post("/api/labels", json={"url": KETTLE, "page_type": "forum"}).json() == {
        "labels": {"page_type": "forum"}
    }
    assert [hit["url"] for hit in web.get("/api/search?q=kettle&type=forum").json()["results"]] == [KETTLE]
    assert web.post("/api/labels", json={"url": KETTLE, "page_type": None}).json() == {"labels": {}}


def test_openapi_describes_the_routes(web):
    routes = {"extract", "crawls", "crawls/{id}", "search", "products", "ratings", "labels"}
    assert {f"/api/{route}" for route in routes} <= web.get("/openapi.json").json()["paths"].keys()


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "localhost.rebound.example"},
        {"Origin": "http://localhost:81"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_site_cannot_drive_the_server(web, headers):
    assert (
        web.post("/sources", data={"site": "a.example", "listing": "black"}, headers=headers).status_code
        == 403
    )
    assert "a.example" not in web.get("/sources").text


def test_any_address_but_loopback_needs_the_token(monkeypatch):
    with pytest.raises(CaesError, match="CAES_TOKEN"):
        create_app("0.0.0.0")
    monkeypatch.setenv("CAES_TOKEN", "a long secret")
    client = TestClient(create_app("0.0.0.0"), "http://caes.example")
    offers = [
        {},
        {"auth": ("", "wrong")},
        {"auth": ("me", "a long secret")},
        {"headers": {"Authorization": "Bearer a long secret"}},
    ]
    assert [client.get("/api/crawls", **offer).status_code for offer in offers] == [401, 401, 200, 200]


def test_a_large_body_is_refused_with_or_without_a_stated_length(web):
    for content in (bytes(17 << 20), iter([bytes(1 << 20)] * 17)):
        assert web.post("/api/extract", content=content).json() == {"detail": "A request has at most 16 MB."}


def test_a_slow_extraction_blocks_no_other_request(web, monkeypatch):
    begun, may_end = threading.Event(), threading.Event()
    monkeypatch.setattr(
        extraction, "extract", lambda *_, **__: (begun.set(), may_end.wait(60), extract(""))[2]
    )
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(web.post, "/api/extract", json={"html": "a"})
        begun.wait(60)
        assert (web.get("/api/search?q=kettle").status_code, slow.done()) == (200, False)
        may_end.set()


def test_the_best_offer_can_be_bought_and_only_a_history_gets_a_chart(web):
    offers = {"a": ("19.90", False), "b": ("24.90", True), "c": ("29.90", True)}
    shops = {
        f"https://{shop}.example/t4": pages.product("Orla Toaster T4", price, in_stock=in_stock)
        for shop, (price, in_stock) in offers.items()
    }
    store_run(web.app.state.caes.database, shops, "toaster")
    cheaper = {"https://c.example/t4": pages.product("Orla Toaster T4", "27.90")}
    store_run(web.app.state.caes.database, cheaper, "toaster at c", day=2)
    page = lxml.html.fromstring(web.get("/products?q=toaster").text)
    assert [row.get("class") for row in page.xpath("//table[@class='offers']/tr")] == ["", "best", ""]
    (chart,) = page.xpath("//figure")
    figures = ["2026-03-01 08:00: 29.90 EUR", "2026-03-02 08:00: 27.90 EUR"]
    assert chart.findtext(".//b") == "c.example: Orla Toaster T4"
    assert chart.xpath(".//circle/title/text()") == figures
    assert [": ".join(row.xpath("td/text()")) for row in chart.xpath(".//table/tr")] == figures


def test_a_burst_of_requests_that_each_need_two_connections_is_answered(either_database, web):
    with ThreadPoolExecutor(60) as pool:
        answers = list(pool.map(web.get, ["/test/1"] * 60))
    assert {answer.status_code for answer in answers} == {200}
