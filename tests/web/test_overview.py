"""The first screen of a returning user, and the main screens on either database."""

import lxml.html
import pytest

from caes_spiders.schema.errors import DroppedError
from caes_spiders.store import tables
from caes_spiders.web.screen_wording import for_screen
from tests.support import pages
from tests.support.commands import caes
from tests.support.shops import product
from tests.support.stored import store_results, store_run

SCREENS = (
    "/crawl", "/runs", "/runs/2", "/runs/2/products", "/pages/1", "/products?q=kettle", "/catalogue", "/watches",
    "/catalogue/doubts", "/currencies", "/changes", "/search?q=kettle", "/test/1", "/train", "/fields", "/topics",
    "/sources", "/terms",
    "/search?q=kettle&type=product&topic=appliances&site=anna.example&since=2020&until=2999&entity=Orla",
)  # fmt: skip


def screen(client, path):
    answer = client.get(path)
    assert answer.status_code == 200, path
    return lxml.html.fromstring(answer.text)


def text_of(page, part):
    return " ".join(page.get_element_by_id(part).text_content().split())


def test_a_returning_user_sees_changes_and_trouble_first(either_database, client):
    assert screen(client, "/").findtext(".//h1") == "Get a shop's products"
    client.app.state.caes.scheduler.close()
    shops = {f"https://{shop}.example/k": pages.product("Orla Kettle K2") for shop in ("anna", "berta")}
    store_run(client.database, shops, watch="Kitchen")
    store_run(
        client.database,
        shops | {"https://anna.example/k": pages.product("Orla Kettle K2", "34.90")},
        day=2,
        watch="Kitchen",
    )
    caes("watch", "add", "Garden", "spade", "--engine", "demo")
    with client.database.write() as connection:
        connection.execute(
            tables.watches.update().values(
                failure="No page could be read (dns 2). `caes runs 2` has the details."
            )
        )
        key = connection.scalar(tables.offers.select().with_only_columns(tables.offers.c.product).limit(1))
        connection.execute(tables.unconfirmed.insert().values(product=key, seen_at=tables.now()))

    home = screen(client, "/")
    assert "39.90 → 34.90 EUR Kitchen" in text_of(home, "changed")
    assert "(the site's name was not found: 2). Run 2 has the details." in text_of(home, "ill")
    assert "not confirmed since" in text_of(home, "doubtful")
    assert len(home.xpath("//nav[@aria-label='Main']/a")) == 7
    for path in SCREENS:
        assert len(screen(client, path).xpath("//nav[@aria-label='Main']/a[@aria-current]")) == 1, path
    for words, sites in (
        ("Berta", ["berta.example"]),
        ("kettle anna.example", ["anna.example"]),
        ("erta", []),
    ):
        assert [
            offer["site"] for offer in client.get(f"/api/crawls/2/offers?q={words}").json()["results"]
        ] == sites


def test_a_pre_order_is_not_shown_in_stock(client):
    html = pages.product().replace("In stock", "Pre-order").replace("InStock", "PreOrder")
    store_run(client.database, {"https://shop.example/k": html})
    assert screen(client, "/runs/1").xpath("//*[@id='offers']//*[contains(@class, 'tag')]/text()") == [
        "pre-order"
    ]


def test_a_field_taught_on_one_shop_is_not_missed_on_another(client):
    store_run(
        client.database, {"https://a.example/k": pages.product(specs={"Lid": "hinged", "Weight": "1 kg"})}
    )
    caes("fields", "teach", "cover", "https://a.example/k", "hinged")
    store_run(
        client.database, {"https://b.example/k": pages.product()}, profile=client.app.state.caes.learned()
    )
    assert "cover" in screen(client, "/pages/1").xpath("//dt/text()")
    assert ["cover" in screen(client, path).xpath("//dt/text()") for path in ("/pages/2", "/test/2")] == [
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        (
            DroppedError.of("The page was dropped", "not_found", "status 404"),
            "The page was dropped: the page does not exist (status 404).",
        ),
        ("The list page /a was lost (dns).", "The list page /a was lost (the site's name was not found)."),
        ("It could not be crawled: dns.", "It could not be crawled: the site's name was not found."),
        ("Kettle (empty)", "Kettle (empty)"),
        ("Kettle (size 2, red 3)", "Kettle (size 2, red 3)"),
        ("There is no run 9. `caes runs` lists them.", "There is no run 9. The Runs screen lists them."),
    ],
)
def test_a_screen_says_no_code_and_no_command(message, shown):
    assert for_screen(message) == shown


def test_train_offers_no_keys_on_an_imported_page(client):
    store_results(client.database, [product("/k")])
    page = screen(client, "/train/1")
    assert ("imported without its HTML" in page.text_content(), page.xpath("//*[@data-type]")) == (True, [])


def test_one_label_is_not_reported_as_an_accuracy(client):
    store_run(client.database, {"https://a.example/k": pages.product()})
    client.post("/api/labels", json={"page_id": 1, "page_type": "forum"})
    client.post("/api/training")
    assert "1One label is too few to measure." in text_of(screen(client, "/train"), "accuracy")
