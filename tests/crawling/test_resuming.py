"""Kills and full disks: the same command ends with each page once, and no feed is ever left broken."""

import csv
import json
import random
import resource
import signal
import subprocess
import time

import openpyxl
import pyarrow.parquet
from lxml import etree

from tests.support import pages
from tests.support.commands import PROJECT, caes_json, crawl_command, read_feed, start_crawl
from tests.support.loopback import redirect, wait_until

KILLS, PRODUCTS, LIST_SIZE = 7, 60, 10
EARLIER = b"yesterday's feed"


def shop_routes():
    routes = {f"/p/{n}": pages.product(f"Orla Kettle K{n}") for n in range(PRODUCTS)}
    for start in range(0, PRODUCTS, LIST_SIZE):
        number = start // LIST_SIZE + 1
        following = f"/list?page={number + 1}" if start + LIST_SIZE < PRODUCTS else None
        path = f"/list?page={number}" if start else "/list"
        routes[path] = pages.product_list(range(start, start + LIST_SIZE), following)
    return routes


def csv_pages(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return [row["page_url"] for row in csv.DictReader(file) if row["kind"] == "product"]


def test_after_many_random_kills_each_page_is_once_in_the_database_and_in_every_feed(serve, tmp_path):
    shop, chance = serve(shop_routes()), random.Random(16)
    urls = sorted(shop.urls().split(","))
    shop.routes["/start"] = redirect("/list")
    whole = [tmp_path / f"feed.{ending}" for ending in ("json", "xml", "xlsx", "parquet")]
    whole.append(tmp_path / "replaced.jsonl")
    for path in whole:
        path.write_bytes(EARLIER)
    named = {str(path): {"format": path.suffix[1:], "overwrite": True} for path in whole}
    named |= {str(tmp_path / f"feed.{ending}"): {"format": ending} for ending in ("jsonl", "csv")}
    feeds = ["-s", f"FEEDS={json.dumps(named | {str(tmp_path / 'pages'): {'format': 'markdown'}})}"]
    given = {"urls": shop.urls("/start"), "follow": "both", "JOBDIR": tmp_path / "job"}
    for number in range(KILLS):
        job, goal = start_crawl(*feeds, DOWNLOAD_DELAY=0.2, **given), len(shop.hits) + chance.randint(1, 8)
        wait_until(lambda job=job, goal=goal: len(shop.hits) >= goal or job.poll() is not None)
        time.sleep(chance.random() / 2)
        is_ctrl_c = number == KILLS // 2
        job.send_signal(signal.SIGINT if is_ctrl_c else signal.SIGKILL)
        job.wait()
        assert {path.read_bytes() for path in whole} == {EARLIER}
        assert caes_json("runs")[0]["status"] == ("cancelled" if is_ctrl_c else "interrupted")
        if number == 1:  # As if the kill had come in the middle of a line.
            with (tmp_path / "feed.jsonl").open("ab") as file:
                file.write(b'{"url": "ht' * bool(file.tell()))
    assert start_crawl(*feeds, **given).wait() == 0

    (run,) = caes_json("runs")
    assert (run["status"], run["found"], run["kept"], run["dropped"]) == (
        "finished",
        len(urls),
        len(urls),
        {},
    )
    for listed in (
        [item["url"] for item in read_feed(tmp_path / "feed.jsonl")],
        [item["url"] for item in read_feed(tmp_path / "replaced.jsonl")],
        [item["url"] for item in json.loads((tmp_path / "feed.json").read_bytes())],
        etree.parse(tmp_path / "feed.xml").xpath("/items/item/url/text()"),
        [row[0] for row in openpyxl.load_workbook(tmp_path / "feed.xlsx")["pages"].values][1:],
        set(pyarrow.parquet.read_table(tmp_path / "feed.parquet")["page_url"].to_pylist()),
    ):
        assert sorted(listed) == urls
    assert sorted(csv_pages(tmp_path / "feed.csv")) == [url for url in urls if "/p/" in url]
    assert len(list((tmp_path / "pages").glob("*.md"))) == len(urls)
    assert len(shop.paths) < 2 * len(urls)


def test_a_full_disk_leaves_whole_lines_and_loses_no_page(serve, tmp_path):
    shop, feed = serve({f"/p/{n}": pages.product(f"Kettle K{n}") for n in range(12)}), tmp_path / "feed.jsonl"
    # No file may grow past the limit, and only the feed is near it.
    limit = 8_000_000
    feed.write_text(json.dumps({"url": "earlier", "text": "x" * (limit - 10_000)}) + "\n")
    command = crawl_command("-o", feed, urls=shop.urls(), JOBDIR=tmp_path / "job")
    full = subprocess.run(
        command,
        cwd=PROJECT,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
    )
    assert (full.returncode, "The feed cannot be written" in full.stderr.splitlines()[-1]) == (1, True)
    assert (1 < len(read_feed(feed)) < 13, caes_json("runs")[0]["status"]) == (True, "failed")
    assert subprocess.run(command, cwd=PROJECT, capture_output=True).returncode == 0
    assert sorted(item["url"] for item in read_feed(feed)) == ["earlier", *sorted(shop.urls().split(","))]
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", 12)]
