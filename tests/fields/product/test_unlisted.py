"""Wording that no list has, and markup whose classes say nothing."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import extract
from caes_spiders.schema.result import SURE
from tests.support.products import BUY, json_ld, offer, product_of, product_page, thing, values

PRICE = '<div class="price">€29.90</div>'
FEATURES = "<ul>" + "<li>Steel</li>" * 9 + "</ul>"
# No list has a word with these letters.
unknown_words = st.text("qxzjk", min_size=4, max_size=9)


@given(
    unknown_words,
    st.sampled_from(["{words} <b>€{amount}</b>", "<b>€{amount}</b> /{words}"]),
    st.integers(1, 28),
)
def test_an_amount_among_unknown_words_is_never_a_sure_price_beside_a_plain_one(words, line, amount):
    qualified = line.format(words=words, amount=f"{amount}.50")
    product = product_of(f'<div class="price">{qualified}</div>{FEATURES}<div>€29.90</div>{BUY}')
    assert product["price"] == "29.90" or product["confidence"]["price"] < SURE


@pytest.mark.parametrize("line", ["Only <b>€29.90</b> each", "Unser Knüller <b>29,90 €</b>"])
def test_a_lone_amount_is_sure_whatever_its_words(line):
    product = product_of(f'<div class="price">{line}</div>{BUY}')
    assert (product["price"], product["confidence"]["price"] >= SURE) == ("29.90", True)


@pytest.mark.parametrize(
    "other",
    ["12 offres à partir de <b>24,10 €</b>", "Inne oferty od <b>24,10 €</b>", "<b>0,21 €</b> / lavado"],
)
def test_a_plain_amount_beats_a_qualified_one_before_it(other):
    product = product_of(f"<p>{other}</p><div>29,90 €</div>{BUY}")
    assert values(product, "price", "regular_price") == ("29.90", None)


@pytest.mark.parametrize(
    "sale",
    [
        "<div>$39.90</div><div>Now $29.90</div>",
        "<p>R$ 39,90</p><p>R$ 29,90 25% OFF</p>",
        '<div><span class="a">€39.90</span> <span class="b">€29.90</span></div>',
        '<div>$29.90</div><div><span data-strike="true"><span>$39.90</span></span></div>',
        '<span aria-label="Original price $39.90">$39.90</span><span>$29.90</span><span>Limited time</span>',
    ],
)
def test_a_sale_needs_no_telling_class(sale):
    assert values(product_of(sale + BUY), "price", "regular_price") == ("29.90", "39.90")


@pytest.mark.parametrize(
    ("body", "stock"),
    [
        ("<button disabled>Imeisha</button>", "OutOfStock"),
        ("<button>Сагсанд хийх</button>", "InStock"),
        ("<button disabled>Previous</button><button>Next</button><button>Engadir</button>", "InStock"),
        ("<div><button>S</button><button>M</button></div><button disabled>Bitte wählen</button>", "InStock"),
    ],
)
def test_a_button_in_unknown_words_gives_a_doubtful_stock(body, stock):
    product = product_of(PRICE + body)
    assert (product["availability"], product["confidence"]["availability"] < SURE) == (stock, True)


@pytest.mark.parametrize(
    "notice",
    [
        '<style>.pdp .e4{color:red;display: none}</style><div class="e4">Sold out</div>',
        '<div aria-hidden="true">Sold out</div>',
        '<div x-show="!available">Sold out</div>',
        '<div class="collapse">This item is out of stock</div>',
        "<dialog><p>Out of stock</p></dialog>",
        "<details><summary>More</summary><p>Out of stock</p></details>",
        "<p>Red is sold out</p>",
        "<table><tr><th>Bluetooth</th><td>Not available</td></tr></table>",
        '<ul><li><img src="/r.jpg"><p>Currently unavailable.</p></li><li><img src="/b.jpg"></li><li><img src="/g.jpg"></li></ul>',
    ],
)
def test_a_notice_that_is_unseen_or_about_something_else_does_not_beat_an_open_button(notice):
    assert product_of(PRICE + notice + BUY)["availability"] == "InStock"


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><td>Stock</td><td>0</td></tr></table>",
        '<select name="size"><option disabled>S - sold out</option><option disabled>M - sold out</option></select><button disabled>Add to cart</button>',
        "<p>This kettle is sold out. We are working with the maker to bring it back, and hope to have news for you in the spring.</p>",
        '<div class="overflow-hidden"><p>Sold out</p></div>',
        '<img src="/i/btn_soldout.gif">',
    ],
)
def test_sold_out_is_read_from_counts_sizes_prose_and_names(body):
    assert product_of(PRICE + body)["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    "controls",
    [
        "<div><span>Size</span><div><button>38</button><button disabled>39</button><button>40</button></div></div>",
        '<p>Größe wählen</p><ul><li><button>38</button></li><li><button aria-disabled="true">39</button></li><li><button>40</button></li></ul>',
        '<select name="size"><option>38</option><option data-stock="0">39</option><option>40</option></select>',
    ],
)
def test_sizes_need_no_telling_class(controls):
    variants = product_of(PRICE + controls + BUY)["variants"]
    assert [values(one, "name", "availability") for one in variants] == [
        ("38", "InStock"),
        ("39", "OutOfStock"),
        ("40", "InStock"),
    ]


@pytest.mark.parametrize(
    "offers",
    [
        "<h2>Compare sellers</h2><table><tr><th>Seller<th>Price<th>Delivery<tr><td>Sol<td>€27.00<td>€4.00<tr><td>Luna<td>€31.00<td>Free</table>",
        "<h3>Otras opciones de compra</h3><ul><li><span>Vendido por Sol</span> <b>27,00 €</b><li><span>Vendido por Luna</span> <b>31,00 €</b></ul>",
        '<div><div>Diğer satıcılar</div><div><a href="/m/a">Sol</a> <span>€27.00</span></div><div><a href="/m/b">Luna</a> <span>€31.00</span></div></div>',
    ],
)
def test_other_sellers_are_read_from_tables_lists_and_plain_boxes(offers):
    product = product_of(PRICE + BUY + offers)
    assert product["price"] == "29.90"
    assert [values(one, "seller", "price") for one in product["sellers"]] == [
        ("Sol", "27.00"),
        ("Luna", "31.00"),
    ]


@pytest.mark.parametrize(
    ("body", "field", "value"),
    [
        ("<p>Quedan 5 unidades</p>", "quantity", 5),
        ("<p>Осталось 4 шт.</p>", "quantity", 4),
        ("<p>残り3点</p>", "quantity", 3),
        ("<p>3 days left</p>", "quantity", None),
        ("<p>Delivery <b>FREE</b></p>", "shipping", "0"),
        ("<dl><dt>Shipping</dt><dd>Free</dd></dl>", "shipping", "0"),
        ("<p>Delivery</p><p>Free returns</p>", "shipping", None),
    ],
)
def test_counts_and_free_delivery_are_read_in_either_order(body, field, value):
    assert product_of(PRICE + body + BUY)[field] == value


@pytest.mark.parametrize(
    "path", ["p/kettle-2000w-1700ml", "2024/sale50/kettle-v2pro", "summer2024/products/kettle"]
)
def test_a_word_of_the_url_is_no_sku(path):
    assert product_of(PRICE + BUY, url=f"https://hearth.example/{path}")["sku"] is None


def test_a_shown_code_beats_an_internal_one_though_its_label_has_no_colon():
    head = json_ld(thing(sku="44120098123456", offers=offer("29.90")))
    assert product_of(f"{PRICE}<p>Item no. K2-100</p>{BUY}", head)["sku"] == "K2-100"


def test_a_marketplace_is_no_brand_though_its_markup_says_so():
    head = json_ld(thing(name="Steel kettle", brand="Hearth", offers=offer("29.90")))
    assert product_of(f"{PRICE}<p>Sold by Attic Finds</p>{BUY}", head, name="Steel kettle")["brand"] is None


def test_a_lapsed_offer_yields_to_one_that_holds():
    offers = [offer("19.90", priceValidUntil="2019-01-01"), offer("29.90", priceValidUntil="2999-01-01")]
    assert product_of(BUY, json_ld(thing(offers=offers)))["price"] == "29.90"


@pytest.mark.parametrize(
    ("name", "body"),
    [
        ("Kontakt", "<p>Hearth Goods GmbH, Weg 1, 10115 Berlin</p><p>Tel. 030 1234567</p>"),
        ("Sign in", '<form><input><input type="password"><button>Sign in</button></form>'),
        ("About us", '<img src="/a.jpg"><p>We sell kettles.</p>'),
    ],
)
def test_a_page_with_only_a_headline_has_no_product_unless_one_is_asked_for(name, body):
    html = product_page(body, name=name)
    assert extract(html, "https://hearth.example/info").product is None
    assert extract(html, extractors=["product"]).product["name"] == name


@pytest.mark.parametrize(
    ("shown", "language", "price"),
    [
        ("Price: €1.2 million", "en", "1200000"),
        ("$450k", "en", "450000"),
        ("£1.25M", "en", "1250000"),
        ("₹7.5 lakh", "en", "750000"),
        ("1,2 Mio. €", "de", "1200000"),
        ("450 tys. zł", "pl", "450000"),
        ("3,5 млн ₽", "ru", "3500000"),
        ("R$ 450 mil", "pt", "450000"),
        ("€12 Mila dress", "en", "12"),
        ("€5 m", "en", "5"),
        ("5m € 9,90", "de", "9.90"),
        ("<b>€12</b><i>M</i>", "en", "12"),
        ("450 kr", "sv", "450"),
    ],
)
def test_a_word_of_scale_multiplies_a_price(shown, language, price):
    assert product_of(f'<p class="price">{shown}</p>{BUY}', language=language)["price"] == price


@pytest.mark.parametrize(
    "line", ["<b>59,90 €</b><span>ab 3 Stück 50,00 €</span>", "<b>50,00 €</b> ab 3 Stück <b>59,90 €</b>"]
)
def test_words_between_two_amounts_go_with_the_element_that_holds_them(line):
    assert product_of(f"<div>{line}</div>{BUY}")["price"] == "59.90"
