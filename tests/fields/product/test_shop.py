"""A shop's pages checking each other."""

from functools import cache

from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders import extract, extract_site
from caes_spiders.classify.shops import MAX_PAGES, Shop
from caes_spiders.schema.result import is_doubtful
from tests.support import pages
from tests.support.commands import crawl
from tests.support.products import BUY, json_ld, offer, product_page, thing, values

SITE = "https://hearth.example"
NAMES = ("Birch Kettle", "Alder Toaster", "Rowan Blender", "Hazel Grinder", "Maple Scale", "Cedar Juicer")
PROSE = "<p>It is made for daily use, and comes boxed with a two-year guarantee.</p>"


def page(number, body, head=""):
    return product_page(body + PROSE, head, name=NAMES[number]), f"{SITE}/p/{number}"


def two_prices(number):
    return f'<div class="a"><b>€{number}1.00</b></div><div class="b"><i>€{number}9.00</i></div>{BUY}'


def marked_page(number, body, price):
    return page(number, body, json_ld(thing(name=NAMES[number], offers=offer(price))))


def listing(last_digit, path="kitchen"):
    cards = "".join(
        f'<li class="card"><a href="/p/{n}?utm_source=list"><img src="/{n}.jpg"><h3>{name}</h3></a><b>€{n}{last_digit}.00</b></li>'
        for n, name in enumerate(NAMES)
    )
    return pages.framed("Kitchen", f"<h1>Kitchen</h1><ul>{cards}</ul>"), f"{SITE}/c/{path}"


def price_of(result):
    return result.product["price"], is_doubtful(result.product)


def test_the_place_that_sure_pages_use_settles_a_doubtful_price():
    doubtful = page(1, two_prices(1))
    marked = [marked_page(n, two_prices(n), f"{n}9.00") for n in (2, 3, 4)]
    alone = extract(*doubtful).product
    assert (alone["price"], is_doubtful(alone)) == ("11.00", True)
    assert extract_site([doubtful, *marked])[0].product["price"] == "19.00"


def test_a_product_s_card_settles_its_price():
    assert extract_site([page(1, two_prices(1)), listing(9)])[0].product["price"] == "19.00"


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


def test_a_page_counts_once_and_not_for_itself_and_only_so_many_are_kept():
    shop = Shop()
    for _ in range(3):
        shop.note_page(f"{SITE}/p/0", ["note"])
    assert (shop.others_with("note", f"{SITE}/p/0"), shop.others_with("note", f"{SITE}/p/1")) == (0, 1)
    for number in range(MAX_PAGES):
        shop.note_page(f"{SITE}/q/{number}", ["note"])
    assert shop.others_with("note", f"{SITE}/r") == MAX_PAGES
    assert shop.may_change(f"{SITE}/q/{MAX_PAGES - 1}")


def test_a_place_that_never_met_a_rival_does_not_beat_it():
    regular = '<div class="a"><b>€{}9.00</b></div>'
    sale = page(1, regular.format(1) + '<div class="b"><i>€11.00</i></div>' + BUY)
    plain = [marked_page(n, regular.format(n) + BUY, f"{n}9.00") for n in (2, 3, 4)]
    assert price_of(extract_site([sale, *plain])[0]) == price_of(extract(*sale))


def test_pages_that_disagree_settle_nothing():
    doubtful = page(1, two_prices(1))
    marked = [marked_page(n, two_prices(n), f"{n}{last}.00") for n, last in ((2, 9), (3, 9), (4, 9), (5, 1))]
    assert price_of(extract_site([doubtful, *marked])[0]) == ("11.00", True)


def test_cards_that_disagree_settle_nothing():
    doubtful, lists = page(1, two_prices(1)), [listing(9), listing(5, "sale")]
    for order in (lists, lists[::-1]):
        assert price_of(extract_site([doubtful, *order])[0]) == ("11.00", True)


def mixed_shop():
    notice = '<p class="price">€29.00</p><div class="x7">Currently unavailable</div>' + BUY
    marked = [marked_page(n, two_prices(n), f"{n}9.00") for n in (2, 3)]
    return [page(0, notice), page(1, two_prices(1)), *marked, page(4, notice), page(5, notice), listing(9)]


@cache
def offers_in(order):
    given = [mixed_shop()[place] for place in order]
    return {result.url: result.product for result in extract_site(given)}


@settings(max_examples=8)
@given(st.permutations(range(7)))
def test_the_order_of_the_pages_makes_no_difference(order):
    assert offers_in(tuple(order)) == offers_in(tuple(range(7)))


def test_a_crawl_s_first_page_waits_for_the_pages_that_settle_it(serve):
    routes = {"/p/1": page(1, two_prices(1))[0]}
    routes |= {f"/p/{n}": marked_page(n, two_prices(n), f"{n}9.00")[0] for n in (0, 2, 3, 4, 5)}
    site = serve(routes)
    done = crawl(urls=" ".join(site.url + path for path in routes), render="never")
    prices = {item["url"].removeprefix(site.url): item["product"]["price"] for item in done.items}
    assert (len(prices), prices["/p/1"]) == (6, "19.00")
