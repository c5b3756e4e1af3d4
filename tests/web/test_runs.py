"""A run's screens and downloads, a stored page's screen, and deleting."""

import csv
import io
import json
import re
import zipfile

import lxml.html
import openpyxl
import pytest

from caes_spiders.services.pictures import MAX_BYTES
from caes_spiders.store.runs import end_run, start_run, store_drops
from caes_spiders.text.data import load_data
from tests.support import pages, shops
from tests.support.commands import caes_json
from tests.support.loopback import redirect
from tests.support.products import BUY, product_page
from tests.support.stored import store_results, store_run
from tests.test_docs import documented

PRICES = {n: f"{(n * 37) % 101 + 1}.50" for n in range(60)}


def screen(client, path):
    answer = client.get(path)
    assert answer.status_code == 200, answer.text
    return lxml.html.fromstring(answer.text)


def texts(page, path):
    return [" ".join(found.text_content().split()) for found in page.xpath(path)]


def offered(page):
    return texts(page, "//*[@id='offers']//tbody//td[2]/a")


@pytest.fixture
def shop_run(client):
    """Sixty products, each on a list and on a page of its own."""
    cards = {f"/p/{n}": (f"{'Kettle' if n % 2 else 'Toaster'} K{n:02}", PRICES[n]) for n in PRICES}
    products = [shops.product(path, *card) for path, card in cards.items()]
    return store_results(client.database, [shops.listing(cards), *products])


def test_a_run_s_table_has_every_offer_once_sorted_and_filtered(client, shop_run):
    first, last = screen(client, "/runs/1"), screen(client, "/runs/1?offset=9999")
    assert texts(first, "//*[@id='offers']//h2") == ["Offers 60"]
    assert (len(offered(first)), len({*offered(first), *offered(last)})) == (50, 60)
    dearest = screen(client, "/runs/1?q=kettle&sort=price&descending=1")
    by_price = sorted((n for n in PRICES if n % 2), key=lambda n: -float(PRICES[n]))
    assert offered(dearest) == [f"Kettle K{n:02}" for n in by_price]
    assert texts(dearest, "//th[@aria-sort='descending']") == ["Price"]
    assert "No offer of this run" in screen(client, "/runs/1?q=mop").text_content()


def test_a_run_s_doubtful_offers_come_first_and_teaching_one_settles_it(client):
    two = "<p>Small €29.90</p><p>Large €34.50</p>"
    bodies = {"sure": '<p class="price">€29.90</p><p>In stock</p>', "doubtful": two}
    html = {f"https://{name}.example/p/1": product_page(body + BUY) for name, body in bodies.items()}
    store_run(client.database, html)
    run = screen(client, "/runs/1")
    assert run.xpath("//*[@id='doubts']/following-sibling::*[@id='offers']")
    assert texts(run, "//*[@id='doubts']//h2") == ["To check 1"]
    (link,) = run.xpath("//*[@id='doubts']//a[contains(@href, 'teach=price')]/@href")
    example = {"page_id": int(re.search(r"\d+", link)[0]), "name": "price", "value": "€34.50"}
    assert client.post("/api/fields", json=example).status_code == 200
    taught = screen(client, "/runs/1")
    assert "34.50 EUR" in texts(taught, "//*[@id='offers']//*[@class='money']")
    assert not taught.xpath("//*[@id='doubts']//a[contains(@href, 'teach=price')]")


def test_a_spreadsheet_has_each_offer_once(client, shop_run):
    def names(path):
        return [row["name"] for row in csv.DictReader(io.StringIO(client.get(path).text.lstrip("\ufeff")))]

    once = names("/runs/1/download.csv")
    assert (len(once), len(set(once)), len(names("/runs/1/download.csv?rows=pages"))) == (60, 60, 120)
    book = openpyxl.load_workbook(io.BytesIO(client.get("/api/crawls/1/download?format=xlsx").content))
    assert sorted(cell.value for cell in book.active["B"][1:]) == sorted(once)
    assert len(client.get("/runs/1/download.json").json()) == 61
    store_results(
        client.database, [shops.listing({"/k": ("Kettle", "9.00")}), shops.product("/k")], rows="pages"
    )
    assert names("/runs/2/download.csv") == ["Kettle", "Kettle"]


def test_a_run_with_no_offers_downloads_its_pages(client):
    article = shops.crawled("/news", title="Kettles", text="Kettles boil.", markdown="Kettles *boil*.")
    store_results(client.database, [article])
    assert "page,Kettles,https://shop.example/news" in client.get("/runs/1/download.csv").text
    archive = zipfile.ZipFile(io.BytesIO(client.get("/runs/1/download.zip").content))
    (name,) = (name for name in archive.namelist() if name.endswith(".md"))
    assert "Kettles *boil*." in archive.read(name).decode()


def test_every_reason_for_a_drop_is_explained():
    assert set(load_data("screens")["drops"]) == documented("Reason") | {"other"}


def test_drops_and_gaps_are_told_in_words_with_what_to_do(client):
    with client.database.write() as connection:
        run = start_run(connection, None, "kettle", {})
        closed = [(f"https://a.example/{n}", "connection", "refused") for n in range(7)]
        store_drops(connection, run, [*closed, ("https://b.example/", "blocked", "status 403")])
        end_run(connection, run, "finished", incomplete=["The crawl stopped at max_pages (8)."])
    page = screen(client, "/runs/1")
    text = page.text_content()
    assert "incomplete. The crawl stopped at its limit of pages (8)." in text
    assert "upload it under Extract" in text
    (everything,) = page.xpath("//a[.='All 7 URLs']/@href")
    assert len(screen(client, everything).xpath("//main//li")) == 7
    (drop,) = client.get("/api/crawls/1/drops?reason=blocked").json()["results"]
    assert (drop["detail"], drop["cause"]) == ("status 403", "The site turns crawlers away")


def test_paging_past_the_last_run_shows_the_last_runs_and_samples_are_tagged(client):
    store_results(client.database, [], "real")
    store_results(client.database, [], "invented", urls=["http://kestrel.sample.test/phones"])
    assert texts(screen(client, "/runs?offset=500"), "//main//tr/td[2]") == ["invented sample", "real"]


def test_a_search_hit_opens_the_page_as_it_was_read(client):
    url = "https://shop.example/k2"
    for day, price in ((1, "39.90"), (2, "34.90")):
        store_run(client.database, {url: pages.product(price=price, specs={"Lid": "hinged"})}, day=day)
    (hit,) = screen(client, "/search?q=kettle").xpath("//h3/a/@href")
    page = screen(client, hit)
    assert texts(page, "//*[contains(@class, 'product-page')]//*[@class='money']") == ["34.90 EUR"]
    assert "price2026-03-02 08:0039.9034.90" in texts(page, "//*[@id='history']//tr")
    assert page.xpath(f"//a[@href='{url}']")
    assert texts(screen(client, f"{hit}?run=1"), "//*[@class='money']") == ["39.90 EUR"]
    assert client.get("/api/pages", params={"url": url}).json() == caes_json("show", url)
    source = client.get("/api/pages/1/source")
    assert (source.headers["content-type"][:10], "<h1>Orla Kettle K2" in source.text) == ("text/plain", True)
    for path in ("/runs/2", "/changes"):
        assert "39.90 → 34.90 EUR" in screen(client, path).text_content()


def test_runs_sites_and_old_pages_are_deleted_on_the_screens_and_by_the_api(client):
    for day in range(1, 8):
        store_results(client.database, [shops.product(f"https://shop{day}.example/")], day=day)
    by_screen = [
        client.post("/runs/7/delete"),
        client.post("/upkeep/delete", data={"site": "https://www.shop6.example/"}),
        client.post("/upkeep/delete", data={"before": "2026-03-02"}),
    ]
    assert [re.findall(r"Pages deleted.*: (\d+)", answer.text) for answer in by_screen] == [["1"]] * 3
    for path in ("crawls/5", "pages?site=shop4.example", "pages?before=2026-03-03"):
        assert client.delete(f"/api/{path}").json() == {"pages": 1}
    assert [client.delete(f"/api/{path}").status_code for path in ("pages", "crawls/5")] == [422, 404]
    assert [page["site"] for page in caes_json("find", "kettle")] == ["shop3.example"]


def test_stored_pages_are_analysed_again_from_the_screen(client):
    store_run(client.database, {f"https://{name}.example/": pages.product() for name in "ab"})
    assert "Pages analysed again: 1." in client.post("/upkeep/reanalyse", data={"site": "a.example"}).text


def test_only_an_offer_s_own_small_picture_is_fetched(client, serve):
    png = (200, {"Content-Type": "image/png"}, b"a picture")
    other = serve({"/a.png": png})
    shop = serve(
        {
            "/a.png": png,
            "/moved.png": redirect("/a.png"),
            "/away.png": redirect(f"{other.url}/a.png"),
            "/script.png": (200, {"Content-Type": "image/svg+xml"}, "<svg/>"),
            "/large.png": (200, {"Content-Type": "image/png"}, bytes(MAX_BYTES + 1)),
        }
    )
    store_results(
        client.database,
        [
            shops.product(f"{shop.url}/{n}", f"K{n}", image=shop.url + path)
            for n, path in enumerate(shop.routes)
        ],
    )
    pictures = screen(client, "/runs/1").xpath("//*[@id='offers']//img/@src")
    assert (client.get(pictures[0]).url.path, shop.hits) == ("/static/no-picture.svg", [])

    caes = client.app.state.caes
    caes.settings = caes.settings.model_copy(update={"allow_private_hosts": True})
    unnamed = f"/pages/1/picture?url={shop.url}/unnamed.png"
    found = [client.get(path).content == b"a picture" for path in (*pictures, unnamed)]
    assert (found, other.hits) == ([True, True, False, False, False, False], [])
    assert "/unnamed.png" not in shop.paths


def test_a_run_s_screens_follow_its_products_and_sort_across_currencies(client):
    offers = [
        shops.product("/k", "Orla Kettle K200", "389.00", currency="GBP"),
        shops.product("https://other.example/k", "Orla Kettle K200", "439.00"),
    ]
    run = store_results(client.database, offers)
    table = client.get(f"/runs/{run}?sort=price").text.partition("offer-table")[2]
    assert table.index("439.00") < table.index("389.00")
    assert client.get(f"/runs/{run}/products").text.count('class="card product"') == 1
    client.post("/api/products/split", json={"offers": [offers[0].url]})
    assert client.get(f"/runs/{run}/products").text.count('class="card product"') == 2


def test_a_run_s_screen_offers_its_text_as_passages(client):
    store_run(client.database, {"https://news.example/1": pages.article()})
    (link,) = screen(client, "/runs/1").xpath("//a[starts-with(., 'Passages')]/@href")
    (passage,) = map(json.loads, client.get(link).text.splitlines())
    assert (pages.PARAGRAPHS[0] in passage["text"], "page_types" in passage) == (True, False)
