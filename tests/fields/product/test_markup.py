"""All of schema.org's offer, in each syntax."""

import pytest

from tests.support.products import BUY, NAME, URL, json_ld, offer, product_of, thing, values

SMALL, LARGE = "4006381333931", "5901234123457"


def variant(size, price, url, stock="InStock", **more):
    codes = {"sku": f"K2-{size}", "gtin13": SMALL if size == "S" else LARGE}
    return thing(name=f"{NAME} {size}", size=size, offers=offer(price, stock, url=url), **codes, **more)


def group(small_url, large_url):
    members = [variant("S", "19.00", small_url), variant("L", "24.00", large_url, "OutOfStock")]
    return thing(**{"@type": "ProductGroup"}, productGroupID="K2", hasVariant=members)


@pytest.mark.parametrize(
    "shown", ["", '<p class="price">€24.00</p>', '<p class="price">€19.00 – €24.00</p>' + BUY]
)
@pytest.mark.parametrize(
    ("small", "large", "address"),
    [
        ("?variant=1", "?variant=2", "?variant=2"),
        ("?variant=1", "?variant=2", "?utm_source=mail&variant=2&gclid=x"),
        ("?size=s&colour=red", "?size=l&colour=red", "?colour=red&size=l"),
        ("-small", "-large", "-large"),
        ("/small/", "/large/", "/large?ref=home"),
        ("#size=s", "#size=l", "#size=l"),
        ("", "", "?sku=K2-L"),
        ("", "", "?size=L"),
    ],
)
def test_all_values_come_from_the_variant_that_the_address_chooses(small, large, address, shown):
    product = product_of(shown, json_ld(group(URL + small, URL + large)), URL + address)
    assert values(product, "price", "sku", "gtin", "availability") == ("24.00", "K2-L", LARGE, "OutOfStock")


def test_with_no_choice_in_the_address_the_shown_price_tells_the_variant():
    markup = json_ld(group(URL + "?variant=1", URL + "?variant=2"))
    assert values(product_of('<p class="price">€24.00</p>', markup), "sku", "gtin") == ("K2-L", LARGE)
    assert values(product_of("", markup), "price", "sku", "availability") == ("19.00", "K2-S", "InStock")


def test_a_variant_does_not_take_the_codes_that_the_product_repeats_from_its_first():
    offers = [
        offer("19.00", sku="K2-S", gtin13=SMALL, url="?variant=1"),
        offer("24.00", sku="K2-L", url="?variant=2"),
    ]
    product = product_of("", json_ld(thing(sku="K2-S", gtin13=SMALL, offers=offers)), URL + "?variant=2")
    assert values(product, "price", "sku", "gtin") == ("24.00", "K2-L", None)


@pytest.mark.parametrize("link", [{"isVariantOf": {"@id": "#group"}}, {"inProductGroupWithID": "K2"}])
def test_variants_may_point_at_their_group(link):
    parent = thing(**{"@type": "ProductGroup", "@id": "#group"}, productGroupID="K2", brand={"name": "Orla"})
    members = [variant("S", "19.00", "?v=1", **link), variant("L", "24.00", "?v=2", **link)]
    product = product_of("", json_ld(parent, *members), URL + "?v=2")
    assert values(product, "name", "brand", "price", "sku") == (NAME, "Orla", "24.00", "K2-L")
    assert [(one["options"], one["price"], one["url"]) for one in product["variants"]] == [
        ({"size": "S"}, "19.00", URL + "?v=1"),
        ({"size": "L"}, "24.00", URL + "?v=2"),
    ]


def test_a_variant_s_own_page_takes_the_brand_and_the_siblings_from_its_group():
    parent = {
        "@type": "ProductGroup",
        "name": NAME,
        "brand": "Velda",
        "hasVariant": [variant("S", "19.00", "/s")],
    }
    product = product_of("", json_ld(variant("L", "24.00", URL, isVariantOf=parent)))
    assert values(product, "brand", "price", "sku") == ("Velda", "24.00", "K2-L")
    assert sorted(one["sku"] for one in product["variants"]) == ["K2-L", "K2-S"]


@pytest.mark.parametrize(
    ("product", "more"),
    [
        ({"offers": {"@id": "#offer"}}, {"@id": "#offer"}),
        ({"offers": [{"@type": "Offer", "@id": URL + "#offer"}]}, {"@id": URL + "#offer"}),
        ({"offers": "#offer"}, {"@id": "#offer"}),
        ({"offers": {"@id": "#offer"}}, {"@id": URL + "#offer"}),
        ({"@id": "#product"}, {"itemOffered": {"@id": "#product"}}),
    ],
)
def test_a_product_and_its_offer_may_refer_to_each_other(product, more):
    other = thing(name="Velda Toaster", offers=offer("99.00"))
    markup = json_ld(thing(**product), other) + json_ld(offer("15.00", "OutOfStock", **more))
    assert values(product_of("", markup), "price", "availability") == ("15.00", "OutOfStock")


def test_an_offer_may_hold_its_product_and_a_brand_may_be_referred_to():
    sold = offer("15.00", itemOffered=thing(sku="K2-100", brand={"@id": "#maker"}))
    product = product_of("", json_ld(sold, {"@type": "Brand", "@id": "#maker", "name": "Velda"}))
    assert values(product, "price", "sku", "brand") == ("15.00", "K2-100", "Velda")


@pytest.mark.parametrize(
    "markup",
    [
        """<div itemscope itemtype="https://schema.org/Product" itemref="terms"><meta itemprop="name" content="Orla K2 Kettle"></div>
        <div id="terms" itemprop="offers" itemscope itemtype="https://schema.org/Offer"><meta itemprop="price" content="39.90">
        <meta itemprop="priceCurrency" content="CHF"><link itemprop="availability" href="https://schema.org/SoldOut"></div>""",
        """<div itemscope itemtype="https://schema.org/Product"><div itemprop="offers" itemscope itemtype="https://schema.org/Offer" itemref="a b"></div></div>
        <p id="a"><data itemprop="price" value="39.90">just under forty</data><meta itemprop="priceCurrency" content="CHF"></p>
        <link id="b" itemprop="availability" href="https://schema.org/SoldOut">""",
        """<div vocab="https://schema.org/" typeof="Product"><div rel="offers"><div typeof="Offer"><meta property="price" content="39.90">
        <meta property="priceCurrency" content="CHF"><a rel="availability" href="https://schema.org/SoldOut"></a></div></div></div>""",
        """<div typeof="schema:Product"><div rel="schema:offers" typeof="schema:Offer"><span property="schema:price" content="39.90"></span>
        <span property="schema:priceCurrency" content="CHF"></span><link property="schema:availability" href="https://schema.org/SoldOut"></div></div>""",
        json_ld({"@type": "schema:Product", "schema:name": NAME, "Offers": {"@type": "Offer", "Price": {"@value": "39.90"}, "priceCurrency": "chf", "availability": {"@id": "schema:SoldOut"}}}),
    ],
    ids=["itemref", "data value", "RDFa rel", "RDFa prefixes", "JSON-LD spellings"],
)  # fmt: skip
def test_each_syntax_gives_the_offer(markup):
    assert values(product_of(markup), "price", "currency", "stock_status") == ("39.90", "CHF", "SoldOut")


@pytest.mark.parametrize("shown", ["", '<p class="price">€10.00</p>' + BUY])
@pytest.mark.parametrize(
    ("kind", "terms"),
    [
        ("member", {"validForMemberTier": {"@id": "#gold"}}),
        ("member", {"eligibleCustomerType": "https://schema.org/RewardsMember"}),
        ("unit", {"referenceQuantity": {"value": 100, "unitCode": "GRM"}}),
        ("bulk", {"eligibleQuantity": {"minValue": 10}}),
        ("instalment", {"billingDuration": 12}),
        ("instalment", {"priceComponentType": "https://schema.org/Installment"}),
        ("instalment", {"unitCode": "MON"}),
        ("net", {"valueAddedTaxIncluded": False}),
    ],
)
def test_a_price_on_other_terms_is_listed_apart(kind, terms, shown):
    specifications = [
        {"@type": "UnitPriceSpecification", "price": "8.00", **terms},
        {"price": "10.00", "priceCurrency": "EUR"},
    ]
    product = product_of(
        shown, json_ld(thing(offers={"@type": "Offer", "priceSpecification": specifications}))
    )
    assert values(product, "price", "regular_price", "currency") == ("10.00", None, "EUR")
    assert [(other["kind"], other["price"]) for other in product["other_prices"]] == [(kind, "8.00")]


@pytest.mark.parametrize("aggregate", [True, False])
@pytest.mark.parametrize(
    ("kind", "terms"),
    [
        ("used", {"itemCondition": "https://schema.org/UsedCondition"}),
        ("used", {"itemCondition": "RefurbishedCondition"}),
        ("instalment", {"businessFunction": "http://purl.org/goodrelations/v1#LeaseOut"}),
        ("bulk", {"eligibleQuantity": {"minValue": 6}}),
        ("member", {"validForMemberTier": {"name": "Club"}}),
    ],
)
def test_a_cheaper_offer_on_other_terms_is_not_the_price(kind, terms, aggregate):
    offers = [offer("318.50", **terms), offer("449.00", itemCondition="NewCondition")]
    if aggregate:
        offers = {"@type": "AggregateOffer", "lowPrice": "318.50", "offers": offers}
    product = product_of("", json_ld(thing(offers=offers)))
    assert values(product, "price", "condition", "variants") == ("449.00", "new", [])
    assert [(other["kind"], other["price"]) for other in product["other_prices"]] == [(kind, "318.50")]


def test_a_used_item_by_itself_has_its_price_and_its_seller():
    used = offer("80.00", itemCondition="https://schema.org/UsedCondition", seller={"name": "Attic Finds"})
    product = product_of("", json_ld(thing(offers=used)))
    assert values(product, "price", "condition", "seller", "other_prices") == (
        "80.00",
        "used",
        "Attic Finds",
        [],
    )


def test_the_shop_itself_is_no_marketplace_s_seller():
    assert (
        product_of("", json_ld(thing(offers=offer("9.00", seller={"name": "Hearth Goods"}))))["seller"]
        is None
    )


@pytest.mark.parametrize("kind", ["StrikethroughPrice", "https://schema.org/ListPrice"])
def test_a_stated_former_price_is_the_regular_price(kind):
    sale = offer("29.00", priceSpecification={"price": "39.00", "priceType": kind})
    assert values(product_of("", json_ld(thing(offers=sale))), "price", "regular_price") == ("29.00", "39.00")


@pytest.mark.parametrize(
    ("written", "status", "availability"),
    [
        *((f"https://schema.org/{name}", name, "InStock") for name in ("InStock", "PreOrder", "PreSale", "BackOrder", "MadeToOrder", "LimitedAvailability", "OnlineOnly", "InStoreOnly")),
        *((f"http://schema.org/{name}", name, "OutOfStock") for name in ("OutOfStock", "SoldOut", "Discontinued", "Reserved")),
        ("not in stock", "OutOfStock", "OutOfStock"),
        ("NotInStock", "OutOfStock", "OutOfStock"),
        ("OUT_OF_STOCK", "OutOfStock", "OutOfStock"),
        ("nicht auf Lager", "OutOfStock", "OutOfStock"),
        ("in_stock", "InStock", "InStock"),
    ],
)  # fmt: skip
def test_every_availability_value_is_understood(written, status, availability):
    product = product_of("", json_ld(thing(offers=offer("9.00") | {"availability": written})))
    assert values(product, "stock_status", "availability") == (status, availability)


@pytest.mark.parametrize(
    ("rating", "expected"),
    [({"ratingValue": "8,6", "bestRating": 10}, (8.6, 10)), ({"ratingValue": 4.5}, (4.5, 5)), ({"ratingValue": 92, "bestRating": "100"}, (92, 100))],
)  # fmt: skip
def test_a_rating_has_its_scale(rating, expected):
    product = product_of("", json_ld(thing(aggregateRating=rating | {"reviewCount": "1,204"})))
    assert values(product, "rating", "best_rating", "review_count", "price") == (*expected, 1204, None)


@pytest.mark.parametrize(
    ("codes", "gtin"),
    [
        ({"gtin13": "2001234567893"}, None),
        ({"gtin12": "212345678909"}, None),
        ({"gtin8": "20123451"}, None),
        ({"isbn": "0-306-40615-2"}, "9780306406157"),
        ({"isbn": "080442957X"}, "9780804429573"),
        ({"gtin": "036000291452"}, "036000291452"),
    ],
)
def test_a_gtin_is_a_global_code(codes, gtin):
    assert product_of("", json_ld(thing(**codes)))["gtin"] == gtin


@pytest.mark.parametrize(
    "wrong",
    [
        {"brand": "Bargain Barn", "offers": offer("9.00", seller={"name": "Bargain Barn"})},
        {"brand": {"@type": "Brand", "name": "Kettles"}, "category": "Kettles"},
        {"brand": "Kettles", "category": "Home > Kitchen > Kettles"},
        {"brand": "Unbranded"},
    ],
)
def test_a_seller_or_a_category_is_no_brand(wrong):
    assert product_of("", json_ld(thing(name="Steel kettle", **wrong)), name="Steel kettle")["brand"] is None


@pytest.mark.parametrize("stated", [{}, {"brand": "Hearth Goods"}])
def test_a_brand_that_opens_the_name_is_the_brand(stated):
    name = "Bosch TWK3P420 Kettle"
    assert product_of("", json_ld(thing(name=name, **stated)), name=name)["brand"] == "Bosch"


@pytest.mark.parametrize("marks", ['id="cookie-consent"', 'role="dialog"'])
def test_a_request_for_consent_is_no_description(marks):
    notice = (
        "When you visit this site, it may store information in your browser, mostly as cookies. These make "
        "the site work as you expect it to. They do not name you, but can give you a more personal visit. "
        "You may refuse some kinds of cookies, which can change what we are able to offer you."
    )
    text = f'<h2>Description</h2><div class="description">{notice}</div>'
    assert product_of(f"{BUY}<div>{text}</div>")["description"] == notice
    assert product_of(f"{BUY}<div {marks}>{text}</div>")["description"] is None


def test_the_description_and_the_gallery_are_the_product_s_own():
    images = [
        "/i/k2-front.jpg",
        {"@type": "ImageObject", "contentUrl": "/i/k2-side.jpg"},
        "/i/k2-lid-50x50.jpg",
    ]
    markup = json_ld(
        thing(description="<p>Boils a litre in three minutes &amp; keeps it warm.</p>", image=images)
    )
    product = product_of(
        "", markup + '<meta name="description" content="Hearth Goods has all for your kitchen.">'
    )
    assert product["description"] == "Boils a litre in three minutes & keeps it warm."
    assert product["images"] == [
        "https://hearth.example/i/k2-front.jpg",
        "https://hearth.example/i/k2-side.jpg",
    ]
    assert product["image"] == product["images"][0]


@pytest.mark.parametrize(
    ("notice", "availability"), [("", "OutOfStock"), ('<p class="stock">In stock</p>', "InStock")]
)
def test_markup_that_says_sold_out_yields_to_a_notice_but_not_to_a_button(notice, availability):
    markup = json_ld(thing(offers=offer(19, "OutOfStock")))
    assert product_of(f"<p>€19</p>{notice}{BUY}", markup)["availability"] == availability


def test_codes_copied_from_sample_markup_are_none():
    head = json_ld(thing(sku="0446310786", mpn="925872", offers=offer("9.00")))
    assert values(product_of(head=head), "sku", "mpn") == (None, None)


def test_a_product_with_hundreds_of_variants_keeps_them_all():
    members = [
        thing(name=f"{NAME} {n} mm", sku=f"K2-{n}", offers=offer("19.00", "InStock")) for n in range(600)
    ]
    markup = json_ld(thing(**{"@type": "ProductGroup"}, hasVariant=members))
    assert len(product_of(BUY, markup)["variants"]) == 600
