"""Changes are complete and true. Each case is a few runs, and what the last one reports."""

from contextlib import closing

import pytest

from caes_spiders.store.changes.timeline import ChangeFilters, find_changes
from caes_spiders.store.database import Database
from tests.support.shops import SHOP, listing, product, variant
from tests.support.stored import store_results

KETTLE, TOASTER = product("/k"), product("/t", "Toaster")
BOTH = listing({"/k": ("Kettle", "39.90"), "/t": ("Toaster", "39.90")})
ONLY_KETTLE, CHEAPER_LIST = listing({"/k": ("Kettle", "39.90")}), listing({"/k": ("Kettle", "34.90")})
CHEAPER = product("/k", price="34.90")
FELL, VANISHED = ("price", "Kettle", "39.90", "34.90"), ("vanished", "Toaster", "39.90", None)
UNLISTED = ("unlisted", *VANISHED[1:])


@pytest.fixture
def database():
    with closing(Database()) as opened:
        yield opened


def run(*pages, drops=None, **arguments):
    return {"pages": pages, "drops": [(SHOP + path, why) for path, why in (drops or {}).items()], **arguments}


def shirt(*variants):
    return product("/shirt", "Shirt", variants=list(variants))


def tracked(token, price):
    link = f"/collections/all/products/k?_pos=1&_sid={token}&from={token}"
    return run(listing({link: ("Kettle", price)}), product(link, price=price, canonical="/products/k"))


def of_urls(*pages, **options):
    urls = [page.url for page in pages]
    return run(*pages, query=f"{urls[0]} and {len(urls) - 1} more", urls=urls, **options)


CASES = {
    "variants are watched": (
        run(shirt(variant("M", "30"), variant("L", "45"), variant("S", "30"))),
        run(shirt(variant("L", "30"), variant("M", "30", availability="OutOfStock"), variant("XL", "50"))),
        [("new", "Shirt (XL)", None, "50"), ("price", "Shirt (L)", "45", "30"),
         ("stock", "Shirt (M)", "InStock", "OutOfStock"), ("vanished", "Shirt (S)", "30", None)],
    ),
    "a variant that gains a code is the same": (
        run(shirt(variant("M", "30"), variant("L", "45"))),
        run(shirt(variant("M", "30", sku="1"), variant("L", "45", sku="2"))), [],
    ),
    "tracking links hide no change": (tracked("a1", "39.90"), tracked("b2", "34.90"), [FELL]),
    "a record and its page change once": (run(ONLY_KETTLE, KETTLE), run(CHEAPER_LIST, CHEAPER), [FELL]),
    "a record is its page": (run(ONLY_KETTLE), run(CHEAPER), [FELL]),
    "a list tells of a page that failed": (
        run(ONLY_KETTLE, KETTLE), run(CHEAPER_LIST, drops={"/k": "timeout"}), [FELL],
    ),
    "and the page does not repeat it": (
        run(ONLY_KETTLE, KETTLE), run(CHEAPER_LIST, drops={"/k": "timeout"}), run(CHEAPER_LIST, CHEAPER), [],
    ),
    "a list that always differs from the page is no change": (
        run(CHEAPER_LIST, KETTLE), run(CHEAPER_LIST, drops={"/k": "timeout"}), [],
    ),
    "other drops hide nothing": (
        run(BOTH), run(ONLY_KETTLE, drops={"/again": "duplicate", "/about": "timeout"}), [UNLISTED],
    ),
    "its list's failure hides it": (run(BOTH), run(KETTLE, drops={"/all": "timeout"}), []),
    "its page's failure hides it": (run(KETTLE, TOASTER), run(KETTLE, drops={"/t": "http_error"}), []),
    "a page is gone though its list shows it": (
        run(BOTH, KETTLE, TOASTER), run(BOTH, KETTLE, drops={"/t": "not_found"}), [VANISHED],
    ),
    "an incomplete run reports nothing gone": (
        run(BOTH), run(CHEAPER_LIST, incomplete=["It stopped at its cap."]), [FELL],
    ),
    "the next whole run does": (run(BOTH), run(ONLY_KETTLE, incomplete=["Cap."]), run(ONLY_KETTLE), [UNLISTED]),
    "the search drops a page": (run(KETTLE, TOASTER), run(KETTLE), [UNLISTED]),
    "a narrower search says nothing of it": (run(KETTLE, TOASTER), run(KETTLE, max_results=1), []),
    "a used one is no fall in price": (
        run(KETTLE), run(product("/k", price="9.00", condition="used")),
        [("new", "Kettle", None, "9.00"), ("vanished", "Kettle", "39.90", None)],
    ),
    "unread stock hides no change": (
        run(KETTLE), *[run(product("/k", availability=None))] * 2, run(product("/k", availability="OutOfStock")),
        [("stock", "Kettle", "InStock", "OutOfStock")],
    ),
    "an offer is remembered through failures": (
        run(KETTLE, TOASTER), *[run(TOASTER, drops={"/k": "timeout"})] * 3, run(CHEAPER, TOASTER), [FELL],
    ),
    "one that was gone comes back as new": (
        run(KETTLE, TOASTER), *[run(TOASTER, drops={"/k": "not_found"})] * 2, run(KETTLE, TOASTER),
        [("new", "Kettle", None, "39.90")],
    ),
    "a price that is hidden while it is sold out is no change": (
        run(KETTLE), run(product("/k", price=None, availability="OutOfStock")), run(KETTLE),
        [("stock", "Kettle", "OutOfStock", "InStock")],
    ),
    "an outage is no first run": (run(drops={"/k": "connection"}), run(KETTLE), []),
    "an added address renames nothing": (
        of_urls(product("/k", price="44.90")), of_urls(KETTLE), of_urls(TOASTER, CHEAPER),
        [("new", "Toaster", None, "39.90"), FELL],
    ),
    "even if the list's links change": (
        run(BOTH, *(product(f"/k{n}?t=a") for n in range(3)), urls=[BOTH.url]),
        run(ONLY_KETTLE, *(product(f"/k{n}?t=b") for n in range(3)), urls=[BOTH.url, KETTLE.url]), [UNLISTED],
    ),
    "a wider crawl finds nothing new, but on a list that was read before": (
        run(ONLY_KETTLE), run(BOTH, KETTLE, product("/m", "Mixer"), follow=["site"]), [("new", "Toaster", None, "39.90")],
    ),
    "a removed address is no change": (of_urls(KETTLE, TOASTER), of_urls(CHEAPER), [FELL]),
}  # fmt: skip


@pytest.mark.parametrize("case", CASES)
def test_the_last_run_reports(database, case):
    *runs, expected = CASES[case]
    for day, given in enumerate(runs, 1):
        last = store_results(database, day=day, **given)
    with database.read() as connection:
        changes = find_changes(connection, ChangeFilters(last=True))
        assert find_changes(connection, ChangeFilters(run=last)) == changes
    assert [(one["change"], one["name"], one["old"], one["new"]) for one in changes] == expected


@pytest.mark.parametrize(
    ("now", "is_suspect"),
    [
        ({"price": "399.00"}, True),
        ({"price": "3.99"}, True),
        ({"currency": "USD"}, True),
        ({"price": "9.90"}, False),
    ],
)
def test_a_wild_price_is_marked_and_a_query_is_found_in_any_case(database, now, is_suspect):
    store_results(database, [KETTLE], "Телефон Über")
    store_results(database, [product("/k", **now)], "ТЕЛЕФОН über", day=2)
    with database.read() as connection:
        assert [one["suspect"] for one in find_changes(connection, ChangeFilters("телефон über"))] == [
            is_suspect
        ]
