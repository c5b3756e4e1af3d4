"""Stored pages follow each lesson, and a reanalysis takes nothing away from a finished run."""

from functools import partial

import pytest
from fastapi.testclient import TestClient
from sqlalchemy import true

from caes_spiders import Profile
from caes_spiders.store.lessons.stale import count_stale, mark_stale
from caes_spiders.store.pages import read_pages, run_pages
from caes_spiders.store.run_offers import run_offers
from caes_spiders.teach import reanalysis
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.books import address, book
from tests.support.commands import caes, caes_json
from tests.support.loopback import wait_until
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


def test_stored_pages_follow_a_training_and_its_undoing(database):
    urls = [f"https://site{n}.example/story" for n in range(4)]
    store_run(database, {url: pages.article() for url in urls})
    before = caes_json("show", urls[-1])
    for url in urls[:-1]:
        caes("label", url, "--type", "review")
    caes("train")
    assert (before["page_type"], caes_json("show", urls[-1])["page_type"]) == ("article", "review")
    caes("train", "--undo")
    assert caes_json("show", urls[-1]) == before
    assert caes_json("show", urls[0])["page_type"] == "review"


def test_stored_pages_follow_a_new_pattern_entity_and_topic(books):
    caes("patterns", "add", "Opening word", r"^(\w+)")
    caes("entities", "add", "Value Books", "organisation")
    caes("topics", "add", "rivers", "--page", address(1))
    page = caes_json("show", address(1))
    assert {"Opening word", "Value Books"} <= {one["name"] for one in page["attributes"] + page["entities"]}
    assert page["topic"] == "rivers"
    caes("patterns", "remove", 1)
    assert "Opening word" not in [one["name"] for one in caes_json("show", address(1))["attributes"]]


def test_the_taught_page_changes_at_once_and_a_server_does_the_rest(database, monkeypatch):
    def publishers():
        return [caes_json("show", url)["extras"].get("publisher") for url in (address(1), older)]

    older = f"{address(2)}-older"
    store_run(database, {address(1): book(1), older: book(3)}, day=1)
    store_run(database, {address(2): book(2)}, day=2)
    monkeypatch.setattr(
        "caes_spiders.services.fields.apply_lesson", partial(reanalysis.apply_lesson, at_once=2)
    )
    assert "as they were: 1." in caes("fields", "teach", "publisher", address(1), "Value Books", "-y").stderr
    assert publishers() == ["Value Books", None]
    with TestClient(create_app(), "http://localhost") as client:
        wait_until(lambda: client.get("/api/reanalysis").json() == {"pages_left": 0})
    assert publishers() == ["Value Books", "Pine"]


@pytest.mark.parametrize("event", ["fetched", "corrected", "deleted", "crash"])
def test_a_slow_analysis_overwrites_nothing_that_happened_meanwhile(database, monkeypatch, event):
    store_run(database, {KETTLE: pages.product(price="39.90"), address(1): book(1)})
    visit_again = reanalysis.visit_again
    meanwhile = {
        "fetched": lambda: store_run(database, {KETTLE: pages.product(price="34.90")}, day=2),
        "corrected": lambda: caes("label", KETTLE, "--type", "article"),
        "deleted": lambda: caes("delete", "--site", "shop.example"),
        "crash": lambda: 1 / 0,
    }

    def overtaken(connection, item, *rest):
        visit = visit_again(connection, item, *rest)
        if item.url == KETTLE:
            meanwhile.pop(event, lambda: None)()
        return visit

    monkeypatch.setattr(reanalysis, "visit_again", overtaken)
    with database.write() as connection:
        mark_stale(connection, true())
    assert reanalysis.analyse_stale(database, Profile()) == 1
    with database.read() as connection:
        assert count_stale(connection) == (event == "fetched")
        stored = [page for page in read_pages(connection) if page.url == KETTLE]
    assert [(page.page_type, page.product and page.product["price"]) for page in stored] == {
        "fetched": [("product", "34.90")],
        "corrected": [("article", None)],
        "deleted": [],
        "crash": [("product", "39.90")],
    }[event]
