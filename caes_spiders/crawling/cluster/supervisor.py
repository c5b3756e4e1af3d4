"""Doing a task: its crawl runs as a job, while this process holds its lease. The last task ends the run."""

import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from scrapy.crawler import AsyncCrawlerProcess
from sqlalchemy import Connection, Row

from caes_spiders.crawling.cluster.planning import Recipe
from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.downloads.logins import Logins, with_login
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.jobs import Job, report
from caes_spiders.crawling.recording.unread import UnreadCheck, unread_failure
from caes_spiders.crawling.running import project_settings, run_crawl
from caes_spiders.crawling.signals import pages_recorded
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.run import Run
from caes_spiders.store import runs, tasks
from caes_spiders.store import tables as t
from caes_spiders.store.catching_up import compare_run
from caes_spiders.store.database import Database, DatabaseError

logger = logging.getLogger(__name__)

RENEWALS_PER_LEASE, POLL_INTERVAL = 5, 0.2
# A task that has failed or lost its worker this often may be what kills them.
MAX_ATTEMPTS = 4
NAMED_GAPS = 8


class Ending(NamedTuple):
    report: dict[str, Any]
    progress: dict[str, Any]


def progress_of(crawl: Crawl) -> dict[str, Any]:
    return {"found": crawl.found, "coverage": crawl.coverage}


def report_of(crawl: Crawl) -> dict[str, Any]:
    return {"failure": crawl.failure, "incomplete": crawl.incomplete, "notes": sorted(crawl.notes)}


def crawl_task(task: Row[Any], recipe: Recipe, logins: Logins) -> Ending | None:
    """Crawl a task's sites in this process. Return None if that was stopped before its end."""
    process = AsyncCrawlerProcess(project_settings({"LOG_LEVEL": "WARNING", **recipe["settings"]}))
    crawler = process.create_crawler("search")
    crawl = Crawl.of(crawler)
    crawl.task, crawl.run_id = task, task.run_id
    crawl.part(UnreadCheck).has_read = True  # That is for the whole run to say.

    def report_progress() -> None:
        report(progress_of(crawl))

    crawler.signals.connect(report_progress, pages_recorded)
    urls = [with_login(Target.from_json(seed).url, logins) for seed in task.seeds]
    run_crawl(process, crawler, recipe["arguments"] | {"urls": urls}, None)
    is_at_end = crawler.stats.get_value("finish_reason") == "finished"
    return Ending(report_of(crawl), progress_of(crawl)) if is_at_end else None


@dataclass
class Supervisor:
    database: Database
    lease: float
    stopping: threading.Event = field(default_factory=threading.Event)

    def work_on(self, task: Row[Any], recipe: Recipe, logins: Logins | None = None) -> str:
        """Do a claimed task, and return how that went: finished, stopped or failed."""
        ending, fault = None, "its workers died"
        if task.attempts <= MAX_ATTEMPTS:
            try:
                ending, fault = self.run(task, partial(crawl_task, task, recipe, logins or {})), ""
            except CaesError as error:
                logger.warning("Task %d of run %d failed: %s", task.number, task.run_id, error)
                fault = "" if self.stopping.is_set() else str(error).rstrip(".")
        if fault and task.attempts >= MAX_ATTEMPTS:
            sites = task.sites[0] + f" and {len(task.sites) - 1:,} more sites" * bool(task.sites[1:])
            ending = Ending({"incomplete": [f"The crawl of {sites} was given up: {fault}."]}, {})
        # Where the database is away now, the lease runs out and the task is done again.
        with suppress(DatabaseError), self.database.write() as connection:
            if ending:
                tasks.finish(connection, task, ending.report, **ending.progress)
            else:
                tasks.release(connection, task, has_failed=bool(fault))
        with suppress(DatabaseError):
            with self.database.write() as connection:
                run = conclude(connection, task.run_id)
            # The run's coordinator may be gone. A watch compares its runs itself.
            if run and not run["arguments"].get("watch"):
                compare_run(self.database, task.run_id)
        return "failed" if fault else "finished" if ending else "stopped"

    def run(self, task: Row[Any], call: Callable[[], Ending | None]) -> Ending | None:
        """Return a job's answer. The job is stopped before its lease can have run out."""
        progress: dict[str, Any] = {}
        job = Job(call, listener=progress.update)
        renewed_at = tried_at = time.monotonic()
        while not wait([job.answer], POLL_INTERVAL).done:
            is_wanted = not self.stopping.is_set() and time.monotonic() < renewed_at + self.lease
            if is_wanted and time.monotonic() > tried_at + self.lease / RENEWALS_PER_LEASE:
                tried_at = time.monotonic()
                with suppress(DatabaseError), self.database.write() as connection:
                    is_wanted = tasks.renew(connection, task, self.lease, **progress)
                    renewed_at = tried_at
            if not is_wanted:
                job.stop()
                with suppress(CaesError):
                    return job.answer.result()
                return None
        return job.answer.result()


def conclude(connection: Connection, run_id: int) -> Run | None:
    """End a run whose tasks have all ended, or that was cancelled and is idle. Return it if it has ended."""
    tasks.take_turns(connection)
    of_run = t.tasks.c.run_id == run_id
    if not (tasks.has_ended(connection, run_id) or tasks.count_tasks(connection, of_run, tasks.is_held())):
        if not tasks.count_tasks(connection, of_run, t.tasks.c.report.is_(None)):
            end_by_reports(connection, run_id)
        elif runs.is_asked_to_stop(connection, run_id):
            runs.end_run(connection, run_id, "cancelled")
    return runs.read_run(connection, run_id) if tasks.has_ended(connection, run_id) else None


def end_by_reports(connection: Connection, run_id: int) -> None:
    run, reports = runs.read_run(connection, run_id), tasks.reports(connection, run_id)
    gaps = all_of(reports, "incomplete")
    if gaps[NAMED_GAPS:]:
        gaps[NAMED_GAPS:] = [f"Its tasks name {len(gaps) - NAMED_GAPS:,} more gaps."]
    failure = reports[tasks.PLANNING].get("failure") or unread_failure(run["kept"], run["dropped"])
    if gaps and not (run["kept"] or run["dropped"]):
        failure = failure or gaps[0]
    runs.end_run(connection, run_id, "failed" if failure else "finished", failure, gaps)


def all_of(reports: list[dict[str, Any]], name: str) -> list[str]:
    return list(dict.fromkeys(sentence for report in reports for sentence in report.get(name, ())))
