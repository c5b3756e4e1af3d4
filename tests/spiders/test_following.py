import pytest

from tests.support import pages
from tests.support.commands import caes_json, crawl


@pytest.fixture
def shop(serve):
    lists = {
        "/list": pages.product_list([1, 2, 3], "/list?page=2"),
        "/list?page=2": pages.product_list([4, 5, 6]),
    }
    colours = ["red", "blue", "green", "white", "black", "grey"]
    specs = [{"Colour": colour, "Weight": f"{900 + n} g"} for n, colour in enumerate(colours)]
    return serve(
        lists | {f"/p/{n}": pages.product(f"Orla Kettle K{n}", specs=specs[n - 1]) for n in range(1, 7)}
    )


@pytest.mark.parametrize(
    ("follow", "lists", "products"), [("", 1, 0), ("next", 2, 0), ("records", 1, 3), ("both", 2, 6)]
)
def test_following_opens_what_was_asked_for(shop, follow, lists, products):
    done = crawl(urls=shop.urls("/list"), follow=follow)
    assert (
        sorted(item["page_type"] for item in done.items) == ["product"] * products + ["product_list"] * lists
    )
    assert len(shop.paths) == lists + products


def test_a_site_s_first_pages_get_their_fields_and_a_later_crawl_recalls_the_template(shop):
    done = crawl(urls=shop.urls("/list"), follow="records", DOWNLOAD_DELAY=0.2)
    assert sorted(item["fields"]["Colour"] for item in done.items if item["product"]) == [
        "blue",
        "green",
        "red",
    ]
    (later,) = crawl(urls=shop.urls("/p/6")).items
    assert later["fields"].items() >= {"Colour": "grey", "Weight": "905 g"}.items()


def test_following_keeps_within_max_pages(shop):
    done = crawl(urls=shop.urls("/list"), follow="both", max_pages=3)
    assert len(done.items) == len(shop.paths) == 3
    assert "incomplete. The crawl stopped at max_pages (3), with 2 more found." in done.last_line
    assert caes_json("runs")[0]["incomplete"] == ["The crawl stopped at max_pages (3), with 2 more found."]


def test_a_crawl_that_loses_a_list_page_is_incomplete_and_one_that_loses_a_product_is_not(shop):
    shop.routes |= {"/list?page=2": (500, {}, ""), "/p/1": (404, {}, "")}
    done = crawl(urls=shop.urls("/list"), follow="both")
    lost = f"The list page {shop.url}/list?page=2 was lost (http_error)."
    assert (done.last_line, caes_json("runs")[0]["incomplete"]) == (
        f"This crawl is incomplete. {lost}",
        [lost],
    )


def test_following_stops_on_loops_and_empty_lists_and_stays_on_the_site(serve):
    def same_records(handler):
        return pages.product_list(
            [1, 2, 3], f"/endless?page={int(handler.hit.fields.get('page', 1)) + 1}", away
        )

    other = serve(host="127.0.0.2")
    away = other.url + "/p/{}"
    routes = {"/endless": same_records, "/circle": pages.product_list([4, 5, 6], "/circle?page=2", away)}
    routes |= {
        "/circle?page=2": pages.product_list([7, 8, 9], "/circle", away),
        "/empty": pages.product_list([], "/empty?page=2"),
    }
    shop = serve(routes)
    crawl(urls=shop.urls("/endless", "/circle", "/empty"), follow="both", CAES_ALLOW_PRIVATE_HOSTS=1)
    assert sorted(shop.paths) == ["/circle", "/circle", "/empty", "/endless", "/endless"]
    assert other.hits == []
