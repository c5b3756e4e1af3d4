"""A data folder that the commands of release 54646eb wrote opens whole.

It holds two crawls of a shop, between which a price fell and a kettle sold out, and one of five lessons; ratings,
labels and a training; a topic, a pattern, a term and a black-listed site.
"""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from caes_spiders import extract
from caes_spiders.store.migrations import scripts
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.released import copy_to_postgres

SHOP, SCHOOL = "http://127.0.0.1:44157", "http://127.0.0.2:41781"


@pytest.fixture(autouse=True)
def stored(data_folder):
    shutil.copytree(Path(__file__).parents[1] / "stored/54646eb", data_folder)


def next_lesson():
    html = pages.article("Lesson 9", "Step 9 follows.").replace("entry-content", "handbook-chapter")
    result = extract(html, f"{SCHOOL}/lessons/9")
    return result.page_type, result.topic


def test_the_runs_and_what_changed_between_them_are_there():
    runs = [
        (run["id"], run["query"], run["status"], run["kept"], run["dropped"]) for run in caes_json("runs")
    ]
    assert runs == [
        (3, "lesson", "finished", 5, {}),
        (2, "kettle", "finished", 5, {"not_found": 1}),
        (1, "kettle", "finished", 5, {"not_found": 1}),
    ]
    assert [(one["change"], one["url"], one["old"], one["new"]) for one in caes_json("changes")] == [
        ("price", f"{SHOP}/p/2", "29.90", "24.90"),
        ("stock", f"{SHOP}/p/3", "InStock", "OutOfStock"),
    ]


def test_a_product_keeps_its_page_its_prices_and_its_review():
    page = caes_json("show", f"{SHOP}/p/2")
    assert (page["product"]["gtin"], "warranty of two years" in page["text"]) == ("4006381333931", True)
    product = caes_json("compare", "k2")[0]
    (offer,) = product["offers"]
    assert [point["price"] for point in offer["history"]] == ["29.90", "24.90"]
    assert [review["rating"] for review in product["reviews"]] == [8]
    assert len(caes_json("find", "boiler")) == 5


def test_what_the_user_taught_is_there():
    assert caes_json("topics")["bees"] == ["beehive", "beekeeper", "honey"]
    assert [pattern["name"] for pattern in caes_json("patterns")] == ["Warranty"]
    assert [source["site"] for source in caes_json("sources") if source["own"]] == ["spam.example"]
    assert (caes_json("rates")["product"]["media"], caes_json("rates")["product"]["attributes"]) == (
        0.514,
        0.871,
    )
    assert len(caes_json("find", "lesson", "--type", "forum", "--topic", "books")) == 5


def test_the_training_corrects_and_can_be_undone_and_done_again():
    assert next_lesson() == ("forum", "books")
    assert caes("train", "--undo").exit_code == 0
    assert next_lesson() != ("forum", "books")
    assert [report["labels"] for report in caes_json("train")] == [5, 5]
    assert next_lesson() == ("forum", "books")


def test_the_stored_html_can_be_analysed_again():
    assert caes("reanalyse").exit_code == 0
    assert caes_json("show", f"{SHOP}/p/2")["product"]["price"] == "24.90"
    assert len(caes_json("changes")) == 2


def test_its_corrections_are_in_the_stored_results_without_a_reanalysis():
    lessons = [caes_json("show", hit["id"]) for hit in caes_json("find", "lesson")]
    assert [(page["page_type"], page["topic"]) for page in lessons] == [("forum", "books")] * 5
    run = TestClient(create_app(), "http://localhost").get("/api/crawls/3/items").json()["results"]
    assert [page["page_type"] for page in run] == ["forum"] * 5


def test_opening_it_applies_a_label_and_changes_nothing_else_of_a_page(data_folder):
    with closing(sqlite3.connect(data_folder / "caes.db")) as old:
        rows = old.execute("SELECT page_id, result, text FROM properties NATURAL JOIN page_texts").fetchall()
    for page_id, result, text in rows:
        before, after = json.loads(result) | {"text": text}, caes_json("show", page_id)
        if after["url"].startswith(SCHOOL):
            before |= {
                "page_type": "forum",
                "page_types": {"forum": 1},
                "topic": "books",
                "topics": {"books": 1},
            }
        assert is_within(before, after)


def is_within(old, new):
    """Tell whether a value is the same, apart from the fields that the schema has gained."""
    if isinstance(old, list):
        return len(old) == len(new) and all(map(is_within, old, new))
    return all(is_within(old[name], new[name]) for name in old) if isinstance(old, dict) else old == new


def test_no_migration_imports_the_code_of_the_day():
    assert [script.name for script in scripts() if "caes_spiders" in script.read_text()] == []


def test_the_same_rows_on_postgresql_are_upgraded_and_every_screen_shows_them(postgres, data_folder):
    copy_to_postgres(data_folder / "caes.db", "0001")
    web = TestClient(create_app(), "http://localhost")
    expected = {
        "/runs/2?sort=price&q=kettle": "29.90 → 24.90",
        "/runs/2/products": "24.90",
        "/runs/2/drops?reason=not_found": SHOP,
        "/runs/1/download.csv": "29.90",
        "/changes": "sold out",
        "/products?q=k2": "24.90",
        "/search?q=4006381333931": "<mark>4006381333931</mark>",
        "/search?q=%22two+years%22+-lesson&type=product&since=2026": "<mark>two years</mark>",
        "/api/crawls/3/items": '"page_type":"forum"',
        "/api/export?format=ttl": "24.90",
        "/test/1": "Teach a field",
        "/train": "Take back",
        "/topics": "beekeeper",
        "/sources": "spam.example",
        "/watches?like=2": "New watch",
    }
    assert [path for path, text in expected.items() if text not in web.get(path).text] == []
