"""Files as people save them give what a clean one gives, or a message that names the cause."""

import json
import unicodedata

import pytest
import xlsxwriter

from caes_spiders.schema.errors import CaesError
from caes_spiders.spiders.url_lists import read_urls
from tests.support.commands import caes, caes_json

ONE, TWO = "https://shop.example/p/1?a=1,2", "https://shop.example/küche"
PAGES = [["My list"], [], ["Name", "Price", "URL"], ['Pan\n"big"', 12.5, ONE], ["Pot", None, TWO]]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 1, row)
    return str(path)


def test_a_workbook_gives_the_addresses_of_the_sheet_that_has_some(tmp_path):
    assert read_urls(workbook(tmp_path / "a.XLSX", Notes=[["Made in May"]], Pages=PAGES)) == [ONE, TWO]
    with pytest.raises(CaesError, match=r"Which sheet .* Old or New"):
        read_urls(workbook(tmp_path / "b.xlsx", Old=PAGES, New=PAGES))
    with pytest.raises(CaesError, match=r"Line 6 .* no http"):
        read_urls(workbook(tmp_path / "c.xlsx", Pages=[*PAGES, ["Lid", 3, "ask Ann"]]))


@pytest.mark.parametrize(
    ("name", "cause"), [("a.ods", "Save it as XLSX or CSV"), ("a.xlsx", "not a zip file")]
)
def test_a_spreadsheet_that_cannot_be_read_says_how_to_save_it(tmp_path, name, cause):
    (tmp_path / name).write_bytes(b"\xd0\xcf\0")
    with pytest.raises(CaesError, match=cause):
        read_urls(str(tmp_path / name))


def test_pattern_examples_in_a_workbook_with_decomposed_accents_give_the_same_pattern(tmp_path):
    rows = [["ÄÉ-07", True], ["ÄÜ-27", True], ["ÖÖ-47", True], ["ÄÉ-67", True], ["ÄÖ-x", False]]
    (tmp_path / "a.csv").write_text("".join(f"{value},{is_wanted}\n" for value, is_wanted in rows))
    apart = [[unicodedata.normalize("NFD", value), is_wanted] for value, is_wanted in rows]
    learned = caes_json("patterns", "learn", workbook(tmp_path / "a.xlsx", Notes=[["Codes"]], Codes=apart))
    assert (learned, learned["wanted"]) == (caes_json("patterns", "learn", tmp_path / "a.csv"), 4)


def test_a_name_with_decomposed_accents_is_the_same_name():
    for form in ("NFC", "NFD"):
        name = unicodedata.normalize(form, "théière")
        caes("terms", "set", name, "teapot")
        caes("entities", "add", name, "brand")
        caes("topics", "add", name, "teapot")
    for listed in (caes_json("terms"), caes_json("topics"), [one["name"] for one in caes_json("entities")]):
        assert [name for name in listed if name.endswith("re") and not name.isascii()] == ["théière"]


def test_a_page_of_an_unknown_type_is_not_imported(tmp_path):
    (tmp_path / "a.jsonl").write_text(json.dumps({"url": ONE, "page_type": "Product"}))
    assert "page 1: its page_type 'Product' is none of" in caes("import", tmp_path / "a.jsonl").output
    assert caes_json("runs") == []
