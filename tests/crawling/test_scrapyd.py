"""A real scrapyd, started outside the checkout, that can import the project only from its egg."""

import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import httpx
import pytest
from fastapi.testclient import TestClient

from caes_spiders.services.runners import ScrapydRunner
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.books import book
from tests.support.commands import PROJECT, caes, caes_json, read_feed
from tests.support.loopback import as_json, free_port, wait_until
from tests.support.servers import running


@pytest.fixture
def scrapyd(tmp_path):
    source, home, port = tmp_path / "source", tmp_path / "scrapyd", free_port()
    shutil.copytree(
        PROJECT, source, ignore=shutil.ignore_patterns(".*", "build", "*.egg-info", "__pycache__")
    )
    (source / "scrapy.cfg").write_text((PROJECT / "scrapy.cfg").read_text().replace("6800", str(port)))
    # This Python has the libraries on its path, but not the hook that makes the checkout importable.
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", home], check=True)
    python, environment = home / "bin" / "python", os.environ | {"PYTHONPATH": sysconfig.get_path("purelib")}
    assert subprocess.run(
        [python, "-c", "import caes_spiders"], cwd=home, env=environment, capture_output=True
    ).returncode
    (home / "scrapyd.conf").write_text(
        f"[scrapyd]\nhttp_port = {port}\nitems_dir = items\npoll_interval = 0.2\nmax_proc = 4\n"
    )
    with running([python, "-m", "scrapyd"], port, cwd=home, env=environment):
        deployed = subprocess.run(
            [Path(sys.executable).with_name("scrapyd-deploy")], cwd=source, capture_output=True, text=True
        )
        assert '"status": "ok"' in deployed.stdout, deployed.stdout + deployed.stderr
        with httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=90, trust_env=False) as client:
            client.home = home
            yield client


def schedule(scrapyd, **fields):
    return scrapyd.post("/schedule.json", data={"project": "caes", "spider": "search", **fields}).json()[
        "jobid"
    ]


def statuses():
    return {run["query"]: run["status"] for run in caes_json("runs")}


def test_jobs_run_from_the_egg_and_are_recorded(scrapyd, serve, monkeypatch):
    queries = {"slate": 7, "folio": 3, "heron": 1, "mica": 1}
    jobs = {schedule(scrapyd, q=query, engine="demo"): count for query, count in queries.items()}
    wait_until(lambda: len(scrapyd.get("/listjobs.json").json()["finished"]) == 4, 180)
    assert {job: len(read_feed(scrapyd.home / f"items/caes/search/{job}.jl")) for job in jobs} == jobs
    assert statuses() == dict.fromkeys(queries, "finished")

    shop = serve({f"/{n}": pages.product(f"Kettle K{n}") for n in range(300)})
    slow = schedule(scrapyd, q="slow", urls=shop.urls(), setting="CONCURRENT_REQUESTS=2")
    schedule(scrapyd, q="failing", setting=f"CAES_SEARXNG_URL={serve({'/search': (403, {}, '')}).url}")
    wait_until(lambda: shop.paths)
    scrapyd.post("/cancel.json", data={"project": "caes", "job": slow})
    wait_until(lambda: len(scrapyd.get("/listjobs.json").json()["finished"]) == 6)
    assert (statuses()["slow"], statuses()["failing"]) == ("cancelled", "failed")

    monkeypatch.setenv("CAES_SCRAPYD_URL", str(scrapyd.base_url))
    with TestClient(create_app(), "http://localhost") as web:
        run = web.post("/api/crawls", json={"q": "private", "urls": [shop.urls("/299")]}).json()
        wait_until(lambda: len(scrapyd.get("/listjobs.json").json()["finished"]) == 7)
        run = web.get(f"/api/crawls/{run['id']}").json()
    assert (run["status"], run["dropped"]) == ("failed", {"private_address": 1})


def test_a_login_in_scrapyd_s_address_is_sent_as_one(serve):
    server = serve({"/schedule.json": as_json({"status": "ok"}), "/logs/caes/search/job.log": "The log"})
    runner = ScrapydRunner(server.url.replace("//", "//ann:p%40ss@"), "job")
    runner.start({"q": "kettle"})
    assert runner.log() == "The log"
    assert [hit.headers["authorization"] for hit in server.hits] == ["Basic YW5uOnBAc3M="] * 2


def test_what_was_taught_reaches_a_job(scrapyd, serve, tmp_path):
    shop = serve({"/b/3": book(3)})
    (saved := tmp_path / "book.html").write_text(book(1), encoding="utf-8")
    caes("fields", "teach", "wait", saved, "2-4 days", "--url", f"{shop.url}/b/1")
    caes("patterns", "add", "Length", r"(\d+) pages")
    job = schedule(scrapyd, urls=shop.urls(), field="publisher")
    wait_until(lambda: scrapyd.get("/listjobs.json").json()["finished"], 180)
    (item,) = read_feed(scrapyd.home / f"items/caes/search/{job}.jl")
    assert item["extras"] == {"publisher": "Pine", "wait": "10-14 days"}
    assert [one["value"] for one in item["attributes"] if one["source"] == "pattern"] == ["320"]
