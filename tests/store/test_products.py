"""Comparing stored offers: what is shown of each, the spreadsheet, and the user's splits and joins."""

import csv
from dataclasses import replace

import openpyxl
import pytest

from tests.support.commands import caes, caes_json
from tests.support.shops import listing, product, variant
from tests.support.stored import store_results

A, B, C = (f"https://{shop}.example/mixer" for shop in "abc")


def weighing(page, grams):
    page.attributes = [
        {"name": "Weight", "value": f"{grams} g", "source": "table", "number": grams, "unit": "g"}
    ]
    return page


def mixers():
    return [
        weighing(product(A, "Orla Stand Mixer M500 red", "299.00", sku="1"), 900),
        weighing(product(f"{A}-used", "Orla Stand Mixer M500 (Refurbished)", "199.00", sku="2"), 800),
        product(B, "Orla M500 Küchenmaschine schwarz", "279.00", availability="OutOfStock"),
        product(C, "Orla Stand Mixer M500", "309.00"),
        product("https://c.example/phone", "=Norvia Aster 5 128 GB (Verizon)", "449.00"),
    ]


@pytest.fixture
def stored(database):
    store_results(database, mixers())
    return database


def products(query=""):
    return sorted(sorted(offer["url"] for offer in found["offers"]) for found in caes_json("compare", query))


@pytest.mark.usefixtures("stored")
def test_each_offer_shows_its_traits_and_the_cheapest_is_new_and_in_stock():
    mixer, phone = caes_json("compare")
    assert [(o["price"], o["colour"], o["condition"], o["cheapest"]) for o in mixer["offers"]] == [
        ("279.00", "black", None, False),
        ("299.00", "red", None, True),
        ("309.00", None, None, False),
        ("199.00", None, "refurbished", False),
    ]
    assert [(len(entry["values"]), entry["disputed"]) for entry in mixer["specifications"]] == [(2, False)]
    assert (mixer["name"], phone["offers"][0]["carrier"]) == ("Orla Stand Mixer M500", "verizon")
    printed = caes("compare", "m500").output
    assert "cheapest, in stock, red" in printed
    assert "Orla M500 Küchenmaschine schwarz" in printed
    assert products("128gb") == products("orla -m500") + products("aster") == [["https://c.example/phone"]]


@pytest.mark.usefixtures("stored")
def test_the_spreadsheet_has_products_down_and_shops_across(tmp_path):
    caes("compare", "-o", tmp_path / "a.csv")
    caes("compare", "-o", tmp_path / "a.xlsx")
    header, mixer, phone = csv.reader((tmp_path / "a.csv").read_text(encoding="utf-8-sig").splitlines())
    assert header[3:] == ["cheapest", "currency", "cheapest_at", "a.example", "b.example", "c.example"]
    assert mixer[3:] == ["299.00", "EUR", "a.example", "299.00", "279.00 (out of stock)", "309.00"]
    assert not phone[0].startswith("=")
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.rows)[2]
    assert (cells[0].data_type, [cell.value for cell in cells[-3:]]) == ("s", [None, None, 449])
    assert "end it in .csv or .xlsx" in caes("compare", "-o", tmp_path / "a.txt").output


def test_side_by_side_fits_the_terminal(database, monkeypatch):
    kettles = [
        weighing(product(f"/{n}", f"Orla Rapid Boil Kettle K{n}00", sku=str(n)), 100 * n) for n in range(1, 8)
    ]
    store_results(database, kettles)
    monkeypatch.setenv("COLUMNS", "60")
    printed = caes("compare", "--side-by-side").output
    assert max(map(len, printed.splitlines())) <= 60
    assert all(f"{n}00 g" in printed and f"K{n}00" in printed for n in range(1, 8))


def test_a_split_and_a_join_hold_in_later_runs_until_they_are_undone(stored):
    phone, matched = "https://c.example/phone", products()
    assert caes("split", B).exit_code == 0
    store_results(stored, mixers(), day=2)
    assert products("m500") == [[A, f"{A}-used", C], [B]]
    (found,) = caes_json("compare", "aster")
    caes("join", found["offers"][0]["key"], B)
    store_results(stored, mixers(), day=3)
    assert products("aster") == [[B, phone]]
    caes("rematch", phone)
    assert products() == matched
    assert "No stored offer" in caes("split", "https://a.example/none").output
    assert "two or more" in caes("join", A).output


def test_a_record_keeps_its_split_when_its_own_page_is_crawled(stored):
    store_results(stored, [listing({"/m": ("Orla Stand Mixer M500", "289.00")})])
    caes("split", "https://shop.example/m")
    store_results(stored, [product("/m", "Orla Stand Mixer M500", "289.00", seller="Ana")], day=2)
    assert ["https://shop.example/m"] in products()


def test_sizes_are_products_and_samples_stay_apart_from_real_offers(database):
    shirt = {"name": "Orla Tee", "variants": [variant("M", "20.00"), variant("L", "22.00")]}
    store_results(
        database,
        [product(f"https://{site}/t", **shirt) for site in ("a.sample.test", "a.example", "b.example")],
    )
    assert [(found["name"], len(found["offers"]), found["sample"]) for found in caes_json("compare")] == [
        ("Orla Tee (L)", 2, False),
        ("Orla Tee (M)", 2, False),
        ("Orla Tee (L)", 1, True),
        ("Orla Tee (M)", 1, True),
    ]


def test_a_run_s_words_find_its_offers_in_any_letter_case(database):
    store_results(database, [product(A, "Orla M500")], "Миксер Über")
    assert [one["name"] for one in caes_json("compare", "миксер über")] == ["Orla M500"]


def test_a_list_lends_its_kind_only_by_its_title_and_a_record_gives_way_to_its_page(database):
    mixed = listing({"/k2": ("Orla Kettle K2", "39.90"), "/t4": ("Orla Toaster T4", "29.90")})
    kettles = listing({"/z1": ("Brenna Z1", "19.90")}, "/kettles")
    pages = [
        replace(mixed, text="Orla Kettle K2, Orla Toaster T4"),
        replace(kettles, title="Kettles"),
        product("/z1", "Brenna Z1", "19.90", availability="OutOfStock"),
    ]
    store_results(database, pages, "kitchen")
    caes("terms", "set", "kettle", "water boiler")
    assert [(one["name"], one["offers"][0]["availability"]) for one in caes_json("compare", "kettle")] == [
        ("Brenna Z1", "OutOfStock"),
        ("Orla Kettle K2", None),
    ]


def test_a_product_s_page_is_found_under_any_of_its_addresses(database):
    page = product("/collections/sale/products/k2", canonical="/products/kettle-k2", redirected_from="/old")
    store_results(database, [page, listing({"/unread": ("Orla Toaster T4", "29.90")})])
    for path in ("/products/k2", "/products/kettle-k2", "/old"):
        assert caes_json("show", f"https://shop.example{path}")["url"] == page.url
    assert caes("show", "https://shop.example/unread").exit_code == 1
