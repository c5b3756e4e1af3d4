"""A schema's values, and a thing's, in feeds."""

import csv
from datetime import date
from decimal import Decimal

import openpyxl
import pytest
from pyarrow.parquet import read_table

from caes_spiders import extract
from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.schema.things import kinds
from caes_spiders.schema.user_schema import read_schema
from tests.fields.test_schemas import DAY, NUMBER, TEXT, TEXTS, TRUTH, WHOLE, record, rows
from tests.fields.test_things import HOUSE, page
from tests.support import pages

URL = "https://tarn.example/a"


def written(html, schema, path, *more):
    asked = [read_schema(schema)] if schema else []
    write_feed([extract(html, URL, schema=schema)], path, Layout(asked=[*asked, *more]))
    if path.suffix == ".parquet":
        return read_table(path).to_pylist()
    if path.suffix == ".xlsx":
        header, *lines = openpyxl.load_workbook(path)["pages"].values
        return [dict(zip(header, line, strict=False)) for line in lines]
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_each_value_has_a_typed_column_and_hides_no_other(tmp_path):
    facts = (
        "Berths: 6",
        "Heated: yes",
        "Launched: 3 May 2019",
        "Ports: Ely, Cork",
        "Price: £9.50",
        "Salary: £20-30 an hour",
    )
    schema = record(
        berths=WHOLE,
        heated=TRUTH,
        launched=DAY,
        ports=TEXTS,
        price=NUMBER,
        salary=record(max=TEXT | {"format": "decimal"}),
    )
    html = pages.article().replace("</h1>", "</h1>" + "".join(f"<p>{fact}</p>" for fact in facts))
    [row] = written(html, schema, tmp_path / "a.parquet")
    assert list(row.items())[-6:] == [
        ("berths", 6), ("heated", True), ("launched", date(2019, 5, 3)), ("ports", ["Ely", "Cork"]),
        ("data.price", 9.5), ("salary.max", Decimal(30)),
    ]  # fmt: skip


@pytest.mark.parametrize("ending", ["csv", "xlsx", "parquet"])
def test_a_list_of_objects_gives_a_row_for_each(tmp_path, ending):
    schema = record(heading=TEXT, items=rows(name=TEXT, price=NUMBER))
    found = written(pages.product_list([1, 2, 3]), schema, tmp_path / f"a.{ending}")
    assert [(row["heading"], row["items.name"], float(row["items.price"])) for row in found] == [
        ("Kettles", f"Orla Kettle K{n}", 10 * n + 9.9) for n in (1, 2, 3)
    ]


def test_a_thing_is_a_row_of_its_kind_and_may_have_its_own_columns(tmp_path):
    html = page("Stone cottage", "<p>€325,000</p>", HOUSE)
    [row] = written(html, None, tmp_path / "a.csv")
    assert (row["kind"], row["price"], row["currency"]) == ("property", "325000", "EUR")
    assert row["attributes"].startswith("bedrooms: 3; bathrooms: 2; area: 104.5")
    [row] = written(html, None, tmp_path / "a.parquet", kinds()["property"].wanted)
    assert (row["bedrooms"], row["area"], row["area_unit"]) == (3, 104.5, "m2")
