"""`caes crawl --jobs`: several processes, one run and one feed, with no Redis."""

import json
import os
import signal
import subprocess
import sys
import threading

import psutil
import pytest

from tests.support import pages
from tests.support.commands import PROJECT, caes_json, crawl, read_feed, start_crawl
from tests.support.generated_shop import Shop
from tests.support.loopback import wait_until

PAGES = 16


def test_workers_share_a_crawl_and_the_pages_of_a_killed_one_are_done(serve, tmp_path):
    killed = threading.Event()

    def page(handler):
        if handler.path != "/p/0":
            killed.wait(90)
        return pages.product(f"Kettle {handler.path}")

    shop = serve({f"/p/{n}": page for n in range(PAGES)})
    command = [sys.executable, "-m", "caes_spiders", "crawl", "--urls", shop.urls(), "--jobs", "3", "--json"]
    command += ["-o", "feed.jsonl", "-o", "feed.json", "-s", "DOWNLOAD_DELAY=0", "-s", "DOWNLOAD_TIMEOUT=90"]
    command += ["-s", "CONCURRENT_REQUESTS=2", "-s", "CONCURRENT_REQUESTS_PER_DOMAIN=8"]
    job = subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    # Each worker has two downloads, so all three are at work.
    wait_until(lambda: len(shop.paths) == 7)
    victim, survivor = psutil.Process(job.pid).children()
    victim.kill()
    killed.set()
    output, account = job.communicate()

    urls = sorted(shop.urls().split(","))
    assert (job.returncode, account.splitlines()[0]) == (0, f"Found {PAGES}, kept {PAGES}, dropped 0.")
    assert "A worker ended before its time" in account
    for items in (read_feed(tmp_path / "feed.jsonl"), json.loads((tmp_path / "feed.json").read_bytes())):
        assert sorted(item["url"] for item in items) == urls
    assert len(json.loads(output)) == PAGES
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", PAGES)]
    assert not survivor.is_running()


def test_a_named_run_needs_neither_celery_nor_a_server(serve, tmp_path):
    for name in ("celery", "kombu", "redis", "psycopg"):
        (tmp_path / f"{name}.py").write_text("raise ImportError")
    shop = serve({"/p/1": pages.product("Kettle")})
    done = crawl(urls=shop.urls(), run="one", env={"PYTHONPATH": str(tmp_path)})
    assert (done.status, done.titles) == (0, ["Kettle"])


def test_a_command_that_leaves_a_named_run_keeps_its_tasks_coverage(serve):
    shop = serve()
    shop.routes = Shop(400, posts=1).routes(shop.url)

    def found():
        return sum((run["coverage"] or {}).get("found", 0) for run in caes_json("runs"))

    assert found() == 0
    command = start_crawl(urls=shop.url, follow="site", run="one", DOWNLOAD_DELAY=0.3, CAES_LEASE=20)
    try:
        before = wait_until(found, 120)
    finally:
        command.send_signal(signal.SIGINT)
        command.wait(120)
    assert found() >= before


def crawl_with_a_slow_worker(serve, folder, *settings):
    shop = serve({"/p/1": pages.product("Kettle")})
    command = [sys.executable, "-m", "caes_spiders", "crawl", "--urls", shop.urls(), "--jobs", "2"]
    for setting in ('ADDONS={"tests.support.slow_worker.SlowWorker": 0}', *settings):
        command += ["-s", setting]
    environment = os.environ | {"PYTHONPATH": str(PROJECT)}
    job = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=80)
    assert (folder / "held").exists(), job.stderr
    return job


@pytest.mark.parametrize("moment", ["spider_opened", "spider_idle"])
def test_a_run_is_finished_though_a_further_worker_is_still_opening_or_waiting(moment, serve, tmp_path):
    job = crawl_with_a_slow_worker(serve, tmp_path, f"HOLD_AT={moment}")
    assert (job.returncode, job.stderr) == (0, "Found 1, kept 1, dropped 0.\nTypes: product 1.\n")
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", 1)]


def test_a_failure_that_a_worker_reports_at_the_end_fails_the_run(serve, tmp_path):
    job = crawl_with_a_slow_worker(serve, tmp_path, "HOLD_AT=spider_closed", "FAIL_WITH=The disk is full.")
    assert job.returncode == 1
    assert job.stderr == "Found 1, kept 1, dropped 0.\nTypes: product 1.\ncaes: The disk is full.\n"
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("failed", 1)]
