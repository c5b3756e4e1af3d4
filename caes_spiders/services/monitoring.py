"""A health check and Prometheus metrics, for the server and for a worker."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector

from caes_spiders.crawling.cluster import broker
from caes_spiders.schema.errors import CaesError
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import runs, tasks
from caes_spiders.store import tables as t
from caes_spiders.store.database import DatabaseError
from caes_spiders.store.watches import list_watches


class Reply(NamedTuple):
    body: bytes
    status: int
    content_type: str


class Monitor(Collector):
    def __init__(self, caes: Workspace, *, needs_redis: bool = False) -> None:
        self.caes, self.needs_redis, self.registry = caes, needs_redis, CollectorRegistry()
        self.registry.register(self)
        ProcessCollector(registry=self.registry)

    def health(self) -> Reply:
        """Answer 200 while this process can do its work, and otherwise 503."""
        checks = {"database": False}
        with suppress(DatabaseError):
            self.caes.read(tasks.count_workers)
            checks["database"] = True
        if redis_url := self.caes.settings.redis_url:
            checks["redis"] = False
            with suppress(CaesError):
                checks["redis"] = broker.offer(redis_url, [])
        is_well = checks["database"] and (checks.get("redis") or not self.needs_redis)
        body = json.dumps({"status": "ok" if is_well else "failing", **checks}).encode()
        return Reply(body, 200 if is_well else 503, "application/json")

    def metrics(self) -> Reply:
        return Reply(generate_latest(self.registry), 200, CONTENT_TYPE_LATEST)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        figures: dict[str, tuple[str, int]] = {}
        with suppress(DatabaseError), self.caes.database.read() as connection:
            active, watches = runs.active_runs(connection), list_watches(connection)
            waiting = tasks.count_tasks(
                connection, t.tasks.c.report.is_(None), ~tasks.is_held(), tasks.IS_WANTED
            )
            figures = {
                "runs_active": ("Runs that are queued or running.", len(active)),
                "pages_found": ("Pages that those have found.", sum(run["found"] for run in active)),
                "pages_kept": ("Pages that those have stored.", sum(run["kept"] for run in active)),
                "pages_dropped": (
                    "Pages that those have dropped.",
                    sum(sum(run["dropped"].values()) for run in active),
                ),
                "tasks_waiting": ("Tasks that wait for a worker.", waiting),
                "tasks_running": ("Tasks under way.", tasks.count_tasks(connection, tasks.is_held())),
                "workers": ("Workers that are alive.", tasks.count_workers(connection)),
                "watches_failing": (
                    "Watches whose last run failed.",
                    sum(bool(one["failure"]) for one in watches),
                ),
            }
        yield GaugeMetricFamily("caes_database_up", "Whether the database answers.", bool(figures))
        for name, (meaning, value) in figures.items():
            yield GaugeMetricFamily(f"caes_{name}", meaning, value)
