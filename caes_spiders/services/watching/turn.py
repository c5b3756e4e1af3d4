"""One turn of a watch: crawl, compare, and put what is worth telling in the outbox."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, get_args

from sqlalchemy import Connection, Row

from caes_spiders.offers.changes.differences import Comparison
from caes_spiders.schema.change import Change
from caes_spiders.schema.errors import BusyError, NotStoredError
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.watch import Health
from caes_spiders.services.watching.checking import add_to_run, checked_comparison
from caes_spiders.services.watching.crawls import StoppedError, WatchCrawler
from caes_spiders.services.watching.delivery import post
from caes_spiders.services.watching.messages import changes_message, health_message
from caes_spiders.services.watching.rules import as_undercut, is_worth_alert, newly_below
from caes_spiders.store.catalogue.undercuts import new_undercuts
from caes_spiders.store.catching_up import catch_up_after_run
from caes_spiders.store.changes import detection
from caes_spiders.store.changes.verdicts import apply_verdicts
from caes_spiders.store.database import Database
from caes_spiders.store.tables import now
from caes_spiders.store.upkeep import thin_runs
from caes_spiders.store.watches import (
    claim_watch,
    due_watches,
    of_watch,
    read_definition,
    update_watch,
    watch_row,
)


@dataclass
class Turn:
    changes: list[Change] = field(default_factory=list)
    health: Health = "healthy"
    failure: str | None = None
    """Why it is not healthy."""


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
    failure = crawler.crawl()
    with database.write() as connection:
        runs = detection.uncompared_runs(connection, of_watch(name))
    verdict: tuple[Health, str] | None = None
    for run in runs:
        comparison, pages = checked_comparison(crawler, run)
        turn.changes += report(crawler, run, comparison, pages)
        turn.changes += report_undercuts(crawler, run, comparison)
        verdict = comparison.health()
    if runs and verdict:
        turn.health, turn.failure = verdict[0], f"{verdict[1]} `caes runs {runs[-1].id}` has the details."
    if failure and turn.health != "failing":
        turn.health, turn.failure = "failing", failure
    with database.write() as connection:
        # A run that was cancelled says nothing of the watch's health.
        if update_watch(connection, name, ran_at=began) and (runs or failure):
            note_health(connection, name, runs[-1].id if runs else None, turn)


def report(
    crawler: WatchCrawler, run: Row[Any], comparison: Comparison, pages: list[CrawledPage]
) -> list[Change]:
    """Store a run's changes and its alert in one transaction, so that each is told once. Return them."""
    name = crawler.watch.name
    with crawler.database.write() as connection:
        if not (update_watch(connection, name, reported_run=run.id) and detection.take_turn(connection, run)):
            return []
        watch, changes = watch_row(connection, name), detection.record(connection, run, comparison)
        add_to_run(connection, run, pages)
        apply_verdicts(connection, run.id, comparison)
        worthy = [change for change in changes if is_worth_alert(change, watch.rules)]
        under, told = newly_below(comparison.known.values(), watch.rules, watch.told_below, worthy)
        under = [detection.dated(one, run) for one in under]
        update_watch(connection, name, told_below=told)
        if worthy or under:
            post(
                connection,
                name,
                run.id,
                changes_message(name, worthy + under, marks_lowest=watch.rules["lowest_ever"]),
            )
        thin_runs(connection, run.series_id, watch.kept_run)
    return changes + under


def report_undercuts(crawler: WatchCrawler, run: Row[Any], comparison: Comparison) -> list[Change]:
    """Bring the catalogue up to date with a run, and tell of the rivals that are newly below its prices."""
    catch_up_after_run(crawler.database)
    if not crawler.watch.rules["undercut"]:
        return []
    name = crawler.watch.name
    with crawler.database.write() as connection:
        found = new_undercuts(connection, watch_row(connection, name).id, comparison.known)
        if changes := [detection.dated(as_undercut(*one), run) for one in found]:
            post(connection, name, run.id, changes_message(name, changes))
    return changes


def note_health(connection: Connection, name: str, run_id: int | None, turn: Turn) -> None:
    """Tell the user when a watch is worse than they have been told, and when it has recovered."""
    warned, levels = watch_row(connection, name).warned, get_args(Health)
    if turn.health != warned and (
        turn.health == "healthy" or levels.index(turn.health) > levels.index(warned)
    ):
        post(connection, name, run_id, health_message(name, turn.health, turn.failure))
        warned = turn.health
    update_watch(connection, name, health=turn.health, warned=warned, failure=turn.failure)
