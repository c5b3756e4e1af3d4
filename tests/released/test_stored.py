"""What each release stored opens whole. Each folder in `stored/` is a data folder, and is never rewritten."""

import shutil
from pathlib import Path

import pytest

from caes_spiders import extract
from tests.support import pages
from tests.support.commands import caes_json

RELEASES = [Path(__file__).parents[1] / "stored/0.1.0"]


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda release: release.name)
def stored(request, data_folder):
    shutil.copytree(request.param, data_folder)


def test_runs_pages_and_prices_are_there():
    assert [(run["query"], run["kept"], run["dropped"]) for run in caes_json("runs")] == [
        ("lesson", 5, {}),
        ("kettle", 3, {"not_found": 1}),
        ("kettle", 3, {"not_found": 1}),
    ]
    page = caes_json("show", "https://shop.example/k2")
    assert (page["product"]["price"], "warranty of two years" in page["text"]) == ("34.90", True)
    assert [(change["old"], change["new"]) for change in caes_json("changes", "kettle")] == [
        ("39.90", "34.90")
    ]
    (product,) = caes_json("compare", "k2")
    assert [review["rating"] for review in product["reviews"]] == [8]


def test_what_the_user_taught_is_there():
    assert len(caes_json("find", "boiler")) == 3
    assert caes_json("topics")["bees"] == ["beehive", "beekeeper", "honey"]
    assert [pattern["name"] for pattern in caes_json("patterns")] == ["Warranty"]
    assert [source["site"] for source in caes_json("sources") if source["own"]] == ["spam.example"]
    assert caes_json("rates")["product"]["media"] < caes_json("rates")["article"]["media"]
    assert [report["labels"] for report in caes_json("train")] == [5, 5]


def test_the_trained_model_still_corrects():
    html = pages.article("Lesson 9", "Step 9 follows.").replace("entry-content", "handbook-chapter")
    result = extract(html, "https://school.example/lessons/9")
    assert (result.page_type, result.topic) == ("forum", "books")
