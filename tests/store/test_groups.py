"""The stored groups follow the offers as they come, change and go."""

import random

import pytest

from caes_spiders.store import catching_up
from caes_spiders.store.comparison import groups
from tests.support.commands import caes, caes_json
from tests.support.shops import product
from tests.support.stored import store_results

WORDINGS = ("Orla Kettle K{}00", "Orla K{}00 Wasserkocher", "K{}00 Electric Kettle, Orla")


def offer(model, shop, **fields):
    return product(f"https://shop{shop}.example/{model}", WORDINGS[shop].format(model), **fields)


def grouped():
    return sorted(
        sorted(one["url"][12:] for one in found["offers"]) for found in caes_json("compare", "--limit", "99")
    )


@pytest.mark.parametrize("seed", range(2))
def test_the_groups_are_the_same_in_whatever_order_and_batches_the_offers_arrive(database, monkeypatch, seed):
    monkeypatch.setattr(catching_up, "MEMBERS", 4)
    monkeypatch.setattr(catching_up, "PRODUCTS", 5)
    offers = [offer(model, shop) for model in range(10, 16) for shop in range(3)]
    random.Random(seed).shuffle(offers)
    for day in range(3):
        store_results(database, offers[day::3], f"part {day}")
        grouped()
    assert grouped() == [[f"{shop}.example/{model}" for shop in range(3)] for model in range(10, 16)]


def test_only_a_new_or_renamed_offer_is_matched_and_what_is_deleted_leaves(database, monkeypatch):
    store_results(database, [offer(10, 0), offer(10, 1)])
    assert grouped() == [["0.example/10", "1.example/10"]]
    with monkeypatch.context() as patch:
        patch.setattr(groups, "group_offers", None)
        store_results(database, [offer(10, 0, price="5.00"), offer(10, 1)], day=2)
        assert caes_json("compare")[0]["offers"][0]["price"] == "5.00"
    store_results(
        database, [offer(10, 0), product("https://shop1.example/10", WORDINGS[1].format(20))], day=3
    )
    assert grouped() == [["0.example/10"], ["1.example/10"]]
    caes("delete", "--site", "shop1.example")
    assert (grouped(), caes_json("compare", "k2000")) == ([["0.example/10"]], [])


def test_splitting_every_offer_of_a_product_parts_them(database):
    store_results(database, pair := [offer(10, 0), offer(10, 1)])
    caes("split", *(one.url for one in pair))
    assert grouped() == [["0.example/10"], ["1.example/10"]]


def test_prices_are_ordered_with_their_shipping_and_across_currencies(database, tmp_path):
    (tmp_path / "ecb.csv").write_text("Date, USD, GBP, \n02 March 2099, 1.1, 0.8, \n")
    caes("currencies", "load", tmp_path / "ecb.csv")
    store_results(
        database,
        [
            offer(10, 0, price="389", currency="GBP"),
            offer(10, 1, price="439"),
            offer(10, 2, price="435", shipping="9"),
        ],
    )
    assert [
        (one["compared_price"], one["rate_date"], one["cheapest"])
        for one in caes_json("compare")[0]["offers"]
    ] == [
        ("439.00", None, True),
        ("444.00", None, False),
        ("486.25", "2099-03-02", False),
    ]
    assert "486.25 EUR" in caes("compare").output
    caes("currencies", "set", "gbp", "1", "eur")
    assert caes_json("compare")[0]["offers"][0]["currency"] == "GBP"
    caes("currencies", "remove", "GBP")
    assert caes_json("compare")[0]["offers"][0]["currency"] == "EUR"
