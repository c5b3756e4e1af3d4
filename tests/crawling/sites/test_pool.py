"""Twins: leads that seem to be one page under several addresses."""

import pytest

from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.sites.leads import Lead, Role
from caes_spiders.crawling.sites.pool import Pool
from caes_spiders.crawling.sites.scope import Scope
from caes_spiders.offers.addresses import stem_of

HOST = "shop.example"
SHOP = f"https://{HOST}"


@pytest.mark.parametrize(
    ("address", "twin", "other"),
    [
        ("/kettle.html", "/sale/kettle.html?from=list", "/kettle-pro.html"),
        ("/index.php?route=item&product_id=4", "/index.php?route=item&path=20&product_id=4", "/index.php?product_id=5"),
        ("/en/41-kettle.html", "/en/41-7-kettle.html#/1-size-s", "/en/42-kettle.html"),
        ("/kettle/dp/B01", "/dp/B01/ref=sr_1?qid=17", "/kettle/dp/B02"),
        ("/kettle_4/index.html", "/all/kettle_4/", "/kettle_5/index.html"),
        ("/#/kettle", "/?from=mail#/kettle", "/#/toaster"),
    ],
)  # fmt: skip
def test_the_links_to_one_product_share_a_stem(address, twin, other):
    assert stem_of(SHOP + twin) == stem_of(SHOP + address) != stem_of(SHOP + other)


def fetched(paths, outcome_of, role=Role.RECORD):
    """Return the paths that a crawl of these leads asks for."""
    pool, asked = Pool(Scope(only=["product"]), None), []
    pool.begin(Target(SHOP, within=HOST))
    pool.add(HOST, [Lead(SHOP + path, role, "product") for path in paths])
    while due := pool.due(HOST) or pool.due_when_idle():
        pool.release(due)
        for target in due:
            asked.append(path := target.url.removeprefix(SHOP))
            pool.observe(target.key, outcome_of(path))
    return asked


FIRST, TWINS = ([f"/{folder}/shirt-{n}" for n in range(30)] for folder in ("men", "sale"))


def test_twins_are_only_sampled():
    asked = fetched(FIRST + TWINS, lambda path: "wanted" if path in FIRST else "duplicate")
    assert (set(asked) >= set(FIRST), len(asked)) == (True, 32)


def test_twins_that_prove_to_be_other_products_are_all_fetched():
    assert sorted(fetched(FIRST + TWINS, lambda _: "wanted")) == sorted(FIRST + TWINS)


def test_a_twin_takes_the_place_of_an_address_that_is_gone():
    outcomes = dict.fromkeys(FIRST, "wanted") | {FIRST[7]: "gone", TWINS[7]: "wanted"}
    asked = fetched(FIRST + TWINS, lambda path: outcomes.get(path, "duplicate"))
    assert (TWINS[7] in asked, len(asked)) == (True, 33)


def test_two_addresses_of_a_sitemap_are_never_twins():
    assert (
        len(fetched(FIRST + TWINS, lambda path: "wanted" if path in FIRST else "duplicate", Role.SITEMAP))
        == 60
    )
