"""The fields of a list's records."""

import pytest

from caes_spiders import extract
from tests.support import pages

URL = "https://shop.example/list"
NAMES = ("Birch Kettle", "Alder Toaster", "Rowan Blender", "Hazel Grinder", "Maple Scale", "Cedar Juicer")


def read(main, **options):
    return extract(pages.framed("Kitchen", f"<h1>Kitchen</h1>{main}"), URL, **options)


def cards(*endings, opening="<li>", badge=""):
    """Return the records of a list whose cards end as given, in turn."""
    listed = (
        f'{opening}<img src="/{n}.jpg"><h3><a href="/p/{n}">{badge}{name}</a></h3>'
        f"{endings[n % len(endings)]}</li>"
        for n, name in enumerate(NAMES)
    )
    return read(f"<ul>{''.join(listed)}</ul>", extractors=["records"]).records


@pytest.mark.parametrize(
    ("shown", "price", "regular"),
    [
        ("<del>€25.00</del> <b>€19.00</b>", "19.00", "25.00"),
        ("<b>19,00 €</b> <span>statt 25,00 €</span>", "19.00", "25.00"),
        ("<span>€25.00</span> <span>€19.00</span>", "19.00", "25.00"),
        ("<span>€19.00</span> – <span>€25.00</span>", "19.00", None),
        ("<p>Save €6.00</p><p>€19.00</p><p>€38.00 / kg</p>", "19.00", None),
        ("<p>Members: €15.00</p><p>€19.00</p>", "19.00", None),
        ("<p>15,83 € HT</p><p>19,00 € TTC</p>", "19.00", None),
        ("<p>¥1,000</p><p>税込 ¥1,100</p>", "1100", None),
        ('<p class="price-box"><span class="rating">4.8</span></p><p>$19<sup>99</sup></p>', "19.99", None),
        ("<p>Regular price $19.00</p>", "19.00", None),
        ("<p><span>$</span><span>19</span><span>95</span></p>", "19.95", None),
        ("<p>$19.00</p><p>List: $25.00</p>", "19.00", "25.00"),
    ],
)
def test_a_card_s_price_is_what_anyone_pays_now(shown, price, regular):
    assert [(record["price"], record["regular_price"]) for record in cards(shown)] == [(price, regular)] * 6


@pytest.mark.parametrize(
    ("sold", "gone"),
    [
        ("<button>Add to basket</button>", '<span class="badge">Sold out</span>'),
        ("<p>Auf Lager</p>", "<p>Nicht auf Lager</p>"),
        ("<button>Sepete ekle</button>", "<span>Tükendi</span><button disabled>Sepete ekle</button>"),
        ("<p>متوفر</p>", "<p>غير متوفر</p>"),
        ("<button>Add to cart</button><p hidden>Sold out</p>", "<p>Sold out</p>"),
    ],
)
def test_a_card_says_whether_it_is_in_stock(sold, gone):
    records = cards(f"<b>€9.00</b> {sold}", f"<b>€9.00</b> {gone}")
    assert [record["availability"] for record in records] == ["InStock", "OutOfStock"] * 3


@pytest.mark.parametrize(("badge", "kept"), [("<span>New Listing</span>", ""), ("<b>New</b> ", "New ")])
def test_a_badge_is_no_part_of_a_title_but_a_marked_word_is(badge, kept):
    records = cards("<b>€9.00</b>", badge=badge)
    assert [record["title"] for record in records] == [kept + name for name in NAMES]


def test_a_sold_out_card_with_no_price_is_a_record_of_its_own():
    records = cards("<span>Épuisé</span>", "<b>9,90 €</b><button>Ajouter au panier</button>")
    assert [(one["price"], one["availability"]) for one in records] == [
        (None, "OutOfStock"),
        ("9.90", "InStock"),
    ] * 3


def test_a_badge_that_every_card_has_beside_its_button_is_a_spare_one():
    assert {one["availability"] for one in cards("<b>€9</b><p>Sold out</p><button>Buy now</button>")} == {
        "InStock"
    }
    assert {one["availability"] for one in cards("<b>€9</b><p>Sold out</p>")} == {"OutOfStock"}
    assert {one["availability"] for one in cards("<b>€9</b>")} == {None}


def test_shop_software_marks_stock_in_a_card_s_class_or_microdata():
    by_class = cards("<b>€9</b>", opening='<li class="product outofstock">')
    link = '<b>€9</b><link itemprop="availability" href="https://schema.org/SoldOut">'
    by_microdata = cards(link, opening='<li itemscope itemtype="https://schema.org/Offer">')
    assert {record["availability"] for record in by_class + by_microdata} == {"OutOfStock"}


@pytest.mark.parametrize(
    ("holder", "layout"),
    [
        ("table", "<tr><td>{link}</td></tr><tr><td>Two-year warranty, <b>{price}</b></td></tr>"),
        ("table", '<tr><td rowspan=2><img src="/a.jpg"></td><td>{link}</td></tr><tr><td>{price}</td></tr>'),
        ("table", "<tr><th>{link}</th></tr><tr><td>Zwei Jahre Garantie</td></tr><tr><td>{price}</td></tr>"),
        ("table", "<tr><td><b>{name}</b></td></tr><tr><td>Two-year warranty, {price}</td></tr>"),
        (
            "table",
            '<tr><td>{link}</td></tr><tr><td>{price} <a href="/b">Buy now</a></td></tr><tr><td><hr></tr>',
        ),
        ("dl", "<dt>{link}</dt><dd>{price}</dd>"),
        ("div", '<div class="name">{link}</div><div class="more">In steel, {price}</div>'),
    ],
)
def test_a_record_may_span_rows(holder, layout):
    rows = (
        layout.format(name=name, link=f'<a href="/p/{n}">{name}</a>', price=f"${n}1.00")
        for n, name in enumerate(NAMES, 1)
    )
    records = read(f"<{holder}>{''.join(rows)}</{holder}>", extractors=["records"]).records
    assert [(one["title"], one["price"]) for one in records] == [
        (name, f"{n}1.00") for n, name in enumerate(NAMES, 1)
    ]


def test_a_title_is_no_brand_badge_or_rating_and_is_given_in_full():
    listed = (
        f'<div class="card"><span>-{n}0%</span><a href="/b/{n}" class="brand">Maker {name[:5]}</a>'
        f'<a href="/p/{n}" title="{name} with a lid">{name} wi…</a><p>Rated 4.{n} of 5</p><b>€{n}9</b></div>'
        for n, name in enumerate(NAMES, 1)
    )
    records = read(f"<div>{''.join(listed)}</div>", extractors=["records"]).records
    assert [(one["title"], one["url"]) for one in records] == [
        (f"{name} with a lid", f"https://shop.example/p/{n}") for n, name in enumerate(NAMES, 1)
    ]


def test_a_card_with_only_a_picture_takes_its_title_from_that():
    listed = (
        f'<li><a href="/p"><img src="/a.jpg" alt="{name}"></a>£25.00<button>Add to bag</button>'
        for name in NAMES
    )
    records = read(f"<ul>{''.join(listed)}</ul>", extractors=["records"]).records
    assert tuple(record["title"] for record in records) == NAMES


def test_a_sold_out_product_above_its_suggestions_is_a_product():
    listed = (
        f'<li><a href="/p/{n}">{name}</a> <b>€{n}9.00</b> <button>Add to cart</button>'
        for n, name in enumerate(NAMES)
    )
    main = (
        '<h1>Elm Kettle</h1><img src="/a.jpg"><p class="price">€24.00</p><p>Sold out</p>'
        f"<p>It boils a litre in three minutes.</p><h2>You may also like</h2><ul>{''.join(listed)}</ul>"
    )
    result = extract(pages.framed("Elm Kettle", main), "https://shop.example/elm-kettle")
    assert (result.page_type, result.product["price"]) == ("product", "24.00")


def test_a_forum_s_posts_have_no_price_and_no_stock():
    posts = (
        f'<div class="post"><a class="username" href="/members/{n}">user{n}</a> <time>2025-03-1{n} 14:2{n}</time>'
        f"<p>Joined 2019, {n}4 posts</p><div class='message'><p>I paid ${n}9.99 for my {name}.</p><p>Sold out now.</p>"
        '</div><a href="#reply">Reply</a> <a href="#quote">Quote</a></div>'
        for n, name in enumerate(NAMES, 1)
    )
    result = extract(
        pages.framed("What did you pay?", "".join(posts)), "https://talk.example/threads/paid.41/"
    )
    assert result.page_type == "forum"
    assert [(record["price"], record["availability"]) for record in result.records] == [(None, None)] * 6


@pytest.mark.parametrize("source", ['srcset="/s.jpg 100w, /l.jpg 400w"', 'data-srcset="/l.jpg" srcset=""'])
def test_a_placeholder_s_picture_is_taken_from_its_sources(source):
    picture = f'<picture><source {source}><img src="/placeholder.png"></picture>'
    listed = "".join(f'<li>{picture}<h3><a href="/p/{len(name)}">{name}</a></h3>€9.00</li>' for name in NAMES)
    records = read(f"<ul>{listed}</ul>", extractors=["records"]).records
    assert {record["image"] for record in records} == {"https://shop.example/l.jpg"}
