"""What completes an offer: its delivery charge, and the number in stock."""

import pytest

from tests.support.products import BUY, json_ld, offer, product_of, thing, values

PRICE = '<p class="price">€29.90</p>'


@pytest.mark.parametrize(
    ("line", "shipping"),
    [
        ("+ €4.95 shipping", "4.95"),
        ("Delivery: €6.50<br>Express delivery: €12.00", "6.50"),
        ("zzgl. 3,90 € Versand", "3.90"),
        ("FREE delivery Thursday", "0"),
        ("Livraison gratuite", "0"),
        ("Free delivery over €20", "0"),
        ("Free delivery over €50", None),
        ("Delivery €3.95. Free delivery on orders over €50", "3.95"),
        ("Free shipping for members", None),
        ("Delivery in 3 days", None),
    ],
)
def test_the_cheapest_delivery_that_anyone_gets(line, shipping):
    assert values(product_of(f"{PRICE}<p>{line}</p>{BUY}"), "price", "shipping") == ("29.90", shipping)


def rate(value):
    return {"@type": "OfferShippingDetails", "shippingRate": {"@type": "MonetaryAmount", "value": value}}


@pytest.mark.parametrize(
    ("terms", "shipping"),
    [
        ({"shippingDetails": [rate(9.9), rate("4.50")]}, "4.50"),
        ({"shippingDetails": rate(0)}, "0"),
        ({"priceSpecification": {"@type": "DeliveryChargeSpecification", "price": "2.95"}}, "2.95"),
    ],
)
def test_a_stated_delivery_charge(terms, shipping):
    product = product_of(BUY, json_ld(thing(offers=offer("29.90", **terms))))
    assert values(product, "price", "shipping") == ("29.90", shipping)


@pytest.mark.parametrize(
    ("notice", "quantity"),
    [
        ("Only 3 left in stock.", 3),
        ("In stock (22 available)", 22),
        ("Stock: 12", 12),
        ("Nur noch 2 Stück auf Lager", 2),
        ("Skladem 5 ks", 5),
        ("Skladem > 5 ks", None),
        ("More than 10 in stock", None),
        ("10+ in stock", None),
        ("In stock, ships in 2 days", None),
        ("Lieferbar in 2-3 Tagen", None),
    ],
)
def test_the_number_in_stock(notice, quantity):
    product = product_of(f"{PRICE}<p>{notice}</p>{BUY}")
    assert values(product, "availability", "quantity") == ("InStock", quantity)


def test_a_stated_number_in_stock():
    level = {"@type": "QuantitativeValue", "value": 7}
    assert product_of(BUY, json_ld(thing(offers=offer("29.90", inventoryLevel=level))))["quantity"] == 7
