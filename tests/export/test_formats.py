import csv
import json
import subprocess
from dataclasses import replace
from datetime import UTC, datetime
from decimal import Decimal

import duckdb
import openpyxl
import pandas
import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import extract
from caes_spiders.export import parquet, sheets
from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.export.markdown.page_files import file_name
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage
from tests.support import pages
from tests.support.commands import caes
from tests.support.servers import program

SHOP = "https://shop.example"
HOSTILE = ["=1+1", "<r><t>x</t></r>", "http://a.example", "0012", "_x0041_"]
DROP = (f"{SHOP}/gone", "not_found", "status 404")


def crawled(html, path):
    return CrawledPage(**vars(extract(html, SHOP + path)), fetched_at="2026-03-01T08:00:00+00:00", rank=1)


@pytest.fixture(scope="module")
def shop():
    kettle = pages.product(
        "Orla Kettle K2",
        "1299.90",
        sku="00417",
        gtin12="036000291452",
        specs={"Lid": "hinged", "Base": "round"},
    )
    return [
        crawled(pages.product_list([1, 2, 3]), "/"),
        crawled(kettle, "/p/2"),
        crawled(pages.article(), "/news"),
    ]


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_workbook_has_typed_offers_its_pages_and_its_drops(shop, tmp_path):
    write_feed(shop, tmp_path / "shop.xlsx", drops=[DROP])
    book = openpyxl.load_workbook(tmp_path / "shop.xlsx")
    assert [(sheet.title, sheet.freeze_panes, sheet.max_row) for sheet in book] == [
        ("offers", "A2", 4),
        ("pages", "A2", 4),
        ("drops", "A2", 2),
    ]
    header, *rows = book["offers"].values
    kettle = dict(zip(header, rows[-1], strict=True))
    assert [kettle[name] for name in ("price", "sku", "gtin", "Lid", "fetched_at")] == [
        *(1299.9, "00417", "036000291452", "hinged"),
        datetime(2026, 3, 1, 8),
    ]
    frames = pandas.read_excel(tmp_path / "shop.xlsx", None)
    assert (list(frames["offers"]["price"]), tuple(frames["drops"].iloc[0])) == ([19.9, 39.9, 1299.9], DROP)


def test_libreoffice_shows_page_text_as_it_was(shop, tmp_path):
    office = program("soffice", "libreoffice-calc-nogui")
    kettles = [
        replace(shop[1], url=f"{SHOP}/{n}", product=shop[1].product | {"name": text, "sku": f"00{n}"})
        for n, text in enumerate(HOSTILE)
    ]
    write_feed(kettles, tmp_path / "shop.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'office').as_uri()}"
    subprocess.run(
        [office, profile, "--headless", "--convert-to", "csv", "shop.xlsx"],
        cwd=tmp_path,
        check=True,
        timeout=240,
    )
    assert [(row["name"], row["sku"], row["price"]) for row in read_csv(tmp_path / "shop.csv")] == [
        (text, f"00{n}", "1299.9") for n, text in enumerate(HOSTILE)
    ]


def test_rows_past_excel_s_limit_go_on_in_another_sheet(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(sheets, "MAX_ROWS", 3)
    write_feed(shop, tmp_path / "shop.xlsx")
    frames = pandas.read_excel(tmp_path / "shop.xlsx", None)
    assert (list(frames["offers"]["price"]), list(frames["offers 2"]["price"])) == ([19.9, 39.9], [1299.9])


def test_parquet_has_the_schema_s_types(shop, tmp_path, monkeypatch):
    monkeypatch.setattr(parquet, "GROUP_ROWS", 2)
    write_feed(shop, path := tmp_path / "shop.parquet")
    table = duckdb.read_parquet(str(path))
    types = dict(zip(table.columns, map(str, table.types), strict=True))
    assert [types[name] for name in ("sku", "rank", "rating", "images")] == [
        "VARCHAR",
        "BIGINT",
        "DOUBLE",
        "VARCHAR[]",
    ]
    assert table.aggregate("count(*), sum(price)").fetchall() == [(5, Decimal("1389.60"))]
    kettle = pandas.read_parquet(path).iloc[3]
    assert (kettle["price"], kettle["sku"], kettle["fetched_at"]) == (
        Decimal("1299.90"),
        "00417",
        datetime(2026, 3, 1, 8, tzinfo=UTC),
    )


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet", "jsonl", "json", "xml"])
def test_every_field_can_be_named_in_every_format(shop, tmp_path, ending):
    names = [*vars(shop[1]), "price", "product.variants", "article.body", "extras.any", "attributes.lid"]
    write_feed(shop, path := tmp_path / f"shop.{ending}", Layout(fields={name: name for name in names}))
    read = {"jsonl": lambda path: pandas.read_json(path, lines=True), "xlsx": pandas.read_excel}
    if ending == "xml":
        assert '<value name="attributes.lid">hinged</value>' in path.read_text()
        return
    frame = (read.get(ending) or getattr(pandas, f"read_{ending}"))(path)
    kettle = frame[frame["attributes.lid"] == "hinged"].iloc[0]
    assert (list(frame), kettle["title"], float(kettle["price"])) == (names, "Orla Kettle K2", 1299.9)


def test_fields_take_headings_and_an_unknown_one_is_refused(shop, tmp_path):
    write_feed(shop[1:2], tmp_path / "a.jsonl", Layout(fields={"product.sku": "Code", "name": "Name"}))
    assert json.loads((tmp_path / "a.jsonl").read_text()) == {"Code": "00417", "Name": "Orla Kettle K2"}
    with pytest.raises(CaesError, match=r"no field 'product\.cost'"):
        Layout(fields={"product.cost": "Cost"})


def test_a_field_that_was_asked_for_is_the_last_column(shop, tmp_path):
    write_feed(
        [replace(shop[1], extras={"delivery time": "2 days"})],
        tmp_path / "a.csv",
        Layout(asked=["delivery time"]),
    )
    assert list(read_csv(tmp_path / "a.csv")[0].items())[-1] == ("delivery time", "2 days")


def test_a_feed_that_fails_leaves_the_earlier_file(shop, tmp_path):
    def failing():
        yield shop[0]
        raise CaesError("lost")

    (path := tmp_path / "a.json").write_text("[]")
    with pytest.raises(CaesError, match="lost"):
        write_feed(failing(), path)
    assert (list(tmp_path.iterdir()), path.read_text()) == ([path], "[]")


def test_a_folder_gets_a_markdown_file_for_each_page(tmp_path):
    (tmp_path / "Čaj.html").write_text(pages.article("Tea: *a* <guide>"), encoding="utf-8")
    for _ in range(2):
        assert caes("extract", tmp_path / "Čaj.html", "-o", f"{tmp_path}/out/").exit_code == 0
    (file,) = (tmp_path / "out").glob("*.md")
    _, front_matter, body = file.read_text(encoding="utf-8").split("---\n")
    assert (file.name[:4], yaml.safe_load(front_matter)["title"]) == ("caj-", "Tea: *a* <guide>")
    assert body.startswith("\n# Tea: \\*a\\* \\<guide\\>\n\nThe committee met")


@given(st.lists(st.text("aA/._-é\\:*", max_size=300), min_size=2, max_size=2, unique=True))
def test_file_names_are_safe_and_differ_for_different_pages(paths):
    names = {file_name(CrawledPage(url=f"{SHOP}/a{path}a")) for path in paths}
    assert len(names) == 2
    assert all(
        len(name) < 120 and name.removesuffix(".md").replace("-", "").isalnum() and name.islower()
        for name in names
    )


def test_a_text_too_long_for_a_spreadsheet_says_where_it_was_cut(shop, tmp_path):
    long = [replace(shop[2], text="word " * 8000)]
    write_feed(long, tmp_path / "long.csv")
    write_feed(long, tmp_path / "long.xlsx")
    header, row = openpyxl.load_workbook(tmp_path / "long.xlsx")["pages"].values
    for text in (read_csv(tmp_path / "long.csv")[0]["text"], row[header.index("text")]):
        assert text.endswith("word … [cut here; JSON and Parquet have all 40,000 characters]")
        assert len(text) <= 32_767
