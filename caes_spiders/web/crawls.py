"""The crawls that this server has started, or an earlier one on the same knowledge base."""

import threading
import uuid
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from fastapi import HTTPException
from sqlalchemy import Connection

from caes_spiders.crawling.downloads.cookies import cookies_in
from caes_spiders.schema.errors import CaesError, NotStoredError, about
from caes_spiders.schema.run import Run
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.spiders.arguments import as_text, read_arguments
from caes_spiders.store.database import Database
from caes_spiders.store.runs import (
    ACTIVE,
    active_runs,
    ask_to_stop,
    end_run,
    is_asked_to_stop,
    read_run,
    run_name,
    start_run,
)
from caes_spiders.store.user_profile import profile_for
from caes_spiders.web.runners import LocalRunner, Runner, ScrapydError, ScrapydRunner, read_log

MAX_CRAWLS = 3


def is_from_server(run: Run) -> bool:
    """Only a server records where it has sent a crawl."""
    return "scrapyd" in run["arguments"]


class Crawls:
    def __init__(self, database: Database) -> None:
        self.database, self.settings = database, read_configuration()
        self.services = self.settings.services
        self.scrapyd = self.settings.scrapyd_url
        self.runners: dict[int, Runner] = {}
        self.cancelled: set[int] = set()
        self.lock = threading.Lock()

    def start(self, given: Mapping[str, Any], cookies: str | None = None) -> int:
        """Check the arguments, start the crawl, and return its run's id. `cookies` is a file's text."""
        texts = {name: as_text(value) for name, value in given.items() if value}
        arguments = read_arguments(texts, self.services, profile_for(self.settings, None), allow_files=False)
        if cookies:
            texts["_cookies"] = self.checked_cookies(cookies)
        name, described = uuid.uuid4().hex, arguments.described() | {"scrapyd": bool(self.scrapyd)}
        with self.lock:
            with self.database.write() as connection:
                places = [run["arguments"].get("scrapyd") for run in active_runs(connection)]
                if places.count(bool(self.scrapyd)) >= MAX_CRAWLS:
                    problem = f"{MAX_CRAWLS} crawls are running, which is the limit. Wait, or cancel one."
                    raise HTTPException(429, problem, {"Retry-After": "10"})
                run_id = start_run(connection, name, arguments.title, described, "queued")
            runner = self.runner_for(run_id, name, bool(self.scrapyd))
            try:
                runner.start(texts)
            except (ScrapydError, OSError) as error:
                self.end(run_id, str(error))
                raise HTTPException(503, str(error)) from error
            self.follow(run_id, runner)
        return run_id

    def checked_cookies(self, text: str) -> str:
        with about("cookies"):
            if self.scrapyd:
                raise CaesError("scrapyd would store your cookies, so this server takes none.")
            cookies_in(text, "`cookies`")
        return text

    def runner_for(self, run_id: int, name: str, on_scrapyd: bool) -> Runner:
        return ScrapydRunner(self.scrapyd, name) if self.scrapyd and on_scrapyd else LocalRunner(run_id, name)

    def follow(self, run_id: int, runner: Runner) -> None:
        self.runners[run_id] = runner
        threading.Thread(target=self.wait_for, args=(run_id, runner), daemon=True).start()

    def wait_for(self, run_id: int, runner: Runner) -> None:
        """Wait for a crawl. It records its own end, unless it never began or was killed."""
        try:
            runner.wait()
            said = [line for line in runner.log().splitlines() if line.startswith("caes: ")]
            self.end(
                run_id, said[-1].removeprefix("caes: ") if said else "The crawler stopped. See its console."
            )
        finally:
            del self.runners[run_id]
            self.cancelled.discard(run_id)

    def end(self, run_id: int, failure: str) -> None:
        ending = ("cancelled", None) if run_id in self.cancelled else ("failed", failure)
        with self.database.write() as connection:
            end_run(connection, run_id, *ending)

    def read(self, connection: Connection, run_id: int) -> Run:
        """Return a run. One that is followed here has not ended until `wait_for` has recorded how."""
        is_followed = run_id in self.runners
        run = read_run(connection, run_id)
        if is_followed and run["status"] == "interrupted":
            return run | {"status": "running", "ended_at": None}
        return run

    def cancel(self, run_id: int) -> None:
        """Ask a crawl to stop, and return at once. Asking twice would make Scrapy drop what it holds."""
        with self.lock:
            with self.database.read() as connection:
                run, name = self.read(connection, run_id), run_name(connection, run_id)
            if run["status"] not in ACTIVE or run_id in self.cancelled:
                return
            own = self.runners.get(run_id)
            runner = own or self.runner_for(run_id, name or "", bool(run["arguments"].get("scrapyd")))
            if not (own or (is_from_server(run) and runner.find())):
                with self.database.write() as connection:
                    ask_to_stop(connection, run_id)
                return
            self.cancelled.add(run_id)
            try:
                runner.stop()
            except ScrapydError:
                self.cancelled.discard(run_id)
                raise
            if not own:
                self.follow(run_id, runner)

    def is_cancelling(self, connection: Connection, run_id: int) -> bool:
        return run_id in self.cancelled or is_asked_to_stop(connection, run_id)

    def log(self, run_id: int) -> str:
        return runner.log() if (runner := self.runners.get(run_id)) else read_log(run_id)

    def close(self) -> None:
        """Stop the crawls that run here. Those on scrapyd go on."""
        local = {run_id: one for run_id, one in self.runners.copy().items() if isinstance(one, LocalRunner)}
        for run_id in local:
            with suppress(NotStoredError):
                self.cancel(run_id)
        for runner in local.values():
            runner.wait()
