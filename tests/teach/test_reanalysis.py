"""A reanalysis takes nothing away from a finished run."""

from caes_spiders import Profile
from caes_spiders.store.pages import run_pages
from caes_spiders.store.run_offers import run_offers
from tests.support import pages
from tests.support.books import address, book
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run

KETTLE = "https://shop.example/k2"


def test_it_runs_the_extractors_that_the_crawl_named(database):
    store_run(
        database,
        {KETTLE: pages.product(about="Write to sales@shop.example.")},
        extractors=["summary", "contacts"],
    )
    before = caes_json("show", KETTLE)
    caes("reanalyse")
    after = caes_json("show", KETTLE)
    assert (after["contacts"], after["product"]) == (["sales@shop.example"], None)
    assert after["summary"] == before["summary"] is not None


def test_a_field_found_by_name_stays_when_it_is_taught_on_another_site(books):
    html = pages.product(specs={"Publisher": "Orla", "Colour": "red"})
    store_run(books, {KETTLE: html}, profile=Profile(fields=["publisher"]), field=["publisher"])
    # A user's own spider asks by its profile, which no run keeps.
    store_run(books, {f"{KETTLE}b": html}, profile=Profile(fields=["publisher"]))
    caes("fields", "teach", "publisher", address(1), "Value Books", "--yes")
    caes("reanalyse")
    found = [caes_json("show", url)["extras"]["publisher"] for url in (KETTLE, f"{KETTLE}b", address(3))]
    assert found == ["Orla", "Orla", "Pine"]


def test_a_run_keeps_its_offers_when_their_extractor_is_rated_bad_elsewhere(database):
    run = store_run(database, {address(1): book(1)}, "books")
    store_run(database, {f"{KETTLE}{n}": pages.product() for n in range(12)})
    for n in range(12):
        caes("rate", f"{KETTLE}{n}", "product", "bad")
    assert caes_json("rates")["product"]["product"] < 0.4
    caes("reanalyse")
    with database.read() as connection:
        assert [offer["name"] for offer in run_offers(connection, run)] == ["The Quiet River"]


def test_the_html_of_a_deleted_run_does_not_rewrite_an_earlier_run(database):
    for day, price in enumerate(("39.90", "34.90"), 1):
        store_run(database, {KETTLE: pages.product(price=price)}, day=day)
    caes("delete", "--run", 2)
    caes("reanalyse")
    with database.read() as connection:
        assert [page.product["price"] for page in run_pages(connection, 1)] == ["39.90"]
