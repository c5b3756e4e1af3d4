"""How sure CaES says that it is of an offer."""

import pytest

from caes_spiders.fields.candidates import TAUGHT, Candidate, load_scorer
from caes_spiders.fields.product import read_product
from caes_spiders.page import Page
from caes_spiders.schema.result import OFFER_FIELDS, SURE, is_doubtful
from tests.support.products import BUY, json_ld, offer, product_of, product_page, thing

PRICE = '<p class="price">€29.90</p>'
RIVALS = f'<p class="price">€29.90</p><p class="price">€24.50</p>{BUY}'


def test_a_page_that_agrees_with_its_markup_is_sure():
    product = product_of(f"{PRICE}<p>In stock</p>{BUY}", json_ld(thing(offers=offer("29.90"))))
    assert tuple(product["confidence"]) == OFFER_FIELDS
    assert product["regular_price"] is None
    assert not is_doubtful(product)


@pytest.mark.parametrize(
    ("field", "body", "head"),
    [
        ("price", RIVALS, ""),
        ("price", f"<p>Ask us</p>{BUY}", ""),
        ("price", f"<p><b>€2.10</b> per fathom</p><p><b>€8.40</b></p>{BUY}", ""),
        ("price", f"<p>Me ostamme <b>€21.00</b></p><p>Me myymme <b>€28.40</b></p>{BUY}", ""),
        ("availability", PRICE, ""),
        ("availability", f"{PRICE}<p>Sold out</p>{BUY}", json_ld(thing(offers=offer("29.90")))),
    ],
    ids=[
        "two prices",
        "no price",
        "an unknown measure",
        "unknown labels",
        "no word of stock",
        "a notice against the markup",
    ],
)
def test_weak_or_conflicting_evidence_is_doubtful(field, body, head):
    product = product_of(body, head)
    assert 0 < product["confidence"][field] < SURE
    assert is_doubtful(product)


def test_a_taught_value_is_certain():
    scorer = load_scorer("product").with_taught([Candidate("price", "24.50", TAUGHT)])
    product = read_product(Page(product_page(RIVALS)), scorer)
    assert (product["price"], product["confidence"]["price"]) == ("24.50", 1.0)
