import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.crawling.sites.hints import doubt_of, hint_of, is_file, is_later_page, plain_url, shape_of
from caes_spiders.crawling.sites.scope import is_within
from caes_spiders.crawling.sites.url_filter import UrlFilter
from caes_spiders.schema.errors import CaesError

SHOP = "https://shop.example"


DOUBTS = {
    "action": ("/wp-login.php", "/p/1?add-to-cart=1", "/cart/remove/3", "/index.php?action=buy_now&id=3", "/?currency=USD", "/account/logout"),
    "account": ("/cart", "/de/warenkorb/", "/checkout/onepage", "/customer/account/login/", "/košík", "/index.php?route=account/login", "/search?q=a", "/bag/"),
    "facet": ("/kettles?color=red", "/kettles?filter%5Bsize%5D=L", "/kettles?sort_by=price", "/kalender?month=3"),
    "endless": ("/a/b/a/b/a/b",),
}  # fmt: skip


@pytest.mark.parametrize(
    ("path", "doubt"), [(path, doubt) for doubt, paths in DOUBTS.items() for path in paths]
)
def test_the_words_of_a_url_put_doubt_on_it(path, doubt):
    assert doubt_of(SHOP + path) == doubt


@pytest.mark.parametrize(
    "path",
    [
        *("/", "/products/golf-cart", "/products/bag", "/docs/search", "/docs/filters/blur", "/blog/2024/05/01/launch", "/changelog/2024-05-01"),
        *("/kettles?page=2", "/index.php?view=article&id=7", "/product.php?id=3", "/events/jazz-night", "/docs/node.js/", "/spares/filters/oil", "/feed/hay"),
        *("/coffee/filter/v60/", "/shop.php?show=101", "/manual.pdf"),
    ],
)  # fmt: skip
def test_pages_that_resemble_traps_are_not(path):
    assert (doubt_of(SHOP + path), is_file(SHOP + path), plain_url(SHOP + path)) == ("", False, SHOP + path)


@pytest.mark.parametrize(
    "ending",
    [
        "?_pos=3&_sid=ab",
        "?utm_source=a#top",
        ";jsessionid=A1",
    ],
)
def test_tracking_makes_no_other_page(ending):
    assert plain_url(f"{SHOP}/kettles{ending}") == f"{SHOP}/kettles"


@pytest.mark.parametrize(
    ("path", "hint", "shape"),
    [
        ("/products/kettle", "product", "/products/*"),
        ("/collections/all/products/journal", "product", "/collections/*/products/*"),
        ("/products/page/2", "list", "/products/*/9"),
        ("/kitchen/kettles/orla-p-4107.html", "", "/*/*/*-p9.html"),
        ("/blog/products-we-love?page=2", "editorial", "/blog/*?page"),
    ],
)
def test_an_address_has_a_hint_and_a_shape(path, hint, shape):
    assert (hint_of(SHOP + path), shape_of(SHOP + path)) == (hint, shape)


def test_a_post_s_number_is_no_page_number():
    assert [is_later_page(SHOP + path) for path in ("/?p=7", "/kettles?p=2", "/blog/page/3/")] == [
        False,
        True,
        True,
    ]


@pytest.mark.parametrize(
    "pattern",
    ["/docs/", "/docs/*", "*/docs/*.html", r"^/docs/\w+", "https://shop.example/docs", "čaj", "html?v=1"],
)
def test_a_pattern_is_a_part_a_glob_or_an_expression(pattern):
    assert [
        UrlFilter([pattern]).match(SHOP + path) for path in ("/docs/a/%C4%8Daj.html?v=1", "/blog/a.html")
    ] == [True, False]


def test_a_broken_expression_is_refused():
    with pytest.raises(CaesError, match="no regular expression"):
        UrlFilter(["/docs/(a"])


def test_a_site_is_its_host_and_the_subdomains():
    others = (
        "https://www.shop.example/",
        "http://eu.shop.example/",
        "https://myshop.example/",
        "https://shop.example:81/",
    )
    assert [is_within(url, "shop.example") for url in others] == [True, True, False, False]


@given(st.text("ab/?&=#;.%1é", max_size=30))
def test_a_plain_url_stays_as_it_is(path):
    plain = plain_url(f"{SHOP}/{path}")
    assert plain_url(plain) == plain
