"""Lists that a page holds as data."""

import json

import pytest

from caes_spiders import extract
from tests.support import pages

SITE = "https://shop.example.de"


def records_of(*members, main=""):
    """Return the records of three products, which have these members in turn."""
    products = [{"name": f"Muesli {n}", **members[n % len(members)]} for n in range(3)]
    script = f'<script type="application/json">{json.dumps({"products": products})}</script>'
    page = pages.framed("Breakfast", f"<h1>Breakfast</h1>{main}{script}")
    return extract(page, f"{SITE}/c/breakfast", extractors=["records"]).records


@pytest.mark.parametrize(
    ("members", "price", "regular"),
    [
        ({"handle": "m", "price": 1999, "compare_at_price": 2500}, "19.99", "25.00"),
        ({"handle": "m", "price": 36}, "36", None),
        ({"price": 1999}, "1999", None),
        ({"priceInCents": 1999}, "19.99", None),
        ({"prices": {"price": {"value": 8.5}, "retailPrice": {"value": 9.5}}}, "8.50", "9.50"),
        ({"price": {"current": 8.5, "was": 9.5, "productOrder": 2}}, "8.50", "9.50"),
        ({"displayPrice": {"min": 8.5, "max": 12}, "regularPrice": 12}, "8.50", "12"),
        ({"price": 8.5, "lowestPrice": 7, "priceId": 3, "price_range": "5 - 10 €"}, "8.50", None),
        ({"price": 8.5, "price_tax_exc": 7.14, "price_tiers": {"min": 6}}, "8.50", None),
    ],
)
def test_the_price_is_found_among_the_other_numbers(members, price, regular):
    assert [(one["price"], one["regular_price"]) for one in records_of(members)] == [(price, regular)] * 3


def test_a_record_has_a_plain_name_an_address_and_a_currency():
    record = records_of({"name": "Oat%20%26%20Nut", "handle": "oat-nut", "price": "4.50"})[0]
    assert (record["title"], record["url"], record["currency"]) == (
        "Oat & Nut",
        f"{SITE}/products/oat-nut",
        "EUR",
    )
    assert records_of({"price": {"value": 4, "currency": "CHF"}})[0]["currency"] == "CHF"


def test_banners_with_one_sum_among_them_do_not_hide_the_list():
    texts = ("Oats for all", "Meet the millers", "Gifts at €20.00", "Our new flakes", "Breakfast in bed")
    banners = "".join(f'<li><img src="/b.jpg"><h3><a href="/{len(one)}">{one}</a></h3></li>' for one in texts)
    records = records_of({"price": 4}, main=f"<ul>{banners}</ul>")
    assert [record["title"] for record in records] == ["Muesli 0", "Muesli 1", "Muesli 2"]
