import subprocess
import sys
import tomllib
from decimal import Decimal
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders import match_offers
from caes_spiders.offers.matching import group_offers
from caes_spiders.offers.matching.name_matrices import Index
from caes_spiders.offers.matching.neighbours import NEIGHBOURS, neighbour_pairs
from caes_spiders.offers.matching.offer_fields import read_offers
from caes_spiders.schema.errors import CaesError

GTINS = "2000000000015", "2000000000022"
HANDFULS = tomllib.loads(Path(__file__).with_name("handfuls.toml").read_text(encoding="utf-8"))["cases"]
KNOWN_MISSES = {"spread": "two languages share only the brand"}


def as_offers(offers, **shared):
    return [shared | ({"name": offer} if isinstance(offer, str) else offer) for offer in offers]


def is_one_product(*offers, **shared):
    return len(match_offers(as_offers(offers, **shared))) == 1


def grouped(names):
    offers = [{"name": name, "site": f"shop{place}.example"} for place, name in enumerate(names)]
    return sorted(sorted(names[index] for index in group) for group in match_offers(offers))


@pytest.mark.parametrize(
    "case",
    [
        pytest.param(
            case, marks=[pytest.mark.xfail(reason=KNOWN_MISSES[case])] if case in KNOWN_MISSES else []
        )
        for case in HANDFULS
    ],
)
def test_a_handful_is_matched_whole_and_two_at_a_time(case):
    products = HANDFULS[case]
    names = [name for product in products for name in product]
    assert grouped(names) == sorted(map(sorted, products))
    for pair in combinations(names, 2):
        assert (len(grouped(pair)) == 1) == any(set(pair) <= set(product) for product in products), pair


@pytest.mark.parametrize(
    "offers",
    [
        ({"name": "Kettle", "gtin": GTINS[0]}, {"name": "Varná kanvica", "gtin": f"0{GTINS[0]}"}),
        ({"name": None, "gtin": int(GTINS[0])}, {"name": "Kettle", "gtin": GTINS[0]}),
        ({"name": "Kettle", "brand": "Orla", "mpn": "OK-2000"}, {"name": "Bollitore", "brand": "ORLA", "mpn": "ok2000"}),
        ({"name": "Aster 5 black", "gtin": GTINS[0]}, {"name": "Aster 5 blue", "gtin": GTINS[1]}),
        ({"name": "Aster 5", "brand": "Norvia"}, "Norvia Aster 5"),
        ("Orla KF3710W fridge 60 cm", "Orla KF3710W 178cm fridge"),
    ],
)  # fmt: skip
def test_codes_and_fields_join_what_names_alone_would_not(offers):
    assert is_one_product(*offers)


@pytest.mark.parametrize(
    "other",
    [
        "Norvia Aster 5 256 GB",
        "Norvia Aster 5 Pro 128 GB",
        "Norvia Aster 5+ 128 GB",
        "Norvia Aster 6 128 GB",
        "Quillon Wren 5 128 GB",
        "Case for Norvia Aster 5 128 GB",
        "Norvia Aster 5 128 GB puzdro",
        {"name": "Norvia Aster 5 128 GB", "gtin": GTINS[1]},
        {"name": "Norvia Aster 5 256 GB", "gtin": GTINS[0]},
        {"name": "Norvia Aster 5 128 GB", "price": Decimal("9.90")},
        {"name": "Norvia Aster 5", "attributes": [{"key": "storage", "value": "256 GB", "source": "table"}]},
    ],
)
def test_another_product_is_never_merged(other):
    assert not is_one_product({"name": "Norvia Aster 5 128 GB", "gtin": GTINS[0], "price": "449.00"}, other)


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        ("Orla Kettle K2 black", "Orla Kettle K2, Sage Green", True),
        ("Orla Stand Mixer", "Orla Stand Mixer (Refurbished)", True),
        ("Aster 5 64 GB (AT&T)", "Aster 5 64 GB (Verizon Wireless)", True),
        ({"name": "Shirt (Dune)", "options": {"Color": "Dune"}}, {"name": "Shirt (Fog)", "options": {"Color": "Fog"}}, True),
        ({"name": "Shirt", "options": {"size": "M"}}, {"name": "Shirt", "options": {"size": "L"}}, False),
        ("Orla Kettle K2", "Orla Kettle K2", False),
        ("Orla Kettle K2", "Orla Kettle K2 Rapid", False),
        ("Green Tea 100 g", "Black Tea 100 g", False),
    ],
)  # fmt: skip
def test_two_skus_of_one_shop_are_one_product_only_as_variants(first, second, is_one):
    first, second = as_offers([first, second], site="a.example", brand="Orla", mpn="ALL-1")
    assert is_one_product(first | {"sku": "1"}, second | {"sku": "2"}) == is_one


def test_a_marketplaces_sellers_are_shops_of_their_own():
    offers = [{"sku": "1", "seller": "Ana"}, {"sku": "2", "seller": "Ben"}]
    assert is_one_product(*offers, name="Orla Kettle K2", site="market.example")
    listings = [
        {
            "name": 'Original Norvia Aster M9 Octa Core WCDMA Smart Cell Phone 3GB RAM 32GB ROM 20MP 5.0"',
            "sku": "1",
        },
        {
            "name": "Factory Unlocked NORVIA ASTER M9 Octa Core Mobile Phone Android OS 3GB+32GB 20MP Camera",
            "sku": "2",
        },
    ]
    assert is_one_product(*listings, site="market.example")


@settings(max_examples=24, derandomize=True, deadline=None)
@given(st.permutations(["Aster 5", "Aster 5 128 GB", "Aster 5 256 GB", "Aster 5 128GB"]))
def test_a_vague_name_bridges_no_two_products(names):
    assert grouped(names) == [["Aster 5"], ["Aster 5 128 GB", "Aster 5 128GB"], ["Aster 5 256 GB"]]


def test_pins_overrule_codes_and_quantities():
    same = {"name": "Kettle K2", "gtin": GTINS[0]}
    offers = read_offers([same, same, {"name": "Jug 1 l"}, {"name": "Jug 2 l"}])
    assert group_offers(offers, ["a", "b", "c", "c"]) == [[0], [1], [2, 3]]


def test_a_product_that_many_shops_sell_stays_whole():
    wordings = ["Orla Kettle K2000 black", "Orla K2000 Wasserkocher", "ORLA K2000 electric kettle 1.7 l"]
    assert is_one_product(*({"name": wordings[n % 3], "site": f"shop{n}.example"} for n in range(200)))


def test_many_offers_are_not_compared_pair_by_pair():
    offers = [{"name": f"Orla Kettle K{n // 2}", "site": f"shop{n % 2}.example"} for n in range(2000)]
    assert len(neighbour_pairs(Index(read_offers(offers)))[0]) <= (NEIGHBOURS + 1) * len(offers)
    assert match_offers(offers) == [[n, n + 1] for n in range(0, 2000, 2)]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text() | st.text('0123456789 x.,/gbmlk%"µ-+', max_size=20), max_size=5))
def test_any_names_give_each_offer_one_product(names):
    groups = match_offers({"name": name} for name in names)
    assert sorted(index for group in groups for index in group) == list(range(len(names)))


def test_offers_without_names_stay_apart():
    assert match_offers([{"name": ""}, {"name": None}, {"name": "!"}]) == [[0], [1], [2]]


@pytest.mark.parametrize(
    ("offers", "message"),
    [
        ({"name": "Kettle"}, "Give a list of offers"),
        (None, "Give a list of offers"),
        (["Kettle"], "Offer 0: give a dict"),
        ([{"name": "Kettle"}, {"title": "Kettle"}], "Offer 1: \"name\" is missing. It has 'title'"),
        ([{"name": float("nan")}], '"name" must be text'),
        ([{"name": "Kettle", "price": "cheap"}], '"price" must be a number'),
        ([{"name": "Kettle", "attributes": "red"}], '"attributes" must be a list'),
    ],
)
def test_bad_input_is_named(offers, message):
    with pytest.raises(CaesError, match=message):
        match_offers(offers)


def test_matching_loads_no_database_crawler_or_trainer():
    script = (
        "import sys, caes_spiders; caes_spiders.match_offers([{'name': 'a'}, {'name': 'a'}]);"
        "sys.exit(' '.join({'scrapy', 'sqlalchemy', 'sklearn'} & set(sys.modules)) or 0)"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
