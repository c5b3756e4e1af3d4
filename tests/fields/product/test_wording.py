"""What only the visible page says, in many languages."""

import pytest

from tests.support.products import BUY, json_ld, offer, product_of, thing, values


def rows(*lines):
    return (
        "".join(f'<div class="row">{line}</div>' for line in lines)
        .replace("[", '<span class="price">')
        .replace("]", "</span>")
    )


OTHER_TERMS = [
    ("member", "en", "Member price [£8.00]", "Price [£10.00]"),
    ("member", "en", "[£8.00] Clubcard Price", "[£10.00]"),
    ("member", "de", "Mitgliederpreis [8,00 €]", "Preis [10,00 €]"),
    ("member", "de", "[8,00 €] mit Kundenkarte", "[10,00 €]"),
    ("member", "fr", "Prix adhérent [8,00 €]", "Prix [10,00 €]"),
    ("member", "es", "Precio para socios [8,00 €]", "Precio [10,00 €]"),
    ("member", "it", "Prezzo soci [8,00 €]", "Prezzo [10,00 €]"),
    ("member", "nl", "Ledenprijs [€ 8,00]", "Prijs [€ 10,00]"),
    ("member", "pl", "Cena dla klubowiczów [8,00 zł]", "Cena [10,00 zł]"),
    ("member", "sv", "Medlemspris [8,00 kr]", "Pris [10,00 kr]"),
    ("member", "ru", "Цена по карте [8,00 ₽]", "Цена [10,00 ₽]"),
    ("member", "tr", "Üyelere özel [8,00 TL]", "Fiyat [10,00 TL]"),
    ("member", "zh", "会员价 [¥8.00]", "价格 [¥10.00]"),
    ("net", "en", "[£8.00] ex VAT", "[£10.00] inc VAT"),
    ("net", "en", "Ex Tax: [£8.00]", "[£10.00]"),
    ("net", "de", "[8,00 €] zzgl. MwSt.", "[10,00 €] inkl. MwSt."),
    ("net", "cs", "Cena bez DPH [8,00 Kč]", "Cena s DPH [10,00 Kč]"),
    ("net", "pl", "[8,00 zł] netto", "[10,00 zł] brutto"),
    ("net", "nl", "[€ 8,00] excl. btw", "[€ 10,00] incl. btw"),
    ("net", "es", "[8,00 €] sin IVA", "[10,00 €] IVA incluido"),
    ("net", "it", "[8,00 €] + IVA", "[10,00 €] IVA inclusa"),
    ("net", "sv", "[8,00 kr] exkl. moms", "[10,00 kr] inkl. moms"),
    ("net", "tr", "[8,00 TL] + KDV", "KDV dahil [10,00 TL]"),
    ("instalment", "en", "[$8.00]/mo for 2 months", "Full retail price: [$10.00]"),
    ("instalment", "en", "4 payments of [$8.00]", "[$10.00]"),
    ("instalment", "de", "[8,00 €] mtl.", "Einmalig [10,00 €]"),
    ("instalment", "fr", "[8,00 €] par mois", "Prix comptant [10,00 €]"),
    ("instalment", "pt", "12x de [R$ 8,00] sem juros", "[R$ 10,00] à vista"),
    ("instalment", "es", "6 cuotas de [8,00 €]", "[10,00 €]"),
    ("instalment", "cs", "[8,00 Kč] měsíčně", "[10,00 Kč]"),
    ("unit", "en", "[£8.00]/kg", "[£10.00]"),
    ("unit", "de", "Grundpreis: [8,00 €] / 1 l", "[10,00 €]"),
    ("unit", "de", "1 kg = [8,00 €]", "[10,00 €]"),
    ("bulk", "en", "Buy 10 for [$8.00] each", "[$10.00]"),
    ("bulk", "de", "ab 10 Stück [8,00 €]", "[10,00 €]"),
    ("used", "en", "Used from [$8.00]", "Buy new [$10.00]"),
    ("used", "de", "Gebraucht ab [8,00 €]", "[10,00 €]"),
]


@pytest.mark.parametrize(("kind", "language", "other", "own"), OTHER_TERMS)
def test_the_price_is_what_anyone_pays_for_one_new_item(kind, language, other, own):
    for body in (rows(other, own), rows(own, other)):
        product = product_of(body + BUY, language=language)
        assert values(product, "price", "regular_price") == ("10.00", None)
        assert [(one["kind"], one["price"]) for one in product["other_prices"]] == [(kind, "8.00")]


@pytest.mark.parametrize("other", ["Member price [€8.00]", "[€8.00] excl. VAT", "[€8.00] per month"])
def test_the_page_outweighs_markup_that_gives_a_price_on_other_terms(other):
    assert product_of(rows(other, "[€10.00]") + BUY, json_ld(thing(offers=offer("8.00"))))["price"] == "10.00"


@pytest.mark.parametrize(
    "shown",
    ["[€8.00] excl. VAT", "Regular price [€8.00]", "Used: [€8.00]", "From [€8.00]", "[€8.00]/kg", "€8.00"],
)
def test_a_lone_price_is_the_price_whatever_its_label(shown):
    assert values(product_of(rows(shown) + BUY), "price", "regular_price") == ("8.00", None)


@pytest.mark.parametrize(
    "sale",
    [
        "<del>[€39.90]</del> <ins>[€29.90]</ins>",
        "[29,90 €] <s>39,90 €</s>",
        "Statt 39,90 € nur [29,90 €]",
        "De: R$ 39,90 Por: [R$ 29,90]",
        '<span class="price-old">€39.90</span> <span class="price-new">€29.90</span>',
        '<style>.x1{color:grey;text-decoration:line-through}</style><b class="x2">€29.90</b> <b class="x1">€39.90</b>',
        "[€29.90] [€39.90] <i>-25%</i>",
        "RRP [£39.90]</div><div>Our price [£29.90]</div><div>You save [£10.00]",
        "<del>[39.90 ₪]</del> [29.90 ₪]",
        "<del>[٣٩٫٩٠ د.إ]</del> [٢٩٫٩٠ د.إ]",
    ],
)
def test_a_sale_gives_both_prices(sale):
    assert values(product_of(rows(sale) + BUY), "price", "regular_price") == ("29.90", "39.90")


@pytest.mark.parametrize(
    "more", ["– [€39.90]", "</div><div>Free delivery over [€39.90]", "</div><div>With the stand: [€39.90]"]
)
def test_a_higher_amount_nearby_is_no_former_price(more):
    assert values(product_of(rows(f"[€29.90] {more}") + BUY), "price", "regular_price") == ("29.90", None)


@pytest.mark.parametrize(
    "body",
    [
        '<p class="rating"><span class="amount">4.5</span> out of 5</p>',
        "<p>Price on request</p><p>Delivery: €4.95</p>",
        "<p>Free shipping on orders over $50</p><p>Call us for a quote.</p>",
        "<p>The kettle won a prize of €5,000 at last year's design fair, where the jury liked its quiet boil.</p>",
    ],
)
def test_other_numbers_are_no_price(body):
    assert values(product_of(body), "price", "currency") == (None, None)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        (BUY, "InStock"),
        ('<input type="submit" value="In den Warenkorb">', "InStock"),
        ("<button>הוספה לסל</button>", "InStock"),
        ('<button class="add-to-cart">Bæta í körfu</button>', "InStock"),
        ('<p hidden>Sold out</p><span class="badge">Sold out</span>' + BUY, "InStock"),
        ("<label>S - sold out</label><label>M</label>" + BUY, "InStock"),
        ("<p>Pre-order: ships in May</p>" + BUY, "PreOrder"),
        ("<p>Available on backorder</p>" + BUY, "BackOrder"),
        ("<button disabled>Sold out</button>", "OutOfStock"),
        ('<p class="stock">Not in stock</p>' + BUY, "OutOfStock"),
        ("<p>غير متوفر</p>", "OutOfStock"),
        ("<p>אזל מהמלאי</p>", "OutOfStock"),
        ("<button>Notify me</button>", "OutOfStock"),
        ("<p>This product has been discontinued</p>", "Discontinued"),
        ("", None),
    ],
)
def test_stock_is_read_from_notices_and_buttons(body, status):
    assert product_of(rows("[€9.00]") + body)["stock_status"] == status


def test_a_page_that_shows_it_is_sold_out_outweighs_stale_markup():
    body = rows("[€9.00]") + '<p class="stock">Out of stock</p><button disabled>Add to basket</button>'
    assert product_of(body, json_ld(thing(offers=offer("9.00"))))["availability"] == "OutOfStock"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Brand: Velda</p>", {"brand": "Velda"}),
        ("<table><tr><th>Hersteller</th><td>Velda</td></tr></table>", {"brand": "Velda"}),
        ('<p>by <a href="/brands/velda">Velda</a></p>', {"brand": "Velda"}),
        ('<a href="/marque/orla">Orla</a>', {"brand": "Orla"}),
        ('<p>Sold by <a href="/s/7">Attic Finds</a></p>', {"seller": "Attic Finds"}),
        ("<p>Verkäufer: Attic Finds</p><p>Zustand: Gebraucht</p>", {"seller": "Attic Finds", "condition": "used"}),
        ("<dl><dt>Condition</dt><dd>Refurbished</dd></dl>", {"condition": "refurbished"}),
        ("<p>ISBN-10: 0306406152</p>", {"gtin": "9780306406157"}),
        ("<p>4.6 out of 5 (1,204 reviews)</p>", {"rating": 4.6, "best_rating": 5, "review_count": 1204}),
        ("<p>8,7/10 · 31 avis</p>", {"rating": 8.7, "best_rating": 10, "review_count": 31}),
        ('<div class="rating" aria-label="4,5 von 5 Sternen"></div>', {"rating": 4.5}),
        ('<div class="description"><h2>Description</h2><p>Boils fast.</p><p>Keeps warm.</p></div>', {"description": "Boils fast.\nKeeps warm."}),
        ("", dict.fromkeys(["sku", "mpn", "gtin", "seller", "condition", "rating", "description", "image"])),
    ],
)  # fmt: skip
def test_labelled_and_named_values_are_read(body, expected):
    product = product_of(rows("[€9.00]") + BUY + body)
    assert {field: product[field] for field in expected} == expected


@pytest.mark.parametrize(
    "body",
    [
        "<table><tr><th>Seller</th><th>Dispatch</th></tr></table>",
        "<table><tr><td>Merchant</td><td>Base</td><td>Promo</td><td>Tax</td><td>Total</td></tr></table>",
        "<div><p>Sold by</p><button>Continue shopping</button></div>",
        "<p>Seller: 1042</p>",
    ],
)
def test_what_only_follows_a_seller_s_label_is_no_seller(body):
    assert product_of(rows("[€9.00]") + BUY + body)["seller"] is None


def test_a_seller_s_name_ends_where_the_shipping_begins():
    body = rows("[€9.00]") + BUY + "<p>Sold by Attic Finds and ships from Leeds</p>"
    assert product_of(body)["seller"] == "Attic Finds"


@pytest.mark.parametrize(
    "notice",
    [
        "Free shipping on all orders, and returns are accepted for thirty days after the delivery.",
        "Versandkosten: 4,90 €. Die Lieferung erfolgt nach Eingang der Zahlung, auch bei Vorkasse.",
        'Your name {"form": "question", "image": "https://cdn.example/question.png"}',
        "<p>Play video</p><p>Play video</p><p>Play video</p><p>Close</p>",
    ],
)
def test_a_shop_s_notices_and_controls_are_no_description(notice):
    own = "This kettle boils a litre in three minutes, and then keeps the water warm for an hour."
    body = f'{rows("[€9.00]")}{BUY}<div class="description">{notice}</div><section><p>{own}</p></section>'
    assert product_of(body, name="Steel kettle")["description"] == own


@pytest.mark.parametrize(
    "stated", ["Boils%20a%20litre%20in%20three%20minutes.", "Boils a litre\\nin three<br>minutes."]
)
def test_a_stated_description_loses_its_escapes(stated):
    product = product_of("", json_ld(thing(description=stated)))
    assert product["description"] == "Boils a litre in three minutes."


def test_a_price_that_is_shown_again_with_tax_yields_to_that():
    assert product_of(rows("Price [£100.00]", "Including VAT: [£120.00]") + BUY)["price"] == "120.00"


def test_a_sale_on_the_page_beats_all_the_data_that_has_missed_it():
    head = json_ld(thing(offers=offer("199.00"))) + '<meta property="product:price:amount" content="199.00">'
    product = product_of(rows('<span class="has-compare-price">[€179.00] <s>€199.00</s></span>') + BUY, head)
    assert values(product, "price", "regular_price") == ("179.00", "199.00")


def test_a_price_that_only_a_used_offer_has_yields_to_the_new_one():
    offers = [offer("91.00", itemCondition="https://schema.org/UsedCondition"), offer("104.00")]
    assert product_of(rows("[€91.00]", "[€104.00]") + BUY, json_ld(thing(offers=offers)))["price"] == "104.00"


def test_a_shut_button_with_no_price_yet_does_not_say_sold_out():
    assert product_of("<button disabled>Add to basket</button>")["availability"] is None


@pytest.mark.parametrize("line", ["[$500.00] down", "[$500.00] due at signing", "Down payment [$500.00]"])
def test_a_first_payment_is_not_the_price(line):
    assert product_of(rows(line, "[$4,200.00]") + BUY)["price"] == "4200.00"


@pytest.mark.parametrize("name", ["Steel kettle", "Large Oak Tray", "Zahradní nůžky Sojka"])
def test_a_name_s_first_word_is_not_a_brand_by_itself(name):
    assert product_of(rows("[€9.00]") + BUY, name=name)["brand"] is None


@pytest.mark.parametrize(
    ("picture", "full"),
    [
        ('<a href="/i/{0}.jpg"><img src="/i/small/{0}.jpg" width="50"></a>', "/i/{0}.jpg"),
        ('<img src="/i/{0}_50x50.jpg" data-zoom-image="/i/{0}_big.jpg">', "/i/{0}_big.jpg"),
        ('<img src="/i/{0}-50.jpg" srcset="/i/{0}-50.jpg 50w, /i/{0}-1200.jpg 1200w">', "/i/{0}-1200.jpg"),
        ('<img src="/wp-content/uploads/{0}-100x100.jpg">', "/wp-content/uploads/{0}.jpg"),
        ('<img src="/cdn/shop/files/{0}_50x.jpg?v=1">', "/cdn/shop/files/{0}.jpg?v=1"),
    ],
)
def test_the_gallery_is_at_full_size_and_holds_no_other_product(picture, full):
    cards = "".join(
        f'<li><a href="/{n}"><img src="/i/t{n}.jpg"><h3>Toaster {n}</h3></a> €5</li>' for n in range(3)
    )
    gallery = "".join(map(picture.format, ("front", "side")))
    product = product_of(
        f'<div class="gallery">{gallery}</div>{rows("[€9.00]")}<h2>Related</h2><ul>{cards}</ul>'
    )
    assert product["images"] == ["https://hearth.example" + full.format(name) for name in ("front", "side")]


@pytest.mark.parametrize(
    "thumbnail",
    [
        '<img src="/i/a.jpg" width="50" height="50">',
        '<img src="/i/a_50x50.jpg">',
        '<img src="/i/a.jpg?w=50">',
    ],
)
def test_a_thumbnail_is_not_the_picture(thumbnail):
    product = product_of(f'<div>{thumbnail}<img src="/i/b.jpg" width="600"></div>{rows("[€9.00]")}')
    assert product["images"] == [product["image"]] == ["https://hearth.example/i/b.jpg"]
