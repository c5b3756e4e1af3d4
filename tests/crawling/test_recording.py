"""A crawl and its knowledge base: stopped, killed, resumed, side by side, or with the database failing."""

import signal
import sqlite3
import threading
from contextlib import closing

import pytest

from caes_spiders.store.database import Database
from tests.support import pages
from tests.support.commands import caes_json, crawl, read_feed, start_crawl
from tests.support.loopback import wait_until


def kettles(count):
    return {f"/p/{n}": pages.product(f"Orla Kettle K{n}") for n in range(1, count + 1)}


def test_storage_can_be_switched_off(serve, data_folder):
    assert len(crawl(urls=serve(kettles(1)).urls(), CAES_DATABASE_URL="off").items) == 1
    assert not data_folder.exists()


def test_jobs_that_start_together_share_one_new_database(serve, either_database):
    shop = serve(kettles(6))
    assert [job.wait() for job in [start_crawl(urls=shop.urls()) for _ in range(3)]] == [0, 0, 0]
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", 6)] * 3
    assert len(caes_json("find", "kettle")) == 6


def test_a_killed_crawl_leaves_whole_pages_and_shows_as_interrupted(serve, database):
    job = start_crawl(urls=serve(kettles(200)).urls(), DOWNLOAD_DELAY=0.2)
    wait_until(lambda: caes_json("find", "kettle"))
    job.kill()
    job.wait()
    (run,) = caes_json("runs")
    found = caes_json("find", "kettle", "--limit", 200)
    assert (run["status"], run["kept"]) == ("interrupted", len(found))
    assert {caes_json("show", page["id"])["product"]["price"] for page in found} == {"39.90"}


def test_when_the_database_fails_the_feed_is_whole_and_the_command_says_so(serve, data_folder):
    def break_database(_):
        with closing(sqlite3.connect(data_folder / "caes.db", timeout=60)) as connection:
            connection.execute("DROP TABLE page_sources")
        return pages.product("Last")

    done = crawl(urls=serve(kettles(5) | {"/last": break_database}).urls())
    assert (done.status, len(done.items)) == (1, 6)
    assert "The feed is complete" in done.last_line
    assert caes_json("runs")[0]["status"] == "failed"


def test_a_locked_database_holds_up_no_download(serve):
    shop, asked, locked = serve(kettles(40)), threading.Event(), threading.Event()
    urls = shop.urls()
    shop.routes["/robots.txt"] = lambda _: (asked.set(), locked.wait(60), "")[2]
    job = start_crawl(urls=urls, CONCURRENT_REQUESTS=4)
    asked.wait(60)
    with closing(Database()) as database, database.write():
        locked.set()
        wait_until(lambda: len(shop.paths) == 40, 45)
    assert (job.wait(), caes_json("runs")[0]["kept"]) == (0, 40)


@pytest.mark.usefixtures("chromium")
def test_a_stopped_crawl_goes_on_where_it_was(serve, tmp_path):
    lists = {
        "/list": pages.product_list(range(1, 6), "/list?page=2"),
        "/list?page=2": pages.product_list(range(6, 10)),
    }
    shop, feed = (
        serve(lists | kettles(8) | {"/p/9": pages.drawn_by_script("<h1>Drawn</h1><p>By a script.</p>")}),
        tmp_path / "feed.jsonl",
    )
    given = {
        "urls": shop.urls("/list"),
        "follow": "both",
        "JOBDIR": tmp_path / "job",
        "CONCURRENT_REQUESTS": 1,
    }
    job = start_crawl("-o", feed, DOWNLOAD_DELAY=1, **given)
    wait_until(lambda: "/p/2" in shop.paths)
    job.send_signal(signal.SIGINT)
    job.wait()
    assert 0 < len(read_feed(feed)) < 11
    assert "other arguments" in crawl(**given | {"follow": "next"}).last_line
    assert start_crawl("-o", feed, **given).wait() == 0
    assert sorted(item["url"] for item in read_feed(feed)) == sorted(shop.urls().split(","))
    assert [item["title"] for item in read_feed(feed) if item["rendered"]] == ["Drawn"]
    assert [(run["status"], run["found"], run["kept"]) for run in caes_json("runs")] == [("finished", 11, 11)]
