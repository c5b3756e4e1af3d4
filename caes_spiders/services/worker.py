"""`caes worker`: a Celery worker that crawls the sites of shared runs."""

import logging
import threading
import uuid
import warnings
from contextlib import suppress
from itertools import islice
from typing import Any

from prometheus_client import Counter, Gauge

from caes_spiders.crawling.cluster import broker
from caes_spiders.crawling.cluster.supervisor import RENEWALS_PER_LEASE, Supervisor
from caes_spiders.schema.errors import CaesError
from caes_spiders.services.monitoring import Monitor
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import tables as t
from caes_spiders.store import tasks
from caes_spiders.store.database import DatabaseError

logger = logging.getLogger(__name__)


class Worker:
    def __init__(self, caes: Workspace, jobs: int) -> None:
        if not caes.settings.redis_url:
            raise CaesError("A worker takes its tasks from Redis. Set CAES_REDIS_URL.")
        self.caes, self.jobs, self.redis_url = caes, jobs, caes.settings.redis_url
        self.app = broker.celery_app(self.redis_url)
        self.name, self.supervisor = uuid.uuid4().hex, Supervisor(caes.database, caes.settings.lease)
        self.under_way: set[int] = set()
        self.monitor = Monitor(caes, needs_redis=True)
        registry = self.monitor.registry
        self.done = Counter(
            "caes_worker_tasks", "Tasks that this worker has done.", ["outcome"], registry=registry
        )
        Gauge("caes_worker_busy", "Its tasks under way.", registry=registry).set_function(
            self.under_way.__len__
        )

    def run(self) -> None:
        """Work until Ctrl-C or SIGTERM. The tasks under way then go back to the others."""
        from celery.exceptions import CPendingDeprecationWarning
        from celery.signals import worker_shutting_down

        def crawl_sites(task_id: int) -> None:
            self.work_on(task_id)

        def stop(**_: Any) -> None:
            self.supervisor.stopping.set()

        warnings.filterwarnings("ignore", category=CPendingDeprecationWarning)  # About Celery's own defaults.
        self.app.task(crawl_sites, name=broker.TASK)
        worker_shutting_down.connect(stop)
        watching = threading.Thread(target=self.keep_watch, daemon=True)
        watching.start()
        try:
            alone = dict.fromkeys(("without_gossip", "without_mingle", "without_heartbeat", "quiet"), True)
            self.app.Worker(pool="threads", concurrency=self.jobs, loglevel="WARNING", **alone).start()
        finally:
            stop()
            watching.join()

    def work_on(self, task_id: int) -> None:
        if self.supervisor.stopping.is_set():
            return
        with suppress(DatabaseError):  # The task still waits, and is offered again.
            wanted = t.tasks.c.id == task_id, tasks.for_any_worker()
            if task := self.caes.write(tasks.claim, self.supervisor.lease, *wanted):
                self.under_way.add(task_id)
                try:
                    self.done.labels(self.supervisor.work_on(task, task.recipe)).inc()
                finally:
                    self.under_way.discard(task_id)

    def keep_watch(self) -> None:
        """Give signs of life. With a place free, offer the tasks that Redis forgot or whose worker died."""
        lease = self.supervisor.lease
        while not self.supervisor.stopping.is_set():
            try:
                with self.caes.database.write() as connection:
                    tasks.note_worker(connection, self.name, lease)
                    free = tasks.free_tasks(connection, tasks.for_any_worker())
                    waiting = list(islice(free, self.jobs - len(self.under_way)))
                if waiting:
                    broker.offer(self.redis_url, waiting)
            except DatabaseError as error:
                logger.warning("Waiting for the database: %s", error)
            self.supervisor.stopping.wait(lease / RENEWALS_PER_LEASE)
        with suppress(DatabaseError):
            self.caes.write(tasks.note_worker, self.name, 0)
