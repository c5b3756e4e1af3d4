"""A correction reaches the variants, and so the offers."""

import pytest

from caes_spiders import Profile, extract, learn_fields
from caes_spiders.offers.page_offers import page_offers
from tests.support.products import BUY, URL, json_ld, offer, product_page, thing

SIZES = [offer(price, sku=f"K2-{size}", name=size) for size, price in (("S", 50), ("M", 50), ("L", 70))]
BODY = f"""<p class="price">€50.00</p><p class="club">Club: €41.00</p><p class="note">Ask at the counter</p>{BUY}
<p class="blurb">Short and stout</p>"""
PAGE = product_page(BODY, json_ld(thing(offers=SIZES, description="A kettle that boils water in no time.")))


def corrected(values, url=URL):
    result = extract(PAGE, url, profile=Profile(fields=learn_fields([(PAGE, url, values)])))
    return page_offers(result)


@pytest.mark.parametrize(
    ("url", "prices"), [(URL, [41, 41, 70]), (f"{URL}?sku=K2-L", [50, 50, 41])], ids=["from", "chosen"]
)
def test_a_corrected_price_reaches_the_variants_that_the_page_s_price_is_for(url, prices):
    assert [float(one["price"]) for one in corrected({"price": "€41.00"}, url)] == prices


@pytest.mark.parametrize(("url", "sold_out"), [(URL, [True] * 3), (f"{URL}?sku=K2-M", [False, True, False])])
def test_corrected_stock_reaches_the_variant_on_show_or_else_all(url, sold_out):
    offers = corrected({"out of stock": "Ask at the counter"}, url)
    assert [one["availability"] == "OutOfStock" for one in offers] == sold_out


def test_a_taught_description_is_the_product_s():
    assert {one["description"] for one in corrected({"description": "Short and stout"})} == {
        "Short and stout"
    }
