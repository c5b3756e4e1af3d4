"""The address that a page claims."""

import pytest

from caes_spiders import extract

SHOP = "https://shop.example"


def canonical(path, *claims, head=""):
    links = "".join(f'<link rel="Canonical" href="{claim}">' for claim in claims)
    body = '<a href="/kitchen/">Kitchen</a> <a href="/p/kettle">Birch Kettle</a><h1>Birch Kettle, red</h1>'
    html = f"<html><head>{head}{links}</head><body>{body}</body></html>"
    return extract(html, url=path and SHOP + path, extractors=[]).canonical_url


@pytest.mark.parametrize(
    ("path", "claim"),
    [
        ("/collections/all/products/kettle?_pos=3&_sid=9f2", "/products/kettle"),
        ("/products/kettle?variant=41", "/products/kettle"),
        ("/p/kettle/red", "/p/kettle"),
        ("/?p=123", "/2025/the-weir/"),
        ("/p/123", "/p/123-kettle"),
        ("/product.php?id=5&from=menu", "/product.php?id=5"),
        ("/kitchen?page=2&sort=price", "/kitchen?page=2"),
        ("/kitchen?page=1", "/kitchen"),
        ("/?utm_source=mail", "/"),
    ],
)
def test_another_address_of_the_same_page_is_believed(path, claim):
    assert canonical(path, claim) == SHOP + claim


@pytest.mark.parametrize(
    ("path", "claim"),
    [
        ("/p/kettle", "/"),
        ("/de/p/kessel", "/de/"),
        ("/index.php?route=product&product_id=4", "/index.php"),
        ("/#/kettle", "/"),
        ("/kitchen?page=2", "/kitchen"),
        ("/kitchen?p=2", "/kitchen"),
        ("/kitchen/page/3/", "/kitchen/page/1/"),
        ("/kueche/seite-2.html", "/kueche.html"),
        ("/kitchen?start=24", "/kitchen"),
        ("/product.php?id=5", "/product.php"),
        ("/kitchen/kettle", "/kitchen/"),
        ("/p/kettle", "https://other.example/p/kettle"),
        ("/p/kettle", "/p/undefined"),
        ("/p/kettle", "/https://shop.example/p/kettle"),
        ("/p/kettle", "javascript:void(0)"),
    ],
)
def test_a_claim_to_be_another_page_is_not(path, claim):
    assert canonical(path, claim) is None


def test_links_that_disagree_claim_nothing():
    assert canonical("/a", "/b", "/c") is None
    assert canonical("/a", "/b", f"{SHOP}/b") == f"{SHOP}/b"


def test_open_graph_serves_where_there_is_no_link():
    assert canonical("/a?x=1", head=f'<meta property="og:url" content="{SHOP}/a#top">') == f"{SHOP}/a"


def test_a_saved_page_with_no_address_has_the_one_that_it_claims():
    assert canonical(None, f"{SHOP}/p/kettle") == f"{SHOP}/p/kettle"
