"""A shop's pages checking each other."""

from caes_spiders import extract, extract_site
from caes_spiders.classify.shops import MAX_PAGES, Shop
from caes_spiders.schema.result import is_doubtful
from tests.support import pages
from tests.support.products import BUY, json_ld, offer, product_page, thing, values

SITE = "https://hearth.example"
NAMES = ("Birch Kettle", "Alder Toaster", "Rowan Blender", "Hazel Grinder", "Maple Scale", "Cedar Juicer")
PROSE = "<p>It is made for daily use, and comes boxed with a two-year guarantee.</p>"


def page(number, body, head=""):
    return product_page(body + PROSE, head, name=NAMES[number]), f"{SITE}/p/{number}"


def two_prices(number):
    return f'<div class="a"><b>€{number}1.00</b></div><div class="b"><i>€{number}9.00</i></div>{BUY}'


def test_the_place_that_sure_pages_use_settles_a_doubtful_price():
    doubtful = page(1, two_prices(1))
    marked = [
        page(n, two_prices(n), json_ld(thing(name=NAMES[n], offers=offer(f"{n}9.00")))) for n in (2, 3, 4)
    ]
    alone = extract(*doubtful).product
    assert (alone["price"], is_doubtful(alone)) == ("11.00", True)
    assert extract_site([doubtful, *marked])[0].product["price"] == "19.00"


def test_a_product_s_card_settles_its_price():
    cards = "".join(
        f'<li class="card"><a href="/p/{n}?utm_source=list"><img src="/{n}.jpg"><h3>{name}</h3></a><b>€{n}9.00</b></li>'
        for n, name in enumerate(NAMES)
    )
    listing = pages.framed("Kitchen", f"<h1>Kitchen</h1><ul>{cards}</ul>"), f"{SITE}/c/kitchen"
    assert extract_site([page(1, two_prices(1)), listing])[0].product["price"] == "19.00"


def test_a_notice_on_every_page_says_nothing_and_one_on_a_single_page_does():
    body = '<p class="price">€29.00</p><div class="x7">Currently unavailable</div>{}' + BUY
    shop = [page(n, body.format('<p class="stock">Out of stock</p>' * (n == 3))) for n in range(4)]
    assert extract(*shop[0]).product["availability"] == "OutOfStock"
    found = [result.product["availability"] for result in extract_site(shop)]
    assert found == ["InStock", "InStock", "InStock", "OutOfStock"]


def test_a_shop_whose_products_are_all_sold_out_stays_so():
    shop = [page(n, '<p class="price">€29.00</p><p>Sold out</p>') for n in range(5)]
    assert {values(result.product, "price", "availability") for result in extract_site(shop)} == {
        ("29.00", "OutOfStock")
    }


def test_a_page_counts_once_and_not_for_itself_and_old_pages_are_forgotten():
    shop = Shop()
    for _ in range(3):
        shop.note_page(f"{SITE}/p/0", ["note"])
    assert (shop.others_with("note", f"{SITE}/p/0"), shop.others_with("note", f"{SITE}/p/1")) == (0, 1)
    for number in range(MAX_PAGES):
        shop.note_page(f"{SITE}/q/{number}", [])
    assert not shop.counts
