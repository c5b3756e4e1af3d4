"""The crawls that the server has started."""

import threading
import uuid
from collections.abc import Mapping
from typing import Any

from fastapi import HTTPException
from sqlalchemy import Connection

from caes_spiders.configuration import read_configuration
from caes_spiders.knowledge.database import Database
from caes_spiders.knowledge.runs import ACTIVE, end_run, read_run, start_run
from caes_spiders.schema.run import Run
from caes_spiders.spiders.arguments import as_text, read_arguments
from caes_spiders.user_profile import profile_for
from caes_spiders.web.runners import LocalRunner, Runner, ScrapydError, ScrapydRunner, read_log

MAX_CRAWLS = 3


class Crawls:
    def __init__(self, database: Database) -> None:
        self.database, self.settings = database, read_configuration()
        self.services = self.settings.services
        self.scrapyd = self.settings.scrapyd_url
        self.runners: dict[int, Runner] = {}
        self.cancelled: set[int] = set()
        self.starting = threading.Lock()

    def start(self, given: Mapping[str, Any]) -> int:
        """Check the arguments, start the crawl, and return its run's id."""
        texts = {name: as_text(value) for name, value in given.items() if value}
        arguments = read_arguments(texts, self.services, profile_for(self.settings, None), allow_files=False)
        name, described = uuid.uuid4().hex, arguments.described() | {"scrapyd": bool(self.scrapyd)}
        with self.starting:
            if len(self.runners) >= MAX_CRAWLS:
                problem = f"{MAX_CRAWLS} crawls are running, which is the limit. Wait for one, or cancel it."
                raise HTTPException(429, problem, {"Retry-After": "10"})
            with self.database.write() as connection:
                run_id = start_run(connection, name, arguments.title, described, "queued")
            try:
                runner = (
                    ScrapydRunner(self.scrapyd, name, texts)
                    if self.scrapyd
                    else LocalRunner(run_id, name, texts)
                )
            except (ScrapydError, OSError) as error:
                self.end(run_id, str(error))
                raise HTTPException(503, str(error)) from error
            self.runners[run_id] = runner
        threading.Thread(target=self.watch, args=(run_id, runner), daemon=True).start()
        return run_id

    def watch(self, run_id: int, runner: Runner) -> None:
        """Wait for a crawl. It records its own end, unless it never began or was killed."""
        try:
            runner.wait()
            said = [line for line in runner.log().splitlines() if line.startswith("caes: ")]
            self.end(
                run_id, said[-1].removeprefix("caes: ") if said else "The crawler stopped. See its console."
            )
        finally:
            del self.runners[run_id]

    def end(self, run_id: int, failure: str) -> None:
        with self.database.write() as connection:
            end_run(
                connection,
                run_id,
                *(("cancelled", None) if run_id in self.cancelled else ("failed", failure)),
            )

    def read(self, connection: Connection, run_id: int) -> Run:
        """Return a run. One that is watched here has not ended until `watch` has recorded how."""
        is_watched = run_id in self.runners
        run = read_run(connection, run_id)
        if is_watched and run["status"] == "interrupted":
            return run | {"status": "running", "ended_at": None}
        return run

    def cancel(self, run_id: int) -> None:
        if runner := self.runners.get(run_id):
            self.cancelled.add(run_id)
            runner.stop()
            return
        with self.database.read() as connection:
            if read_run(connection, run_id)["status"] in ACTIVE:
                raise HTTPException(409, "This server did not start that crawl. Stop it where it runs.")

    def log(self, run_id: int) -> str:
        return runner.log() if (runner := self.runners.get(run_id)) else read_log(run_id)

    def close(self) -> None:
        """Stop the crawls that run here. Those on scrapyd go on."""
        for run_id, runner in list(self.runners.items()) if not self.scrapyd else ():
            self.cancel(run_id)
            runner.wait()
