"""A run is history: what it saw stays, and what did not change is stored once."""

import os
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

from sqlalchemy import func, select

from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.offers import price_history, read_offers
from caes_spiders.store.pages import Validators, read_copy, read_page, run_pages
from caes_spiders.store.run_offers import OfferView, count_run_offers, run_offers
from caes_spiders.store.runs import start_run
from caes_spiders.store.storage import Visit, store_pages
from tests.support.commands import PROJECT, caes, caes_json
from tests.support.released import copy_to_postgres
from tests.support.shops import SHOP, listing, product, variant
from tests.support.stored import store_results, store_visits

TIME = "2026-03-01T08:00:00+00:00"


def rows_in(database, *tables):
    with database.read() as connection:
        return [connection.scalar(select(func.count()).select_from(table)) for table in tables]


def histories(database):
    with database.read() as connection:
        return {
            offer["name"]: [point["price"] for point in price_history(connection, offer)]
            for offer in read_offers(connection)
        }


def test_a_run_keeps_what_it_saw_and_an_unchanged_page_is_stored_once(database):
    for day, (query, price) in enumerate([("kettle", "39.90"), ("boiler", "34.90"), ("pot", "39.90")], 1):
        store_results(
            database, [product(f"/k?utm_source={day}", price=price), product("/t", "Toaster")], query, day
        )
    with database.read() as connection:
        seen = [page for run in (1, 2, 3) for page in run_pages(connection, run) if page.title == "Kettle"]
    assert [(page.product["price"], page.query, page.fetched_at[:10], page.url[-1]) for page in seen] == [
        ("39.90", "kettle", "2026-03-01", "1"),
        ("34.90", "boiler", "2026-03-02", "2"),
        ("39.90", "pot", "2026-03-03", "3"),
    ]
    assert rows_in(database, t.results, t.offers) == [3, 3]
    caes("delete", "--run", 2)
    assert rows_in(database, t.results, t.offers) == [2, 2]
    assert histories(database) == {"Kettle": ["39.90", "39.90"], "Toaster": ["39.90", "39.90"]}


def test_a_running_crawl_only_adds_to_its_pages_and_numbers_do_not_skip(database):
    with database.write() as connection:
        assert [start_run(connection, name, "q", {}) for name in "aabbc"] == [1, 1, 2, 2, 3]
        for rank in (3, 1, 3, 2):
            store_pages(connection, [Visit(replace(product(f"/{rank}"), rank=rank, fetched_at=TIME))], 1)
        assert [(page.rank, page.id) for page in run_pages(connection, 1)] == [(3, 1), (1, 2), (2, 3)]
        assert [page.rank for page in run_pages(connection, 1, by_rank=True)] == [1, 2, 3]


def test_a_run_s_offers_come_once_sorted_and_filtered(database):
    sizes = [variant("M", "100.00"), variant("L", "25.00")]
    cards = {"/c/shirt?t=1": ("Shirt", "25.00"), "/cap": ("Cap", "5.00")}
    store_results(
        database, [listing(cards), listing(cards, "/sale"), product("/c/shirt?t=1", "Shirt", variants=sizes)]
    )
    with database.read() as connection:
        dearest = run_offers(connection, 1, OfferView(sort="price", descending=True))
        assert [offer["name"] for offer in dearest] == ["Shirt (M)", "Shirt (L)", "Cap"]
        assert [offer["name"] for offer in run_offers(connection, 1, OfferView("shi"), 1, 1)] == ["Shirt (M)"]
        assert (count_run_offers(connection, 1), count_run_offers(connection, 1, "cap")) == (3, 1)


def test_history_follows_a_product_through_its_addresses(database):
    store_results(database, [listing({"/a": ("Kettle", "41.00")})])
    store_results(database, [product("/b", price="40.00")], day=2)
    store_results(database, [product("/c", price="39.00", canonical="/b", redirected_from="/a")], day=3)
    store_results(database, [listing({"/a": ("Kettle", "38.00")})], day=4)
    assert histories(database) == {"Kettle": ["41.00", "40.00", "39.00", "38.00"]}
    assert [offer["price"] for offer in caes_json("compare", "kettle")[0]["offers"]] == ["38.00"]


def test_a_product_whose_page_is_gone_is_not_on_offer_until_it_returns(database):
    pages = [listing({"/k": ("Kettle", "39.90")}), product("/k")]
    store_results(database, pages)
    store_results(database, [], day=2, drops=[(f"{SHOP}/k?_pos=1", "not_found")])
    assert [offer["verdict"] for offer in caes_json("compare", "kettle")[0]["offers"]] == ["unknown"]
    store_results(database, pages[:1], day=3, drops=[(f"{SHOP}/k", "not_found")])
    assert caes_json("compare", "kettle") == []
    store_results(database, pages, day=4)
    assert len(caes_json("compare", "kettle")) == 1


def test_a_product_whose_address_leads_to_another_page_is_not_on_offer(database):
    mixers = [product(f"/m{n}", f"Mixer {n}") for n in range(8)]
    store_results(database, [product("/k"), product("/t", "Toaster"), *mixers])
    home = replace(listing({}, "/"), redirected_from=[f"{SHOP}/k"])
    drops = [(f"{SHOP}/t", "duplicate", f"leads to {SHOP}/"), (f"{SHOP}/m1?utm_source=a", "duplicate")]
    store_results(database, [home, *mixers], day=2, drops=drops)
    assert sorted(histories(database)) == [page.title for page in mixers]
    assert [one["name"] for one in caes_json("changes")] == ["Kettle", "Toaster"]


def test_a_page_that_the_server_calls_unchanged_counts_as_seen(database):
    validators = Validators('"v1"', "Sun, 01 Mar 2026 07:00:00 GMT", "user-agent 01")
    page = replace(product("/k"), fetched_at=TIME)
    store_visits(database, [Visit(page, "<p>", validators=validators)], "kettle", [])
    with database.read() as connection:
        stored = read_page(connection, page.url)
    store_results(database, [stored], day=2)
    with database.read() as connection:
        assert read_copy(connection, page.url) == (validators, "<p>")
        assert read_copy(connection, f"{SHOP}/other") is None
    assert (histories(database), rows_in(database, t.results)) == ({"Kettle": ["39.90", "39.90"]}, [1])


def copy_released_database(data_folder, sample="0.1.0"):
    """Put the first release's sample into the database that the test is given, at its own revision."""
    shutil.copytree(PROJECT / "tests/stored" / sample, data_folder)
    if "CAES_DATABASE_URL" in os.environ:
        copy_to_postgres(data_folder / "caes.db", "0001")


def test_offers_of_the_first_release_keep_their_history(either_database, data_folder):
    copy_released_database(data_folder)
    with closing(Database()) as database:
        with database.read() as connection:
            first, second = ({page.url: page for page in run_pages(connection, run)} for run in (1, 2))
        assert [pages[f"{SHOP}/k2"].product["price"] for pages in (first, second)] == ["39.90", "34.90"]
        assert first[f"{SHOP}/k2"].fetched_at < second[f"{SHOP}/k2"].fetched_at
        today = second[f"{SHOP}/k2"]
        cheaper = replace(
            today,
            product=today.product
            | {
                "price": "29.90",
                "seller": "Orla",
                "variants": [variant("S", "19.90"), variant("M", "29.90")],
                "condition": "new",
            },
        )
        store_results(database, [*second.values(), cheaper], day=28)
        assert histories(database)["Orla Kettle K2 (M)"] == ["39.90", "34.90", "29.90"]
    assert [(one["change"], one["old"], one["new"]) for one in caes_json("changes", "kettle")] == [
        ("price", "34.90", "29.90")
    ]


def test_every_run_of_the_first_release_keeps_its_pages_and_offers(either_database, data_folder):
    copy_released_database(data_folder, "54646eb")
    with closing(sqlite3.connect(data_folder / "caes.db")) as old:
        visits = old.execute("SELECT run_id, url FROM visits JOIN pages ON pages.id = page_id").fetchall()
        prices = old.execute("SELECT DISTINCT run_id, url, price FROM offers WHERE NOT listed").fetchall()
    with closing(Database()) as database, database.read() as connection:
        runs = {run for run, _ in visits}
        pages = [(run, page.url) for run in runs for page in run_pages(connection, run)]
        offers = {(run, one["url"], one["price"]) for run in runs for one in run_offers(connection, run)}
    assert sorted(pages) == sorted(visits)
    assert prices and set(prices) <= offers
