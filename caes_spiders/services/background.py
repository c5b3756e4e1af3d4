"""The crawls that this server has started, or an earlier one on the same knowledge base."""

import threading
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection

from caes_spiders.crawling.downloads.cookies import cookies_in
from caes_spiders.schema.errors import CaesError, LimitError, NotStoredError, UnavailableError, about
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.schema.run import Run
from caes_spiders.services.client_limits import check_limits
from caes_spiders.services.runners import LocalRunner, Runner, ScrapydRunner, read_log
from caes_spiders.services.workspace import Workspace
from caes_spiders.spiders.arguments import read_arguments
from caes_spiders.store import runs

MAX_CRAWLS = 3


class Crawls:
    def __init__(self, caes: Workspace) -> None:
        self.caes, self.database, self.scrapyd = caes, caes.database, caes.settings.scrapyd_url
        self.runners: dict[int, Runner] = {}
        self.asked: dict[tuple[str, str], int] = {}
        self.cancelled: set[int] = set()
        self.lock = threading.Lock()

    def start(self, options: CrawlOptions, notes: Mapping[str, Any] | None = None, once: str = "") -> int:
        """Start a crawl, and return its run's id. `notes` are stored among the run's arguments.

        While it runs, the same options with the same `once` give it again, as after a double click.
        """
        check_limits(options)
        given = options.given(CrawlOptions)
        if cookies := given.pop("cookies", None):
            given["_cookies"] = self.checked_cookies(cookies)
        with about("actions"):
            if options.actions and self.scrapyd:
                raise CaesError("scrapyd would store what the steps type, so this server takes none.")
        arguments = read_arguments(given, self.caes.settings.services, self.caes.base, allow_files=False)
        name, described = (
            uuid.uuid4().hex,
            {**arguments.described(), **(notes or {}), "scrapyd": bool(self.scrapyd)},
        )
        with self.lock:
            self.asked = {key: run_id for key, run_id in self.asked.items() if run_id in self.runners}
            if once and (key := (once, repr(given))) in self.asked:
                return self.asked[key]
            with self.database.write() as connection:
                places = [run["arguments"].get("scrapyd") for run in runs.active_runs(connection)]
                if places.count(bool(self.scrapyd)) >= MAX_CRAWLS:
                    raise LimitError(
                        f"{MAX_CRAWLS} crawls are running, which is the limit. Wait, or cancel one."
                    )
                run_id = runs.start_run(connection, name, arguments.title, described, "queued")
            runner = self.runner_for(run_id, name)
            try:
                runner.start(given)
            except (UnavailableError, OSError) as error:
                self.end(run_id, str(error))
                raise UnavailableError(str(error)) from error
            self.asked[once, repr(given)] = run_id
            self.follow(run_id, runner)
        return run_id

    def checked_cookies(self, text: str) -> str:
        with about("cookies"):
            if self.scrapyd:
                raise CaesError("scrapyd would store your cookies, so this server takes none.")
            cookies_in(text, "`cookies`")
        return text

    def runner_for(self, run_id: int, name: str) -> Runner:
        return ScrapydRunner(self.scrapyd, name) if self.scrapyd else LocalRunner(run_id, name)

    def follow(self, run_id: int, runner: Runner) -> None:
        self.runners[run_id] = runner
        threading.Thread(target=self.wait_for, args=(run_id, runner), daemon=True).start()

    def wait_for(self, run_id: int, runner: Runner) -> None:
        """Wait for a crawl. It records its own end, unless it never began or was killed."""
        try:
            runner.wait()
            self.end(run_id, "The crawler stopped before its end.")
        except CaesError as error:
            self.end(run_id, str(error))
        finally:
            del self.runners[run_id]
            self.cancelled.discard(run_id)

    def end(self, run_id: int, failure: str) -> None:
        ending = ("cancelled", None) if run_id in self.cancelled else ("failed", failure)
        self.caes.write(runs.end_run, run_id, *ending)

    def read(self, connection: Connection, run_id: int) -> Run:
        """Return a run. One that is followed here has not ended until `wait_for` has recorded how."""
        is_followed = run_id in self.runners
        run = runs.read_run(connection, run_id)
        if is_followed and run["status"] == "interrupted":
            return run | {"status": "running", "ended_at": None}
        return run

    def cancel(self, run_id: int) -> None:
        """Ask a crawl to stop, and return at once. Asking twice would make Scrapy drop what it holds."""
        with self.lock:
            run, name = self.caes.read(self.read, run_id), self.caes.read(runs.run_name, run_id)
            if run["status"] not in runs.ACTIVE or run_id in self.cancelled:
                return
            own = self.runners.get(run_id)
            if not (own or (self.scrapyd and run["arguments"].get("scrapyd"))):
                # Another process started it, and its crawler looks for this note.
                self.caes.write(runs.ask_to_stop, run_id)
                return
            runner = own or self.runner_for(run_id, name or "")
            self.cancelled.add(run_id)
            try:
                runner.stop()
            except UnavailableError:
                self.cancelled.discard(run_id)
                raise
            if not own:
                self.follow(run_id, runner)

    def is_cancelling(self, connection: Connection, run_id: int) -> bool:
        return run_id in self.cancelled or runs.is_asked_to_stop(connection, run_id)

    def log(self, run_id: int) -> str:
        return runner.log() if (runner := self.runners.get(run_id)) else read_log(run_id)

    def close(self) -> None:
        """Stop the crawls that run here. Those on scrapyd go on."""
        local = {run_id: one for run_id, one in self.runners.copy().items() if isinstance(one, LocalRunner)}
        for run_id in local:
            with suppress(NotStoredError):
                self.cancel(run_id)
        for runner in local.values():
            with suppress(CaesError):
                runner.wait()
