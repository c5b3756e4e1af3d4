"""Products in the data of scripts and attributes."""

import html
import json

import pytest

from caes_spiders import extract
from tests.support.products import BUY, NAME, URL, json_ld, offer, product_of, thing, values

PRODUCT = {"id": 70412, "name": NAME, "brand": "Velda", "price": 8.4, "currency": "AUD", "inStock": False}
STATE = {
    "alsoBought": [{"name": "Velda Toaster", "price": 5.2}],
    "shipping": {"price": 4.95},
    "product": PRODUCT,
}
NUXT_3 = [["ShallowReactive", 1], {"product": 2}, {"name": 3, "brand": 4, "price": 5, "currency": 6, "inStock": 7}, NAME, "Velda", 8.4, "AUD", False]  # fmt: skip
STREAM = "5:" + json.dumps(["$", "div", None, STATE]) + "\n"
APOLLO = {
    "Product:1": {
        "name": NAME,
        "brand": {"__ref": "Brand:7"},
        "price": {"__ref": "Money:1"},
        "availability": "OUT_OF_STOCK",
    },
    "Brand:7": {"name": "Velda"},
    "Money:1": {"centAmount": 840, "currencyCode": "AUD"},
}
EMBEDDINGS = {
    "Next.js": f'<script id="__NEXT_DATA__" type="application/json">{json.dumps({"props": {"pageProps": STATE}})}</script>',
    "Next.js stream": "".join(f"<script>self.__next_f.push([1,{json.dumps(part)}])</script>" for part in (STREAM[:150], STREAM[150:])),
    "assigned state": f"<script>window.__INITIAL_STATE__ = {json.dumps(STATE)};</script>",
    "JSON.parse": f"<script>window.__STATE__ = JSON.parse({json.dumps(json.dumps(STATE))});</script>",
    "JavaScript": f"<script>var product = {{name: '{NAME}', brand: 'Velda', price: '8.40', currency: 'AUD', inStock: false,}};</script>",
    "Nuxt 2": f'<script>window.__NUXT__=(function(a,b){{return {{data:[{{product:{{name:"{NAME}",brand:"Velda",price:b,currency:"AUD",inStock:a}}}}]}}}}(false,8.4));</script>',
    "Nuxt 3": f'<script id="__NUXT_DATA__" type="application/json">{json.dumps(NUXT_3)}</script>',
    "Apollo": f"<script>window.__APOLLO_STATE__={json.dumps(APOLLO)}</script>",
    "Angular": '<script id="app-state" type="application/json">' + json.dumps(STATE).replace('"', "&q;") + "</script>",
    "attribute": f'<div data-page="{html.escape(json.dumps({"props": STATE}))}"></div>',
}  # fmt: skip


@pytest.mark.parametrize("embedded", EMBEDDINGS.values(), ids=EMBEDDINGS)
def test_a_product_is_read_from_a_framework_s_state(embedded):
    product = product_of(embedded)
    assert values(product, "price", "currency", "brand", "availability") == (
        "8.40",
        "AUD",
        "Velda",
        "OutOfStock",
    )


@pytest.mark.parametrize("title", [NAME, "Hearth Goods"])
@pytest.mark.parametrize(
    "embedded", [EMBEDDINGS["Next.js"], EMBEDDINGS["Nuxt 3"], json_ld(thing(offers=offer(8.4)))]
)
def test_a_page_whose_product_is_only_in_its_data_needs_no_browser(embedded, title):
    shell = f'<html><head><title>{title}</title><script src="/app.js"></script></head><body><div id="root"></div>{embedded}'
    result = extract(shell, URL, extractors=["product"])
    assert result.problem is None
    assert values(result.product, "name", "price") == (NAME, "8.40")


def test_a_shell_with_other_data_still_needs_a_browser():
    state = {"category": {"name": "Kettles", "products": [PRODUCT, PRODUCT | {"name": "Velda Toaster"}]}}
    shell = f'<title>Kettles</title><div id="root"></div><script>window.state = {json.dumps(state)}</script>'
    assert extract(shell, URL).problem == "needs_javascript"


@pytest.mark.parametrize(
    "state",
    [
        {"shipping": {"price": 4.95}},
        {"deliveryPrice": 4.95},
        {"cart": {"items": [{"name": "Tea", "price": 3}]}},
        {"giftWrap": {"name": "Gift wrap", "price": 2.5}},
        {"recommendations": [{"name": "Orla K3 Kettle", "price": 30}]},
        {"product": {"name": NAME, "shipping": {"price": 4.95}}},
        {"config": {"freeShippingPrice": 50, "currency": "EUR"}},
    ],
)
def test_other_amounts_in_a_script_are_no_price(state):
    assert (
        product_of(f"<p>Ask us for a quote.</p><script>window.state = {json.dumps(state)}</script>")["price"]
        is None
    )


@pytest.mark.parametrize(
    "prices",
    [
        {"price": 29.9, "listPrice": 39.9},
        {"price": 39.9, "salePrice": 29.9},
        {"price": {"current": {"value": 29.9}, "was": {"value": 39.9}}},
        {"prices": {"price": "2990", "regular_price": "3990", "currency_minor_unit": 2}},
        {"priceInCents": 2990, "originalPriceInCents": 3990},
        {"priceRange": {"minimum_price": {"regular_price": {"value": 39.9}, "final_price": {"value": 29.9}}}},
        {
            "productNumber": "SW10001",
            "calculatedPrice": {"unitPrice": 29.9, "listPrice": {"price": 39.9, "discount": -10}},
        },
        {"price_amount": 29.9, "price_tax_exc": 24.92, "price_without_reduction": 39.9},
    ],
)
def test_the_keys_tell_the_price_from_the_former_one(prices):
    script = f"<script>window.state = {json.dumps({'product': {'name': NAME, **prices}})}</script>"
    assert values(product_of(script), "price", "regular_price") == ("29.90", "39.90")


SHOPIFY = {
    "title": NAME, "vendor": "Velda", "price": 1900, "options": ["Size", "Colour"],
    "variants": [
        {"id": 4101, "title": "S / Red", "option1": "S", "option2": "Red", "sku": "K2-S", "price": 1900, "compare_at_price": None, "available": True},
        {"id": 4102, "title": "L / Red", "option1": "L", "option2": "Red", "sku": "K2-L", "price": 2400, "compare_at_price": 3000, "available": False},
    ],
}  # fmt: skip
WOOCOMMERCE = [
    {"variation_id": 4101, "attributes": {"attribute_pa_size": "s", "attribute_colour": "Red"}, "display_price": 19.0, "display_regular_price": 19.0, "sku": "K2-S", "is_in_stock": True},
    {"variation_id": 4102, "attributes": {"attribute_pa_size": "l", "attribute_colour": "Red"}, "display_price": 24.0, "display_regular_price": 30.0, "sku": "K2-L", "is_in_stock": False},
]  # fmt: skip
MAGENTO = {
    "attributes": {
        "144": {"code": "size", "options": [{"id": "167", "label": "S", "products": ["4101"]}, {"id": "169", "label": "L", "products": ["4102"]}]},
        "93": {"code": "colour", "options": [{"id": "58", "label": "Red", "products": ["4101", "4102"]}]},
    },
    "optionPrices": {"4101": {"oldPrice": {"amount": 19.0}, "finalPrice": {"amount": 19.0}}, "4102": {"oldPrice": {"amount": 30.0}, "finalPrice": {"amount": 24.0}}},
    "sku": {"4101": "K2-S", "4102": "K2-L"},
    "salable": {"144": {"167": ["4101"]}, "93": {"58": ["4101"]}},
}  # fmt: skip
SHOPWARE = {"product": {"translated": {"name": NAME}, "children": [
    {"productNumber": f"K2-{size}", "available": size == "S", "calculatedPrice": {"unitPrice": price, "listPrice": former and {"price": former}},
     "options": [{"name": size, "group": {"name": "Size"}}, {"name": "Red", "group": {"name": "Colour"}}]}
    for size, price, former in (("S", 19.0, None), ("L", 24.0, 30.0))
]}}  # fmt: skip
ANY_STATE = {"product": {"name": NAME, "variants": [
    {"id": "a1", "sku": "K2-S", "size": "S", "colour": "Red", "price": 19.0, "inStock": True},
    {"id": "a2", "sku": "K2-L", "size": "L", "colour": "Red", "price": 24.0, "wasPrice": 30.0, "inStock": False},
]}}  # fmt: skip
PLATFORMS = {
    "Shopify": (f'<script type="application/json" id="ProductJson-1">{json.dumps(SHOPIFY)}</script>', "?variant=4102"),
    "WooCommerce": (
        f'<form data-product_variations="{html.escape(json.dumps(WOOCOMMERCE))}"><select name="attribute_pa_size"><option value="s">S</option><option value="l">L</option></select></form>',
        "?attribute_pa_size=l&attribute_colour=Red",
    ),
    "Magento": (f'<script type="text/x-magento-init">{json.dumps({"#form": {"configurable": {"spConfig": MAGENTO}}})}</script>', "#144=169&93=58"),
    "Shopware": (f"<script>window.state = {json.dumps(SHOPWARE)}</script>", "?number=K2-L"),
    "any state": (f"<script>window.state = {json.dumps(ANY_STATE)}</script>", "?sku=K2-L"),
}  # fmt: skip


@pytest.mark.parametrize(("embedded", "query"), PLATFORMS.values(), ids=PLATFORMS)
def test_a_platform_s_variants_have_their_options_and_the_address_chooses_one(embedded, query):
    body = f'<p class="price">€19.00</p>{BUY}{embedded}'
    fields = ("price", "regular_price", "currency", "sku", "availability")
    small, large = ("19.00", None, "EUR", "K2-S", "InStock"), ("24.00", "30.00", "EUR", "K2-L", "OutOfStock")
    product = product_of(body)
    assert values(product, *fields) == small
    assert [values(variant, *fields) for variant in product["variants"]] == [small, large]
    assert [variant["options"] for variant in product["variants"]] == [
        {"size": size, "colour": "Red"} for size in "SL"
    ]
    assert [variant["name"] for variant in product["variants"]] == ["S / Red", "L / Red"]
    assert values(product_of(body, url=URL + query), *fields) == large


@pytest.mark.parametrize(
    ("small", "large", "body", "options"),
    [
        ({"name": f"{NAME} - Red / S"}, {"name": f"{NAME} - Red / L"}, "", {"color": "Red", "size": "L"}),
        ({"name": f"{NAME} (1 l)"}, {"name": f"{NAME} (2 l)"}, "", {"size": "2 l"}),
        (
            {"name": "Oak"},
            {"name": "Ash"},
            '<input type="radio" name="options[Wood]" value="Oak">',
            {"wood": "Ash"},
        ),
        ({"url": "?size=s"}, {"url": "?size=l"}, "", {"size": "l"}),
        ({}, {}, '<script>var sizes = [{"sku": "K2-2", "size": "L", "price": 24}]</script>', {"size": "L"}),
    ],
)
def test_a_variant_s_options_are_found_wherever_the_page_keeps_them(small, large, body, options):
    offers = [offer(19, sku="K2-1", **small), offer(24, sku="K2-2", **large)]
    variant = product_of(body, json_ld(thing(offers=offers)))["variants"][1]
    assert variant["options"] == options
    assert variant["name"]


def test_offers_in_markup_take_their_options_from_the_platform_or_from_the_form():
    markup = json_ld(thing(offers=[offer(19, url="?variant=4101"), offer(24, url="?variant=4102")]))
    menu = '<label for="s">Size</label><select id="s"><option value="4101">S - €19</option><option value="4102">L - €24</option></select>'
    for body in (PLATFORMS["Shopify"][0], menu):
        assert [variant["options"]["size"] for variant in product_of(body, markup)["variants"]] == ["S", "L"]
