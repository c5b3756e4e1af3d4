"""The schema is the one list of a product's fields."""

import json
import subprocess
import sys
from dataclasses import asdict

import pytest

from caes_spiders import extract
from caes_spiders.export.columns import COLUMNS
from caes_spiders.schema.result import Result
from caes_spiders.schema.stored import from_stored, to_stored
from tests.support import pages
from tests.support.commands import PROJECT

# Loads CaES with one more line in the schema, and fills that field as its extractor would.
WITH_A_NEW_FIELD = """
import csv, io, json
from importlib.machinery import SourceFileLoader as Loader

def get_code(loader, name, usual=Loader.get_code):
    if name != "caes_spiders.schema.result":
        return usual(loader, name)
    line = "class Product(TypedDict):\\n"
    return compile(loader.get_source(name).replace(line, line + "    warranty: str | None\\n"), name, "exec")

Loader.get_code = get_code

from fastapi.testclient import TestClient
from caes_spiders.web.app import create_app
from tests.support import pages, stored

def extract_site(*given, usual=stored.extract_site, **options):
    (result,) = usual(*given, **options)
    result.product["warranty"] = "two years"
    return [result]

stored.extract_site = extract_site
web = TestClient(create_app(), "http://localhost")
database = web.app.state.caes.database
stored.store_run(database, {"https://shop.example/k2": pages.product()})
with database.read() as connection:
    datum = connection.exec_driver_sql("SELECT value FROM data WHERE label = 'warranty'").scalar()
print(json.dumps({
    "json": web.get("/runs/1/download.json").json()[0]["product"]["warranty"],
    "csv": next(csv.DictReader(io.StringIO(web.get("/runs/1/download.csv").text)))["warranty"],
    "database": datum,
    "items": web.get("/api/crawls/1/items").json()["results"][0]["product"]["warranty"],
    "offers": web.get("/api/products").json()["results"][0]["offers"][0]["warranty"],
}))
"""


def test_a_new_product_field_reaches_every_output_from_the_schema():
    done = subprocess.run(
        [sys.executable, "-c", WITH_A_NEW_FIELD], cwd=PROJECT, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == dict.fromkeys(
        ("json", "csv", "database", "items", "offers"), "two years"
    )


def test_new_columns_come_after_the_released_ones():
    assert (COLUMNS[27:29], COLUMNS[3]) == (("fetched_at", "description"), "price")


@pytest.mark.parametrize("html", [pages.product(specs={"Weight": "1 kg"}), pages.product_list(range(5))])
def test_a_result_is_read_back_as_it_was_stored(html):
    result = extract(html, "https://shop.example/")
    assert from_stored(Result, json.loads(json.dumps(to_stored(asdict(result))))) == result


def test_older_json_is_read_with_the_newer_fields_empty():
    stored = {"product": {"name": "Shirt", "variants": [{"name": "L"}]}, "records": [{"title": "Cap"}]}
    result = from_stored(Result, stored)
    assert (result.product["name"], result.product["images"], result.product["seller"]) == ("Shirt", [], None)
    assert (result.product["variants"][0]["options"], result.records[0]["availability"]) == ({}, None)
    assert result.breadcrumbs == []
