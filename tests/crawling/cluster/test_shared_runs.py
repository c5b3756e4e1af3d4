"""One crawl on several workers, with real Redis and PostgreSQL."""

import json
import subprocess
import sys
import threading
from collections import Counter
from contextlib import closing

import httpx
import pytest
from fastapi.testclient import TestClient
from redis import Redis
from sqlalchemy import select

from caes_spiders.store import tables as t
from caes_spiders.store import tasks
from caes_spiders.store.database import Database
from caes_spiders.web.app import create_app
from tests.support import pages
from tests.support.commands import PROJECT, caes, caes_json, crawl, read_feed, start_crawl
from tests.support.generated_shop import Shop
from tests.support.loopback import as_json, free_port, is_listening, wait_until

pytestmark = pytest.mark.usefixtures("redis_server", "postgres")


@pytest.fixture
def start_worker():
    started = []

    def start():
        port, before = free_port(), stored(tasks.count_workers)
        command = [sys.executable, "-m", "caes_spiders", "worker", "--jobs", "1", "--port", str(port)]
        started.append(worker := subprocess.Popen(command, cwd=PROJECT))
        worker.url = f"http://127.0.0.1:{port}"
        wait_until(lambda: is_listening(port) and (before or stored(tasks.count_workers)))
        return worker

    yield start
    for worker in started:
        worker.kill()
        worker.wait()


def stored(read):
    with closing(Database()) as database, database.read() as connection:
        return read(connection)


def kept():
    return sum(run["kept"] for run in caes_json("runs"))


def ended(web, run_id):
    return wait_until(lambda: (run := web.get(f"/api/crawls/{run_id}").json()).get("ended_at") and run, 200)


def tasks_done(worker):
    lines = httpx.get(f"{worker.url}/metrics", timeout=60).text.splitlines()
    return sum(float(line.split()[1]) for line in lines if line.startswith("caes_worker_tasks_total"))


class PausingShop:
    """A list of nine products, of which it sends only as many as it has been allowed to."""

    def __init__(self, serve, allowance):
        self.allowance = threading.Semaphore(allowance)
        self.site = serve(
            {"/list": pages.product_list(range(1, 10))} | {f"/p/{n}": self.page for n in range(1, 10)}
        )

    def page(self, handler):
        self.allowance.acquire(timeout=200)
        return pages.product(f"Kettle {handler.path}")


def test_commands_share_the_search_the_sites_and_the_limit_and_each_feed_is_whole(serve, tmp_path):
    routes = {"/list": pages.product_list(range(1, 10))} | {
        f"/p/{n}": pages.product(f"K{n}") for n in range(1, 10)
    }
    shops, both = [serve(routes, host=f"127.0.0.{n}") for n in (2, 3)], threading.Barrier(2)
    for shop in shops:  # Neither site answers until a task is at each.
        shop.routes["/list"] = lambda _: (both.wait(200), routes["/list"])[1]
    service = serve({"/search": as_json({"results": [{"url": f"{shop.url}/list"} for shop in shops]})})
    given = {"q": "kettle", "run": "one", "follow": "records", "max_results": 2, "max_pages": 14}
    given |= {"CAES_SEARXNG_URL": service.url, "CAES_ALLOW_PRIVATE_HOSTS": 1, "DOWNLOAD_TIMEOUT": 200}
    jobs = [start_crawl("-O", tmp_path / f"{n}.jsonl", **given) for n in range(2)]
    assert [job.wait() for job in jobs] == [0, 0]
    feeds = [read_feed(tmp_path / f"{n}.jsonl") for n in range(2)]
    assert (feeds[0], len({item["url"] for item in feeds[0]})) == (feeds[1], 14)
    assert (len(service.hits), sum(len(shop.paths) for shop in shops)) == (1, 14)
    (run,) = caes_json("runs")
    assert (run["status"], run["kept"], "max_pages" in run["incomplete"][0]) == ("finished", 14, True)

    again = crawl("-O", tmp_path / "0.jsonl", **given)
    assert (again.status, "has finished" in again.last_line) == (1, True)
    assert read_feed(tmp_path / "0.jsonl") == feeds[1]


def test_a_watch_s_site_outlives_its_worker_and_both_servers(
    serve, start_worker, postgres_process, redis_server, monkeypatch
):
    monkeypatch.setenv("CAES_LEASE", "8")
    shop, victim = PausingShop(serve, 4), start_worker()
    options = ["--follow", "records", "-s", "DOWNLOAD_DELAY=0", "-s", "DOWNLOAD_TIMEOUT=200"]
    assert caes("watch", "add", "kettles", "--urls", shop.site.urls("/list"), *options).exit_code == 0
    watch = subprocess.Popen([sys.executable, "-m", "caes_spiders", "watch", "run", "kettles"], cwd=PROJECT)
    wait_until(lambda: kept() == 5, 200)
    done, heir = (
        set(shop.site.paths[:1])
        | {page["url"].removeprefix(shop.site.url) for page in caes_json("find", "kettle")},
        start_worker(),
    )

    assert "caes_tasks_running 1.0" in httpx.get(f"{heir.url}/metrics").text
    victim.kill()
    redis_server.stop()
    with postgres_process.stopped():
        health = httpx.get(f"{heir.url}/health", timeout=60)
        assert (health.status_code, health.json()["database"], health.json()["redis"]) == (503, False, False)
    redis_server.start()
    shop.allowance.release(100)

    assert watch.wait(300) == 0
    assert [(run["status"], run["found"], run["kept"], run["dropped"]) for run in caes_json("runs")] == [
        ("finished", 10, 10, {})
    ]
    assert {Counter(shop.site.paths)[path] for path in done} == {1}
    assert 'caes_worker_tasks_total{outcome="finished"} 1.0' in httpx.get(f"{heir.url}/metrics").text
    assert json.loads(httpx.get(f"{heir.url}/health").text)["status"] == "ok"
    heir.terminate()
    assert heir.wait(60) == 0


def test_a_task_outlives_the_broker_s_timeout_and_both_servers_and_is_done_once(
    serve, start_worker, postgres_process, redis_server
):
    shop, busy, redis = PausingShop(serve, 2), start_worker(), Redis.from_url(redis_server.url)
    options = ["--follow", "records", "-s", "DOWNLOAD_DELAY=0", "-s", "DOWNLOAD_TIMEOUT=200"]
    assert caes("watch", "add", "kettles", "--urls", shop.site.urls("/list"), *options).exit_code == 0
    watch = subprocess.Popen([sys.executable, "-m", "caes_spiders", "watch", "run", "kettles"], cwd=PROJECT)
    wait_until(lambda: kept() == 3, 200)

    # Celery notes here when it handed a message out. The next worker to start finds it overdue, and takes it.
    redis.zadd("unacked_index", dict.fromkeys(handed_out := redis.zrange("unacked_index", 0, -1), 0))
    redis.delete("unacked_mutex")  # Otherwise it would leave that to the first worker, for five minutes.
    idle = start_worker()
    wait_until(lambda: handed_out and not (redis.zcard("unacked_index") or redis.llen("caes")))
    idle.terminate()
    assert idle.wait(60) == 0

    redis_server.stop()
    with postgres_process.stopped():
        shop.allowance.release(100)
        wait_until(lambda: len(shop.site.paths) == 10)
    redis_server.start()
    assert watch.wait(200) == 0
    assert [(run["status"], run["found"], run["kept"]) for run in caes_json("runs")] == [("finished", 10, 10)]
    assert (len(shop.site.paths), wait_until(lambda: tasks_done(busy))) == (10, 1)
    # The worker has found its way back to Redis.
    assert caes("watch", "run", "kettles").exit_code == 0
    wait_until(lambda: tasks_done(busy) == 2)


def test_the_server_s_due_watch_and_its_crawls_go_to_two_workers_with_one_limit_and_one_cancel(
    serve, start_worker, monkeypatch
):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    workers, shops = [start_worker(), start_worker()], [serve(host=f"127.0.0.{n}") for n in (2, 3)]
    both = threading.Barrier(2)
    for shop in shops:  # Neither site answers until a task is at each.
        shop.routes = Shop(3, posts=1).routes(shop.url)
        shop.routes["/robots.txt"] = lambda _, rules=shop.routes["/robots.txt"]: (both.wait(200), rules)[1]
    whole = {"urls": [shop.url for shop in shops], "follow": "site"}

    with TestClient(create_app(), "http://localhost") as web:
        assert (
            web.post("/api/watches", json=whole | {"name": "kettles", "only": "product"}).status_code == 201
        )
        run = ended(web, 1)
        assert (run["status"], run["kept"], run["incomplete"]) == ("finished", 6, [])
        assert (run["coverage"]["found"], run["coverage"]["expected"]) == (6, 6)
        wait_until(lambda: list(map(tasks_done, workers)) == [1, 1])

        run = ended(web, web.post("/api/crawls", json=whole | {"max_pages": 5}).json()["id"])
        fetched = run["kept"] + sum(run["dropped"].values()) - run["dropped"].get("max_pages", 0)
        assert (run["status"], fetched, "max_pages" in " ".join(run["incomplete"])) == ("finished", 5, True)

        for shop in shops:
            shop.routes |= Shop(400, posts=1).routes(shop.url)
            shop.hits.clear()
        run_id = web.post("/api/crawls", json=whole).json()["id"]
        wait_until(lambda: all("/" in shop.paths for shop in shops), 200)
        web.post(f"/api/crawls/{run_id}/cancel")
        assert ended(web, run_id)["status"] == "cancelled"
        wait_until(lambda: list(map(tasks_done, workers)) == [3, 3])
        assert web.get(f"/api/crawls/{run_id}").json()["status"] == "cancelled"
        assert max(len(shop.paths) for shop in shops) < 100


def test_a_run_with_cookies_keeps_them_to_itself_and_cancelling_stops_its_tasks(serve, tmp_path):
    shop = serve({f"/p/{n}": pages.product(f"Kettle K{n}") for n in range(400)})
    (cookies := tmp_path / "cookies.txt").write_text("127.0.0.1\tFALSE\t/\tFALSE\t0\tsession\ts3cr3t\n")
    job = start_crawl(urls=shop.urls(), run="one", cookies=cookies, DOWNLOAD_DELAY=0.5)
    wait_until(kept, 200)
    with closing(Database()) as database, database.write() as connection:
        connection.execute(t.runs.update().values(cancelling=True))
    job.wait(200)
    (run,) = caes_json("runs")
    assert (run["status"], run["kept"] < 400) == ("cancelled", True)
    assert {hit.headers["cookie"] for hit in shop.hits} == {"session=s3cr3t"}
    rows = stored(lambda connection: connection.execute(select(t.tasks.c.worker, t.tasks.c.recipe)).all())
    assert set(rows) == {(None, None)}
