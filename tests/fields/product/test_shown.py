import json

import pytest

from caes_spiders import extract


def product_of(body, url="https://shop.example/item", head=""):
    return extract(
        f"<html><head><title>Orla K2</title>{head}</head><body><h1>Orla K2</h1>{body}",
        url,
        extractors=["product"],
    ).product


@pytest.mark.parametrize(
    ("ending", "shown", "stock", "price", "currency"),
    [
        ("sk", "1 299,90 €", "Vypredané", "1299.90", "EUR"),
        ("cz", "12 990,- Kč", "Vyprodáno", "12990", "CZK"),
        ("pl", "249,99 zł", "Produkt niedostępny", "249.99", "PLN"),
        ("ua", "1 499 грн", "Немає в наявності", "1499", "UAH"),
        ("ru", "2 990 ₽", "Нет в наличии", "2990", "RUB"),
        ("de", "1.049,00 €", "Ausverkauft", "1049.00", "EUR"),
        ("fr", "19,90 €", "Rupture de stock", "19.90", "EUR"),
        ("ch", "CHF 1'299.00", "Nicht lieferbar", "1299.00", "CHF"),
        ("jp", "12,800円", "在庫切れ", "12800", "JPY"),
        ("cn", "¥399.00", "缺货", "399.00", "CNY"),
        ("kr", "59,000원", "품절", "59000", "KRW"),
        ("com.au", "$49.95", "Sold out", "49.95", "AUD"),
    ],
)
def test_price_currency_and_stock_are_read_from_the_visible_page(ending, shown, stock, price, currency):
    product = product_of(f'<div class="price">{shown}</div><p>{stock}</p>', f"https://shop.{ending}/item")
    assert (product["price"], product["currency"], product["availability"]) == (price, currency, "OutOfStock")


def test_the_price_is_what_a_buyer_pays_now():
    body = """<p>Free delivery on orders over $50.00</p><p>Was <span>$129.00</span></p><p>or $8.25 per month</p>
    <p><span>$99.00</span></p><button>Add to cart</button><h2>You may also like</h2><a href="/b">Orla K1 $19.00</a>"""
    product = product_of(body)
    assert (product["price"], product["regular_price"]) == ("99.00", "129.00")


@pytest.mark.parametrize(
    ("shown", "price", "regular"),
    [
        ('<span class="regular-price">€40.00</span><b class="current-price">€30.00</b>', "30.00", "40.00"),
        ('<span class="price">39<sup>99</sup></span> <del>52,50</del>', "39.99", "52.50"),
        ("<b>CHF 35.–</b> <span>statt 42.–</span>", "35", "42"),
        ("<span>$30.00</span> – <span>$40.00</span>", "30.00", None),
    ],
)
def test_a_reduced_price_needs_no_label_of_its_own(shown, price, regular):
    product = product_of(f"<div>{shown}</div><button>Add to cart</button>")
    assert (product["price"], product["regular_price"]) == (price, regular)


@pytest.mark.parametrize("count", [1, 2, 4])
@pytest.mark.parametrize("own", ["<p>Sold out</p>", "<p>Free</p><button>Add to cart</button>"])
@pytest.mark.parametrize(
    "card",
    [
        '<div><a href="/{0}"><h3>Toaster T{0}</h3></a><span class="price">€2{0}.90</span></div>',
        '<a href="/{0}"><h3>Toaster T{0}</h3><p class="price">€2{0}.90</p></a>',
    ],
)
def test_a_product_with_no_price_takes_none_from_a_suggestion(card, own, count):
    cards = "".join(map(card.format, range(count)))
    assert product_of(f"{own}<section><h2>You may also like</h2>{cards}</section>")["price"] is None


def test_a_price_may_stand_below_the_suggestions():
    body = """<section><h2>Similar models</h2><div><a href="/b">Orla K1</a></div></section>
    <div><p class="price">€49.00</p><button>Add to cart</button><a href="/help">Returns</a></div>"""
    assert product_of(body)["price"] == "49.00"


@pytest.mark.parametrize("bid", ["Current bid: $260", "<b>$260</b> <span>4 bids</span>"])
def test_an_auction_costs_what_the_bidding_has_reached(bid):
    markup = json.dumps({"@type": "Product", "name": "Orla K2", "offers": {"price": 80}})
    body = f"<p>Opening price $80</p><p>{bid}</p><p>Next bid $280</p>"
    assert product_of(body, head=f'<script type="application/ld+json">{markup}</script>')["price"] == "260"


def test_markup_that_was_escaped_twice_reads_as_text():
    markup = json.dumps({"@type": "Product", "name": "Orla K2", "brand": "L&amp;#8217;Orla &amp; Co"})
    assert (
        product_of("", head=f'<script type="application/ld+json">{markup}</script>')["brand"] == "L’Orla & Co"
    )


def test_a_notice_about_another_country_is_no_stock_notice():
    body = "<p>$9.00</p><p>Not available in Norway.</p><button>Add to cart</button>"
    assert product_of(body)["availability"] == "InStock"


def test_no_price_is_better_than_a_suggestion_s():
    cards = "".join(
        f'<li><a href="/{n}"><h3>Orla K{n}</h3><span class="price">${n}9.00</span></a></li>'
        for n in (3, 4, 5)
    )
    assert product_of(f"<p>Out of stock</p><h2>You may also like</h2><ul>{cards}</ul>")["price"] is None


def test_labelled_codes_are_read_and_a_gtin_must_pass_its_check():
    product = product_of("<p>€5.00</p><p>Артикул: KT-2041</p><p>MPN: OK2-EU</p><p>EAN: 4006381333931</p>")
    assert (product["sku"], product["mpn"], product["gtin"]) == ("KT-2041", "OK2-EU", "4006381333931")
    assert product_of("<p>€5.00</p><p>EAN: 4006381333932</p>")["gtin"] is None


def test_a_group_gives_its_variants():
    variants = [
        {
            "@type": "Product",
            "name": f"Orla K2 {colour}",
            "sku": f"K2-{colour}",
            "offers": {"price": price, "priceCurrency": "EUR"},
        }
        for colour, price in (("red", 39.9), ("blue", 44.9))
    ]
    group = json.dumps({"@graph": [{"@type": "ProductGroup", "name": "Orla K2", "hasVariant": variants}]})
    product = product_of("", head=f'<script type="application/ld+json">{group}</script>')
    assert [(variant["sku"], variant["price"]) for variant in product["variants"]] == [
        ("K2-red", "39.90"),
        ("K2-blue", "44.90"),
    ]
    assert product["price"] == "39.90"


@pytest.mark.parametrize(
    "markup",
    [
        '<meta property="product:price:amount" content="39.90"><meta property="product:price:currency" content="EUR">',
        '<div typeof="schema:Product"><div property="offers" typeof="Offer"><meta property="price" content="39.90"><meta property="priceCurrency" content="EUR"></div></div>',
        '<script>window.state = {"product": {"name": "Orla K2", "price": 39.90, "currency": "EUR"}}</script>',
    ],
    ids=["Open Graph", "RDFa", "script"],
)
def test_a_price_that_is_only_in_markup_is_found(markup):
    product = product_of(markup)
    assert (product["price"], product["currency"]) == ("39.90", "EUR")
