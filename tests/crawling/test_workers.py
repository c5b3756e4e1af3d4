"""`caes crawl --jobs`: several processes, one run and one feed, with no Redis."""

import json
import subprocess
import sys
import threading

import psutil

from tests.support import pages
from tests.support.commands import caes_json, read_feed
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
