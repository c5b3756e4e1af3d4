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
    assert all(feeds)
    assert sorted(item["rank"] for feed in feeds for item in feed) == list(range(1, 25))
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
    assert crawl(**given).status == 0
    assert [(run["status"], run["kept"]) for run in caes_json("runs")] == [("finished", 10)]
    assert len(caes_json("find", "kettle")) == 10


def test_a_worker_that_loses_redis_says_so_and_ends(serve, redis_server):
    def stop_redis(_):
        redis_server.kill()
        return pages.product()

    shop = serve({"/": stop_redis})
    assert "Redis failed" in crawl(urls=shop.url, run="one", CAES_OUTAGE=1).last_line
    assert "Redis cannot be reached" in crawl(urls=shop.url, run="one").last_line
