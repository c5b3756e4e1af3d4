import random

import pytest

from caes_spiders import Profile
from caes_spiders.classify.settled_types import SPOT_CHECK, WITNESSES, SettledTypes, layout_of
from caes_spiders.content.templates import Match
from caes_spiders.extraction.stages import categorize, locate
from caes_spiders.page import Page
from caes_spiders.text.urls import page_key
from tests.support import pages
from tests.support.commands import crawl

URL = "https://shop.example/p/1"
SURE, DOUBTFUL = {"product": 0.99}, {"product": 0.9}


def reading_of(html, profile=None):
    """Return a page's reading, as if all pages had one template."""
    template = Match("shop.example/1", 1.0, True, frozenset(), [], 20)
    return locate(Page(html, URL), profile or Profile(), template)


def test_products_share_a_layout_that_the_template_s_other_pages_lack():
    layout = layout_of(reading_of(pages.product()))
    assert layout is not None
    assert layout_of(reading_of(pages.product("Lind Pan", "12.00", specs={"Size": "28 cm"}))) == layout
    gone = pages.framed("Gone", '<div class="product-detail"><h1>Gone</h1><p>We no longer sell it.</p></div>')
    for other in (pages.product_list([1]), pages.product_list(range(1, 9)), pages.article(), gone):
        assert layout_of(reading_of(other)) != layout


@pytest.mark.parametrize("seed", range(20))
def test_only_a_layout_whose_every_checked_page_was_sure_is_settled(seed):
    chance, settled = random.Random(seed), SettledTypes()
    checked, unchecked = {"a": [], "b": [], None: []}, dict.fromkeys(("a", "b", None), 0)
    for _ in range(300):
        layout, types = chance.choice(["a", "b", None]), DOUBTFUL if chance.random() < 0.04 else SURE
        if settled.is_product(layout):
            types, unchecked[layout] = SURE, unchecked[layout] + 1
            assert layout
            assert len(checked[layout]) >= WITNESSES
            assert DOUBTFUL not in checked[layout]
            assert unchecked[layout] < SPOT_CHECK
        else:
            checked[layout].append(types)
            unchecked[layout] = 0
        settled.note(layout, types)


def test_a_user_s_label_beats_the_template():
    profile = Profile(page_labels={page_key(URL): {"page_type": "service"}})
    assert categorize(reading_of(pages.product(), profile), is_settled=True).page_type == "service"


def test_a_crawl_spares_a_settled_template_the_model_and_still_reads_every_page(serve):
    prices = {f"/p/{number}": f"{number}.90" for number in range(10, 40)}
    routes = {path: pages.product(f"Orla Kettle K{price[:2]}", price) for path, price in prices.items()}
    site = serve(routes | {"/last": pages.product_list([7]), "/about": pages.article()})
    done = crawl(urls=",".join(site.url + path for path in site.routes), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    items = {item["url"].removeprefix(site.url): item for item in done.items}
    assert {path: items[path]["product"]["price"] for path in prices} == prices
    assert (items["/last"]["page_type"], items["/about"]["page_type"]) == ("product_list", "article")
    spared = [path for path in prices if items[path]["page_types"]["product"] == 0.98]
    assert 15 <= len(spared) <= len(prices) - WITNESSES
