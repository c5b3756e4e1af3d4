"""A data folder that the commands of release ba4cbe6 wrote opens whole, on SQLite and PostgreSQL.

It holds three runs of a watch: in the second a price fell, a kettle sold out and one went. There is also a crawl
of another site with `--field colour`, a paused watch, a lesson of each kind, a split and a join.
"""

import shutil
from pathlib import Path

import pytest
from fastapi.testclient import TestClient

from caes_spiders import extract
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.released import copy_to_postgres

SHOP, OTHER = "http://127.0.0.1:37789", "http://127.0.0.2:36593"


@pytest.fixture(autouse=True)
def stored(data_folder, either_database, request):
    shutil.copytree(Path(__file__).parents[1] / "stored/ba4cbe6", data_folder)
    if "postgres" in request.fixturenames:
        copy_to_postgres(data_folder / "caes.db", "0006")


def test_its_runs_offers_watches_and_pins_are_there():
    runs = [(run["id"], run["status"], run["kept"], run["dropped"]) for run in caes_json("runs")]
    gone = {"not_found": 1}
    assert runs == [
        (4, "finished", 5, {}),
        (3, "finished", 4, gone),
        (2, "finished", 4, gone),
        (1, "finished", 5, {}),
    ]
    web = TestClient(create_app(), "http://localhost")
    first = web.get("/api/crawls/1/items").json()["results"]
    assert sorted(page["product"]["price"] for page in first if page["product"]) == [
        "19.90",
        "29.90",
        "39.90",
        "49.90",
    ]
    assert all("warranty of two years" in page["text"] for page in first if page["product"])
    assert "29.90 → 24.90" in web.get("/runs/2").text

    products = {
        tuple(sorted(one["url"] for one in found["offers"])): found for found in caes_json("compare", "orla")
    }
    assert set(products) >= {
        (f"{SHOP}/p/1", f"{OTHER}/boiler"),
        (f"{SHOP}/p/2",),
        (f"{SHOP}/p/3",),
        (f"{OTHER}/k2",),
    }
    history = [point["price"] for point in products[f"{SHOP}/p/2",]["offers"][0]["history"]]
    assert (history[0], history[-1]) == ("29.90", "24.90")

    watches = [
        (one["name"], one["status"], one["every"], one["below"], one["last_run"])
        for one in caes_json("watch")
    ]
    assert watches == [("cheap", "paused", None, "25", None), ("kettles", "waiting", 21600, None, 3)]
    (alert,) = caes_json("watch", "alerts")
    assert (alert["title"], alert["run"], [one["state"] for one in alert["deliveries"]]) == (
        "kettles: 3 changes",
        2,
        ["sent"],
    )


def test_what_the_user_taught_is_there_and_a_reanalysis_keeps_it():
    assert [(one["name"], one["found"]) for one in caes_json("fields")] == [("volume", 3)]
    assert "bees" in caes_json("topics")
    assert [pattern["name"] for pattern in caes_json("patterns")] == ["Warranty"]
    assert [source["site"] for source in caes_json("sources") if source["own"]] == ["spam.example"]
    assert caes_json("rates")["product"]["media"] < caes_json("rates")["article"]["media"]
    assert "boiler" in caes("terms").output
    assert "Orla Works" in caes("entities").output
    assert len(caes_json("corrections")) == 3
    html = pages.article("Lesson 9", "Step 9 follows.").replace("entry-content", "handbook-chapter")
    assert extract(html, f"{OTHER}/lessons/9").topic == "books"

    assert caes("reanalyse").exit_code == 0
    assert caes_json("show", f"{SHOP}/p/2")["extras"] == {"volume": "1.2 l"}
    assert caes_json("show", f"{OTHER}/k2")["extras"]["colour"] == "red"
    assert caes("train", "--undo").exit_code == 0
