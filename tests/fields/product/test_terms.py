"""What completes an offer: its delivery charge, the number in stock, its sellers and its other prices."""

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
        ("Free tracked delivery above €80", None),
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


def other_prices(product):
    return [(one["kind"], one["price"]) for one in product["other_prices"]]


@pytest.mark.parametrize(
    ("line", "kind", "amount"),
    [
        ("€24.90 with coupon", "coupon", "24.90"),
        ("Save €5.00 with coupon", "coupon", "24.90"),
        ("Mit Gutschein: 26,90 €", "coupon", "26.90"),
        ("Subscribe &amp; Save: €26.91", "subscription", "26.91"),
        ("Lowest price in the last 30 days: €27.50", "lowest_30_days", "27.50"),
        ("Najniższa cena z 30 dni przed obniżką: 34,00 €", "lowest_30_days", "34.00"),
        ("€25.00 each when you buy 2", "bulk", "25.00"),
        ("25,00 € przy zakupie 3 szt.", "bulk", "25.00"),
        ("ab 10 Stück 22,00 €", "bulk", "22.00"),
        ("2,33 €/lt", "unit", "2.33"),
    ],
)
@pytest.mark.parametrize("layout", ["{price}<p>{line}</p>", "<p>{line}</p>{price}"])
def test_a_price_on_other_terms_is_set_apart(layout, line, kind, amount):
    product = product_of(layout.format(price=PRICE, line=line) + BUY)
    assert values(product, "price", "regular_price") == ("29.90", None)
    assert other_prices(product) == [(kind, amount)]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Olive Oil 500 ml", [{"kind": "unit", "price": "59.80", "label": "per l"}]),
        ("Pale Ale 6 x 330 ml", [{"kind": "unit", "price": "15.10", "label": "per l"}]),
        ("Kaffeebohnen 1,5 kg", [{"kind": "unit", "price": "19.93", "label": "per kg"}]),
        ("Orla Kettle 1.7 l", []),
        ("Orvex G7 Gaming 8G", []),
        ("Orla Phone 5G 128 GB", []),
        ("Green Tea, 100 tea bags, 250 g", []),
    ],
)
def test_a_unit_price_is_worked_out_from_the_pack_s_size(name, expected):
    assert product_of(PRICE + BUY, name=name)["other_prices"] == expected


def test_a_price_for_a_pack_with_a_reference_quantity_is_the_price():
    pack = {"value": 200, "unitCode": "MLT", "valueReference": {"value": 1, "unitCode": "LTR"}}
    terms = {"@type": "UnitPriceSpecification", "price": 8, "priceCurrency": "EUR", "referenceQuantity": pack}
    product = product_of(BUY, json_ld(thing(offers={"@type": "Offer", "priceSpecification": terms})))
    assert (product["price"], other_prices(product)) == ("8", [("unit", "40.00")])


def sellers(product):
    return [tuple(one.values()) for one in product["sellers"]]


@pytest.mark.parametrize(
    "others",
    [
        "<div><h2>Other sellers</h2><div><b>€27.00</b> + €4.50 shipping <p>Used</p><p>Sold by: Byte Loft</p></div>"
        "<div><b>€31.00</b><p>Sold out</p><p>Sold by: Quay</p></div></div>",
        '<h2>Weitere Angebote</h2><table><tr><td><a href="/s/1">Byte Loft</a><td>Gebraucht<td>27,00 €'
        '<td>zzgl. 4,50 € Versand<tr><td><a href="/s/2">Quay</a><td><td>31,00 €<td>Ausverkauft</table>',
    ],
    ids=["boxes", "a table"],
)
def test_other_sellers_are_listed_and_leave_the_buy_box_alone(others):
    product = product_of(f"<div>{PRICE}{BUY}<p>Ships from us and sold by Northpeak</p></div>{others}")
    assert values(product, "price", "regular_price", "shipping", "condition") == ("29.90", None, None, None)
    assert sellers(product) == [
        ("Northpeak", "29.90", None, None, "InStock"),
        ("Byte Loft", "27.00", "4.50", "used", None),
        ("Quay", "31.00", None, None, "OutOfStock"),
    ]


def test_stated_sellers():
    offers = [
        offer("29.90", seller="Quay"),
        offer("35", "OutOfStock", seller="Loft", shippingDetails=rate(3)),
    ]
    assert sellers(product_of(PRICE + BUY, json_ld(thing(offers=offers)))) == [
        ("Quay", "29.90", None, None, "InStock"),
        ("Loft", "35", "3", None, "OutOfStock"),
    ]
