"""One crawl on several workers, with real Redis and PostgreSQL."""

import os
import threading
import time

import pytest
import redis

from tests.support import pages
from tests.support.commands import caes_json, crawl, read_feed, start_crawl
from tests.support.loopback import as_json, wait_until

pytestmark = pytest.mark.usefixtures("redis_server", "postgres")


def workers_of(name):
    return redis.from_url(os.environ["CAES_REDIS_URL"]).hlen(
        f"caes:{{{name.encode().hex()}}}:frontier:workers"
    )


def test_workers_share_the_search_the_pages_and_the_limits(serve, tmp_path):
    busy, most = [], [0]

    def slow_page(handler):
        busy.append(handler)
        most[0] = max(most[0], len(busy))
        time.sleep(0.15)
        busy.remove(handler)
        return pages.product(f"Kettle {handler.path}")

    def search(_):
        wait_until(lambda: workers_of("one") == 2)
        return as_json({"results": [{"url": url} for url in shop.urls().split(",")]})

    shop, service = (
        serve({f"/{n}": slow_page for n in range(30)}, host="127.0.0.2"),
        serve({"/search": search}),
    )
    given = {"q": "kettle", "run": "one", "max_results": 30, "max_pages": 24, "CAES_SEARXNG_URL": service.url}
    given |= {
        "CAES_ALLOW_PRIVATE_HOSTS": 1,
        "CONCURRENT_REQUESTS": 4,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 2,
        "DOWNLOAD_TIMEOUT": 90,
    }
    jobs = [start_crawl("-O", tmp_path / f"{n}.jsonl", **given) for n in range(2)]
    other = crawl(urls=serve({"/": pages.article("Another run")}).url, run="two")
    assert [job.wait() for job in jobs] == [0, 0]
    feeds = [read_feed(tmp_path / f"{n}.jsonl") for n in range(2)]
    assert [sorted(item["rank"] for item in feed) for feed in feeds] == [list(range(1, 25))] * 2
    again = crawl("-O", tmp_path / "0.jsonl", **given)
    assert (again.status, "has finished" in again.last_line) == (1, True)
    assert read_feed(tmp_path / "0.jsonl") == feeds[0]
    assert (len(service.hits), len(shop.paths), most[0], other.titles) == (1, 24, 2, ["Another run"])
    (run,) = (run for run in caes_json("runs") if run["query"] == "kettle")
    assert (run["status"], run["found"], run["kept"], run["dropped"]) == (
        "finished",
        30,
        24,
        {"max_pages": 6},
    )


def test_the_pages_of_a_killed_worker_are_done_by_another(serve):
    killed = threading.Event()

    def held_page(handler):
        killed.wait(90)
        return pages.product(f"Kettle {handler.path}")

    shop = serve({"/list": pages.product_list(range(1, 10))} | {f"/p/{n}": held_page for n in range(1, 10)})
    given = {
        "urls": shop.urls("/list"),
        "follow": "records",
        "run": "one",
        "CAES_LEASE": 4,
        "CONCURRENT_REQUESTS": 4,
    }
    victim = start_crawl(**given)
    wait_until(lambda: len(shop.paths) == 5)
    victim.kill()
    victim.wait()
    killed.set()
    assert "other arguments" in crawl(**given | {"follow": "next"}).last_line
    done = crawl(**given)
    assert (done.status, len(done.items)) == (0, 10)
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", 10)]
    assert len(caes_json("find", "kettle")) == 10


class PausingShop:
    """A shop that answers only as many requests as it has been allowed to."""

    def __init__(self, serve, count):
        self.allowance = threading.Semaphore(0)
        self.site = serve({f"/p/{n}": self.page for n in range(count)})

    def page(self, handler):
        self.allowance.acquire(timeout=90)
        return pages.product(f"Kettle {handler.path}")


def kept():
    return sum(run["kept"] for run in caes_json("runs"))


def test_outages_are_waited_out_and_a_long_one_leaves_the_rest_queued(
    serve, tmp_path, postgres_process, redis_server
):
    shop, feed = PausingShop(serve, 24), tmp_path / "feed.jsonl"
    given = {"urls": shop.site.urls(), "run": "one", "DOWNLOAD_TIMEOUT": 90, "CONCURRENT_REQUESTS": 2}
    job = start_crawl("-o", feed, CAES_OUTAGE=2, **given)
    shop.allowance.release(6)
    wait_until(lambda: kept() == 6)
    with postgres_process.stopped():
        shop.allowance.release(4)
        wait_until(lambda: shop.allowance.release() or job.poll() is not None)
    assert (job.wait(), kept(), len(read_feed(feed))) == (1, 6, 0)
    assert caes_json("runs")[0]["status"] != "finished"

    shop.allowance, log = threading.Semaphore(4), tmp_path / "log"
    job = start_crawl("-o", feed, LOG_FILE=log, **given)
    wait_until(lambda: kept() == 10)
    with postgres_process.stopped():
        shop.allowance.release(4)
        wait_until(lambda: "Waiting for the database" in log.read_text())
    wait_until(lambda: kept() == 14)
    redis_server.stop(save=True)
    shop.allowance.release(100)
    time.sleep(1)
    redis_server.start()
    assert job.wait() == 0
    assert sorted(item["url"] for item in read_feed(feed)) == sorted(shop.site.urls().split(","))
    assert [(run["status"], run["found"], run["kept"]) for run in caes_json("runs")] == [("finished", 24, 24)]


def test_a_worker_whose_redis_has_forgotten_the_run_says_so(serve, redis_server):
    def restart_redis(_):
        redis_server.stop()
        redis_server.start()
        return pages.product()

    done = crawl(urls=serve({"/": restart_redis}).url, run="one")
    assert (done.status, "has lost part of this run" in done.last_line) == (1, True)
    assert caes_json("runs")[0]["status"] == "failed"
