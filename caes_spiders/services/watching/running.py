"""One turn of a watch: crawl, compare, and put what is worth telling in the outbox."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime

from caes_spiders.schema.change import Change
from caes_spiders.schema.errors import BusyError, NotStoredError
from caes_spiders.schema.run import Run
from caes_spiders.services.watching.checking import checked_changes
from caes_spiders.services.watching.crawls import StoppedError, WatchCrawler
from caes_spiders.services.watching.messages import changes_message, failure_message
from caes_spiders.services.watching.rules import is_worth_alert
from caes_spiders.store.alerts import add_alert
from caes_spiders.store.database import Database
from caes_spiders.store.runs import GONE, read_run
from caes_spiders.store.tables import now
from caes_spiders.store.watches import (
    claim_watch,
    due_watches,
    read_definition,
    unreported_runs,
    update_watch,
    watch_row,
)


@dataclass
class Turn:
    changes: list[Change] = field(default_factory=list)
    failure: str | None = None


def claim_now(database: Database, name: str) -> None:
    """Take a watch, whether it is due or not."""
    with database.write() as connection:
        if not claim_watch(connection, name, watch_row(connection, name).ran_at):
            raise BusyError(f"The watch {name!r} is running already.")


def claim_due(database: Database, name: str, ran_at: datetime | None) -> bool:
    with database.write() as connection:
        return claim_watch(connection, name, ran_at)


def run_watches(database: Database, name: str | None) -> dict[str, Turn]:
    """Run one watch or, with no name, each that is due, one after another."""
    if name:
        claim_now(database, name)
        return {name: run_claimed(database, name)}
    with database.read() as connection:
        due = due_watches(connection, from_cron=True)
    return {
        one: run_claimed(database, one) for one, ran_at in due.items() if claim_due(database, one, ran_at)
    }


def run_claimed(
    database: Database,
    name: str,
    stopping: threading.Event | None = None,
    variables: Mapping[str, str] | None = None,
) -> Turn:
    """Run a watch that this process has claimed, and give it up. One that is stopped stays due."""
    turn = Turn()
    try:
        with suppress(StoppedError, NotStoredError):
            with database.read() as connection:
                watch = read_definition(connection, name)
            take_turn(WatchCrawler(database, watch, stopping or threading.Event(), variables or {}), turn)
    finally:
        with database.write() as connection:
            update_watch(connection, name, worker=None)
    return turn


def take_turn(crawler: WatchCrawler, turn: Turn) -> None:
    database, name, began = crawler.database, crawler.watch.name, now()
    turn.failure = crawler.crawl()
    with database.read() as connection:
        runs = [read_run(connection, run_id) for run_id in unreported_runs(connection, name)]
    for run in runs:
        turn.changes += report(crawler, run["id"]) if run["status"] == "finished" else []
    turn.failure = turn.failure or (failure_of(runs[-1]) if runs else None)
    with database.write() as connection:
        begins_to_fail = turn.failure and not watch_row(connection, name).failure
        if update_watch(connection, name, ran_at=began, failure=turn.failure) and begins_to_fail:
            add_alert(
                connection, name, runs[-1]["id"] if runs else None, failure_message(name, turn.failure or "")
            )


def report(crawler: WatchCrawler, run_id: int) -> list[Change]:
    """Return a run's changes. Its alert is stored together with the note that it has been reported."""
    watch, changes = crawler.watch, checked_changes(crawler, run_id)
    worthy = [change for change in changes if is_worth_alert(change, watch.rules)]
    with crawler.database.write() as connection:
        if update_watch(connection, watch.name, reported_run=run_id) and worthy:
            add_alert(connection, watch.name, run_id, changes_message(watch.name, worthy))
    return changes


def failure_of(run: Run) -> str | None:
    """Return why a run is of no use to its watch. Pages that are gone are a change, not a failure."""
    if run["status"] != "finished" or run["kept"] or set(run["dropped"]) <= set(GONE):
        return run["failure"]
    reasons = ", ".join(f"{reason} {count}" for reason, count in sorted(run["dropped"].items()))
    return f"No page could be read ({reasons}). `caes runs {run['id']}` has the details."
