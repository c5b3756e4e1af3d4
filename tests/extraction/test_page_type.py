import pytest

from caes_spiders import extract
from caes_spiders.offers.page_offers import page_offers
from caes_spiders.page import Page
from caes_spiders.page.login import is_login_wall
from tests.support import pages
from tests.support.random_shop import CARD, LOGIN

URL = "https://shop.example/teapots"
TEAPOT = CARD.format(url="/iris-teapot", slug="iris", name="Iris Teapot", price="20.50")


@pytest.mark.parametrize("title", ["Teapots", "Welcome"])
def test_a_page_with_one_card_does_not_sell_it_under_its_own_name(title):
    main = f"<h1>{title}</h1><ul>{TEAPOT.replace('</li>', '<p>In stock</p><button>Add to cart</button></li>')}</ul>"
    result = extract(pages.framed(title, main), URL)
    assert [(one["name"], one["price"], one["listed"]) for one in page_offers(result)] == [
        ("Iris Teapot", "20.50", True)
    ]
    assert result.page_type == max(result.page_types, key=result.page_types.get) != "product"


def test_a_card_may_be_one_link_with_no_picture():
    card = '<a href="/iris-teapot"><div></div><div><h6>Iris Teapot</h6><span class="price">$20.50</span></div></a>'
    result = extract(pages.framed("Teapots", f"<h1>Teapots</h1><div>{card}</div>"), URL)
    assert [(one["name"], one["listed"]) for one in page_offers(result)] == [("Iris Teapot", True)]


def test_a_product_stays_one_beside_a_card_of_the_same_price():
    main = f'<h1>Fern Teapot</h1><p class="price">€20.50</p><button>Add to cart</button><h2>Also</h2><ul>{TEAPOT}</ul>'
    assert extract(pages.framed("Fern Teapot", main), URL).product["name"] == "Fern Teapot"


@pytest.mark.parametrize(
    ("main", "was_redirected", "is_wall"),
    [
        (LOGIN, False, True),
        (LOGIN.replace("<h1>Sign in", "<h1>Welcome back"), True, True),
        (LOGIN.replace("<h1>Sign in", "<h1>Fern Teapot"), False, False),
        (f"{LOGIN}<p>€20.50</p>", True, False),
        (f"<h1>About us</h1><aside>{LOGIN}</aside>", True, False),
    ],
)
def test_a_login_wall_is_a_page_with_nothing_but_the_form(main, was_redirected, is_wall):
    assert is_login_wall(Page(pages.framed("Shop", main), URL), was_redirected=was_redirected) == is_wall
