"""A run's index gives what the run's offers themselves would, whatever has changed since it was made."""

import random
from dataclasses import replace

import pytest

from caes_spiders.services import products, runs
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import catching_up, run_index
from caes_spiders.store import tables as t
from caes_spiders.store.run_offers import OfferView, count_run_offers, run_offers
from caes_spiders.store.runs import start_run
from caes_spiders.store.storage import Visit, store_pages
from tests.support.commands import caes
from tests.support.shops import product
from tests.support.stored import store_results

NAMES = ("Orla Kettle K{}00", "Brenna Toaster T{}00", "Čajník Orla C{}00")
FILTERS = ("", "kett", "orla k1100", "shop1", "toaster shop2.example", "example", "cajn", "11", "%", "none")


def offer(model, shop, price="20.00", **fields):
    return product(f"https://shop{shop}.example/{model}", NAMES[model % 3].format(model), price, **fields)


def views(connection, run):
    return [
        (
            count_run_offers(connection, run, words),
            run_offers(connection, run, OfferView(words, sort, descending), 5, 1),
        )
        for words in FILTERS
        for sort, descending in (("name", False), ("price", True))
    ]


def indexed(database):
    with database.read() as connection:
        return sorted(connection.scalars(t.indexed_runs.select()))


@pytest.mark.parametrize("seed", range(2))
def test_the_index_follows_later_runs_deletions_and_rates(database, seed):
    generator = random.Random(seed)
    offers = [
        offer(model, shop, str(generator.randint(20, 40)), currency=generator.choice(("EUR", "GBP")))
        for model in range(9, 15)
        for shop in range(3)
    ]
    run = store_results(database, offers)
    catching_up.catch_up_with_run(database, run)
    renamed = product(offers[0].url, "Tarn Lamp L1")
    store_results(database, [renamed], "other", day=2, drops=[(offers[1].url, "not_found")])
    caes("delete", "--site", f"shop{seed}.example")
    caes("currencies", "set", "GBP", "3", "EUR")
    catching_up.catch_up(database)
    assert indexed(database) == [run]
    with database.write() as connection:
        from_index = views(connection, run)
        connection.execute(t.indexed_runs.delete())
        assert from_index == views(connection, run)
        assert from_index[0][0] == 12
        assert not connection.execute(t.run_terms.select()).all()


def test_a_split_moves_only_its_own_offers_in_the_index(database, monkeypatch):
    run = store_results(database, offers := [offer(model, shop) for model in (9, 10) for shop in range(3)])

    def sizes():
        return [len(one["offers"]) for one in products.of_run(Workspace(), run, 10).results]

    assert sizes() == [3, 3]
    monkeypatch.setattr(catching_up, "index_run", None)
    caes("split", offers[0].url)
    assert sizes() == [3, 2, 1]


def test_a_running_crawl_s_offers_appear_as_they_arrive(database):
    with database.write() as connection:
        run = start_run(connection, None, "kettle", {})
    for count, page in enumerate([offer(9, 0), offer(9, 1)], 1):
        with database.write() as connection:
            store_pages(connection, [Visit(replace(page, fetched_at="2026-03-01T08:00:00+00:00"))], run)
        assert len(runs.offers(Workspace(), run, 10, q="kettle")) == count
        assert runs.count_offers(Workspace(), run, "") == count


def test_a_large_run_is_indexed_as_it_ends_and_small_ones_do_not_displace_it(database, monkeypatch):
    monkeypatch.setattr(catching_up, "SMALL_BACKLOG", 2)
    monkeypatch.setattr(run_index, "LARGE_RUN", 3)
    monkeypatch.setattr(run_index, "KEPT_RUNS", 1)
    large = store_results(database, [offer(9, shop) for shop in range(3)])
    catching_up.catch_up_after_run(database)
    assert indexed(database) == [large]
    for query in ("one", "two"):
        catching_up.catch_up_with_run(database, small := store_results(database, [offer(10, 0)], query))
    assert indexed(database) == [large, small]
