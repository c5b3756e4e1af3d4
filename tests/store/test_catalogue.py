"""The user's catalogue against the stored offers of its rivals."""

import csv
import random
from unittest.mock import Mock

import openpyxl
import pytest

from caes_spiders.store.catalogue import standings
from tests.support.commands import caes, caes_json
from tests.support.shops import product, variant
from tests.support.stored import store_results
from tests.support.watched import Watched

A, B, C, D = (f"https://{shop}.example/k2" for shop in "abcd")
KETTLE = "Orla Rapid Kettle K2000 black"


@pytest.fixture
def load(tmp_path, database):
    def loading(*rows, header="SKU;Name;Price (EUR);Cost", options=()):
        (tmp_path / "list.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
        return caes_json("catalogue", "load", tmp_path / "list.csv", *options)

    return loading


def report(*options):
    return {row["sku"]: row for row in caes_json("catalogue", "report", *options)}


def standing(row):
    return row["cheapest_site"], row["cheapest_price"], row["gap"], row["rank"]


def test_only_the_exact_item_new_and_in_stock_is_the_cheapest(database, load):
    store_results(
        database,
        [
            product(A, KETTLE, "45.00"),
            product(f"{A}-red", "Orla Rapid Kettle K2000 red", "30.00"),
            product(B, "Rapid Kettle K2000, Black, Orla", "35.00", availability="OutOfStock"),
            product(C, f"{KETTLE} (refurbished)", "29.00"),
            product(D, "Wasserkocher", "48.00", gtin="4006381333931"),
        ],
    )
    load(f"007;{KETTLE};50;04006381333931", "008;Brenna Toaster T4;20;", header="SKU;Name;Price EUR;EAN")
    rows = report()
    assert (*standing(rows["007"]), rows["007"]["gap_percent"]) == ("a.example", "45.00", "5.00", 3, 11.11)
    assert [(one["url"], one["excluded"]) for one in rows["007"]["rivals"]] == [
        (A, None),
        (D, None),
        (C, "refurbished"),
        (B, "out of stock"),
    ]
    assert (*standing(rows["008"]), rows["008"]["undercut_since"], rows["008"]["rivals"]) == (*[None] * 5, [])
    assert "cheapest on 0 of the 1 products" in caes("catalogue", "report").output


def test_it_is_undercut_since_the_last_time_that_nobody_was_cheaper(database, load):
    for day, prices in enumerate([("45", "55"), ("55", "55"), ("49", "55"), ("55", "48"), ("55", "47")], 1):
        store_results(
            database,
            [product(url, KETTLE, price) for url, price in zip((A, B), prices, strict=True)],
            day=day,
        )
    load(f"1;{KETTLE};50;")
    assert report()["1"]["undercut_since"] == "2026-03-03T08:00:00+00:00"
    load(f"1;{KETTLE};47;")
    assert (report()["1"]["rank"], report()["1"]["undercut_since"]) == (1, None)
    store_results(database, [product(A, KETTLE, "55")], day=6, drops=[(B, "not_found")])
    assert standing(report()["1"]) == ("a.example", "55.00", "-8.00", 1)


@pytest.mark.parametrize("seed", range(3))
def test_the_date_of_an_undercut_is_the_same_whenever_the_report_was_made(database, load, monkeypatch, seed):
    generator, since = random.Random(seed), None
    load(f"1;{KETTLE};50;")
    for day in range(1, 10):
        prices = [generator.choice(("45", "49", "55")) if day < 8 else "45" for _ in (A, B)]
        store_results(database, list(map(product, (A, B), [KETTLE] * 2, prices)), day=day)
        since = (since or f"2026-03-{day:02}T08:00:00+00:00") if min(prices) < "50" else None
        if day == 9:
            monkeypatch.setattr(standings, "step_of", step_of := Mock(wraps=standings.step_of))
        if day > 7 or generator.random() < 0.6:
            assert report()["1"]["undercut_since"] == since
    assert step_of.call_count == 4, "only the last two days of both rivals are read"


def test_an_offer_that_could_not_be_confirmed_does_not_count(database, load):
    load(f"1;{KETTLE};50;")
    store_results(database, [product(A, KETTLE, "45"), product(B, KETTLE, "55")])
    assert report()["1"]["rank"] == 2
    store_results(database, [product(B, KETTLE, "55")], day=2, drops=[(A, "timeout")])
    assert [(one["excluded"], one["seen_at"][:10]) for one in report()["1"]["rivals"]] == [
        (None, "2026-03-02"),
        ("not confirmed", "2026-03-01"),
    ]


def test_packs_shipping_and_currencies_are_compared_like_with_like(database, load):
    caes("currencies", "set", "GBP", "1.25")
    store_results(
        database,
        [
            product(A, "Brenna Oro Coffee Beans 500 g", "9.00"),
            product(B, "Brenna Oro Coffee Beans 1 kg", "16.00", shipping="4.50"),
            product(f"{B}-small", "Brenna Oro Coffee Beans 250 g", "4.00"),
            product(C, "Brenna Oro Coffee Beans 2 x 1 kg", "30.40", currency="GBP"),
            product(D, "Brenna Oro Coffee Beans 1000g", "5", currency="KES"),
            product(f"{A}-bell", "Tarn Hex Dumbbell 10 kg", "30.00"),
        ],
    )
    load("1;Brenna Oro Coffee Beans 1 kg;20;", "2;Tarn Hex Dumbbell 5 kg;20;")
    rows = report()
    assert [
        (one["site"][0], one["compared_price"], one["excluded"], bool(one["rate_date"]))
        for one in rows["1"]["rivals"]
    ] == [
        ("a", "18.00", None, False),
        ("c", "19.00", None, True),
        ("b", "20.50", None, False),
        ("d", None, "no rate for KES", False),
    ]
    assert (rows["2"]["rank"], rows["2"]["doubtful"]) == (None, 1)


def test_a_doubtful_match_counts_once_confirmed_and_decisions_outlast_loads_and_runs(database, load):
    offers = [product(A, KETTLE, "15.00"), product(B, KETTLE, "45.00")]
    store_results(database, offers)
    load(f"1;{KETTLE};50;30", "2;Lid;5;")
    (doubt,) = caes_json("catalogue", "doubts")
    assert (doubt["offer"]["url"], report()["1"]["cheapest_site"]) == (A, "b.example")
    caes("catalogue", "confirm", "1", doubt["offer"]["key"])
    caes("catalogue", "reject", "1", B)
    loaded = load(f"1;{KETTLE} 2026;52", header="SKU;Name;Price")
    store_results(database, offers, day=2)
    row = report()["1"]
    assert ([one["url"] for one in row["rivals"]], row["cost"], row["currency"]) == ([A], "30.00", "EUR")
    assert (loaded["updated"], loaded["missing"], len(report())) == (1, 1, 2)
    load(f"1;{KETTLE};52;30", options=["--replace"])
    assert list(report()) == ["1"]


def test_a_rival_s_url_matches_whatever_its_name_and_picks_the_like_variant(database, load):
    load(f"1;Blue widget;50;{A}", f"2;Orla Tee (L);20;{B}", header="SKU;Name;Price EUR;Competitor URL")
    sizes = [variant("M", "15.00"), variant("L", "18.00")]
    store_results(database, [product(A, "Ding 7", "40.00"), product(B, "Orla Tee", "15.00", variants=sizes)])
    assert {sku: row["cheapest_price"] for sku, row in report().items()} == {"1": "40.00", "2": "18.00"}


def test_a_crawled_shop_is_a_catalogue_that_follows_its_prices_and_is_no_rival(database):
    store_results(database, [product(A, KETTLE, "50.00", sku="K2"), product(B, KETTLE, "45.00")])
    assert caes_json("catalogue", "load", "a.example")["added"] == 1
    assert standing(report()["K2"]) == ("b.example", "45.00", "5.00", 2)
    store_results(database, [product(A, KETTLE, "44.00", sku="K2"), product(B, KETTLE, "45.00")], day=2)
    assert standing(report()["K2"]) == ("b.example", "45.00", "-1.00", 1)


def test_the_spreadsheet_suggests_a_price_that_keeps_the_margin(database, load, tmp_path):
    store_results(database, [product(A, KETTLE, "45.00"), product(B, "=Brenna Toaster T4000", "20.00")])
    load(f"007;{KETTLE};50;30", "008;=Brenna Toaster T4000;25;19")
    for name in ("a.csv", "a.xlsx"):
        caes("catalogue", "report", "-o", tmp_path / name, "--undercut-by", "1%", "--margin", "10%")
    rows = list(csv.DictReader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["sku"], row["suggested_price"], row["a.example"]) for row in rows] == [
        ("008", "20.90", ""),
        ("007", "44.55", "45.00"),
    ]
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)[1]
    assert [(cell.value, cell.data_type) for cell in cells[:3]] == [
        ("008", "s"),
        ("=Brenna Toaster T4000", "s"),
        (25, "n"),
    ]
    load(f"007;{KETTLE};40;30")
    caes("catalogue", "report", "007", "-o", tmp_path / "a.csv")
    assert ",-5.00,-11.11," in (tmp_path / "a.csv").read_text(encoding="utf-8-sig")


def test_a_file_with_one_fault_loads_nothing(database, tmp_path):
    (tmp_path / "a.csv").write_text("Name,Price\nPan,12\nLid,1.299")
    done = caes("catalogue", "load", tmp_path / "a.csv")
    assert (done.exit_code, "Line 3" in done.output, report()) == (1, True, {})


def test_the_demo_s_rivals_are_found_by_a_search_of_their_sites():
    caes("catalogue", "load", "--demo")
    assert "No rival is known" in caes("catalogue", "search").output
    caes("catalogue", "search", "--site", "kestrel.sample.test", "--limit", "1", "-s", "DOWNLOAD_DELAY=0")
    assert standing(report()["DEMO-01"]) == ("kestrel.sample.test", "449.00", "5.00", 2)


def test_a_watch_tells_of_an_undercut_once_and_again_when_it_deepens_or_returns(database, load):
    load(f"007;{KETTLE};50;")
    shop = Watched(database, {"/lid": product("/lid", "Lid", "5")}).add("/k", "/lid", options=["--undercut"])
    told = []
    for answer in ("49.00", "49.00", "timeout", "49.00", "48.00", "48.50", "50.00", "49.50"):
        shop.routes["/k"] = answer if answer.isalpha() else product("/k", KETTLE, answer)
        told += [one["body"].splitlines()[0] for one in shop.run().alerts if "change" in one["title"]]
    assert told == [
        f"{KETTLE}: {price} EUR undercuts your 50.00 EUR (007)" for price in ("49.00", "48.00", "49.50")
    ]
