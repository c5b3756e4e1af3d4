"""Whatever a page declares, the product is read without a crash and is of the promised form."""

import html
import json
import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.fields.candidates import TAUGHT, Candidate, load_scorer
from caes_spiders.fields.product import read_product
from caes_spiders.page import Page
from tests.support.products import BUY, NAME, URL, product_page

KEYS = [
    "@type",
    "@id",
    "name",
    "title",
    "offers",
    "price",
    "lowPrice",
    "priceCurrency",
    "priceSpecification",
    "availability",
    "hasVariant",
    "isVariantOf",
    "itemOffered",
    "sku",
    "gtin13",
    "brand",
    "image",
    "aggregateRating",
    "ratingValue",
    "bestRating",
    "reviewCount",
    "url",
    "variants",
    "options",
    "option1",
    "product",
    "optionPrices",
    "attributes",
    "salable",
    "finalPrice",
    "amount",
    "products",
    "__ref",
    "currency_minor_unit",
    "centAmount",
    "fractionDigits",
    "inStock",
    "additionalProperty",
    "variesBy",
    "description",
    "rating",
    "size",
    "compare_at_price",
    "display_price",
]
SCALARS = [
    None,
    True,
    False,
    0,
    -5,
    2,
    1990,
    10**30,
    1e300,
    1e-9,
    19.9,
    float("nan"),
    "",
    " ",
    "²",
    "٣",
    "#a",
    "19.90",
]
SCALARS += [NAME, "Product", "ProductGroup", "Offer", "EUR", "http://[", "?v=1", "1e5", "9" * 40, "InStock"]


def any_value(random, depth):
    shape = random.random() if depth else 1
    if shape < 0.15:
        return [any_value(random, depth - 1) for _ in range(random.randrange(3))]
    return any_object(random, depth - 1) if shape < 0.45 else random.choice(SCALARS)


def any_object(random, depth=3):
    return {key: any_value(random, depth) for key in random.sample(KEYS, random.randrange(10))}


def read(body, scorer=None):
    return read_product(Page(product_page(body), URL + "?v=1"), scorer or load_scorer("product"))


@given(st.integers())
def test_any_json_gives_a_product_of_the_promised_form(seed):
    random = Random(seed)
    members, parts = any_object(random), [any_object(random) for _ in range(random.randrange(4))]
    nested = dict.fromkeys(("offers", "variants", "hasVariant"), parts)
    text = json.dumps({"@type": "Product", "name": NAME, "price": 5, **nested, **members})
    body = f'<script type="application/ld+json">{text}</script><script>var product = {text}</script>'
    product = read(f'{body}<form data-product_variations="{html.escape(json.dumps(parts))}"></form>')
    for offer in (product, *product["variants"]):
        assert all(re.fullmatch(r"\d+(\.\d+)?", offer[key] or "0") for key in ("price", "regular_price"))
        assert re.fullmatch("[A-Z]{3}", offer["currency"] or "EUR")
        assert offer["availability"] in ("InStock", "OutOfStock", None)
        assert not offer["regular_price"] or float(offer["regular_price"]) > float(offer["price"])


@pytest.mark.parametrize(
    "body",
    [
        "<script>" + '{"price":' * 20_000 + "</script>",
        "<script>var a = " + "{price: [" * 20_000 + "</script>",
        "<script>" + "x = {price: 'a" * 20_000 + "</script>",
        '<script id="__NUXT_DATA__">'
        + json.dumps([{"price": n + 1, "b": n + 1} for n in range(200)])
        + "</script>",
        '<div itemscope itemtype="https://schema.org/Product">' + '<span itemprop="name">long text ' * 400,
        '<div id="a" itemscope itemtype="https://schema.org/Product" itemprop="offers" itemref="a b"></div>'
        '<div id="b" itemscope itemtype="https://schema.org/Offer" itemprop="itemOffered" itemref="a"></div>',
    ],
    ids=[
        "nested JSON",
        "nested literal",
        "open strings",
        "shared values",
        "nested properties",
        "circular itemref",
    ],
)
def test_a_tangled_declaration_leaves_the_shown_price(body):
    assert read(f'<p class="price">€9.00</p>{BUY}{body}')["price"] == "9.00"


@pytest.mark.parametrize("page", ["", "<title>Kettle</title>", "<h1></h1><img src=a.jpg>", "<h1>|</h1>€5"])
def test_a_nearly_empty_page_has_no_brand_and_no_code(page):
    product = read_product(Page(page), load_scorer("product")) or {}
    assert (product.get("brand"), product.get("sku")) == (None, None)


def test_the_other_fields_follow_a_taught_price():
    body = "<p><s>€39.90</s> €29.90</p><div><div><p>Set: <s>£80.00</s> £60.00</p></div></div>"
    product = read(body, load_scorer("product").with_taught([Candidate("price", "60.00", TAUGHT)]))
    assert (product["price"], product["regular_price"], product["currency"]) == ("60.00", "80.00", "GBP")
