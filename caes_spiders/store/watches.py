"""Stored watches: what they are, when they are due, and who is running them."""

from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any, cast

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from caes_spiders.schema.errors import CaesError, NotStoredError, hide_logins
from caes_spiders.schema.watch import Rules, StoredOptions, Watch
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import amend, insert_for
from caes_spiders.store.changes.series import watch_subject
from caes_spiders.store.runs import has_died, this_worker

UNSCHEDULED_PERIOD = timedelta(days=1)
# An hourly cron job comes a moment too early for an hourly watch as often as not.
CRON_SLACK_SHARE, MAX_CRON_SLACK = 0.05, timedelta(minutes=5)


@dataclass(frozen=True)
class Definition:
    """All that a user says of a watch, secrets included."""

    name: str
    crawl: StoredOptions = field(repr=False)
    rules: Rules
    every: int | None
    notify: dict[str, str] = field(repr=False)
    """Each notification address, with the form in which it may be shown."""
    folder: str | None
    """Where the operator added it, for the files that it names. None for one that came over HTTP."""


def add_watch(connection: Connection, definition: Definition) -> None:
    state = {"paused": False, "reported_run": 0, "kept_run": 0, "health": "healthy", "warned": "healthy"}
    insert = insert_for(connection, t.watches).values(**vars(definition), **state, told_below=[])
    if not connection.scalar(insert.on_conflict_do_nothing().returning(t.watches.c.id)):
        raise CaesError(
            f"There is a watch named {definition.name!r} already. Remove it, or choose another name."
        )


def change_watch(connection: Connection, definition: Definition) -> None:
    """Replace what the user said of a watch. What waits for an address that it no longer has is not sent."""
    watch_id = watch_row(connection, definition.name).id
    amend(connection, t.watches, {watch_id: vars(definition)})
    alerts = select(t.alerts.c.id).filter_by(watch_id=watch_id)
    unwanted = t.deliveries.c.alert_id.in_(alerts), t.deliveries.c.address.not_in(definition.notify)
    connection.execute(delete(t.deliveries).filter_by(state="waiting").where(*unwanted))


def watch_row(connection: Connection, name: str) -> Row[Any]:
    row = connection.execute(select(t.watches).where(t.watches.c.name == name)).first()
    if row is None:
        raise NotStoredError(f"There is no watch named {name[:100]!r}. `caes watch` lists them.")
    return row


def read_definition(connection: Connection, name: str) -> Definition:
    row = watch_row(connection, name)
    return Definition(row.name, row.crawl, row.rules, row.every, row.notify, row.folder)


def of_watch(name: str) -> ColumnElement[bool]:
    """Return the condition that a run is the watch's."""
    watch: ColumnElement[str] = t.runs.c.arguments["watch"].as_string()
    return watch == name


def remove_watch(connection: Connection, name: str) -> None:
    """Delete a watch and its alerts. Its runs stay, as ordinary ones, with the changes that they found."""
    series = select(t.series.c.id).filter_by(subject=watch_subject(name))
    connection.execute(delete(t.known).where(t.known.c.series_id.in_(series)))
    connection.execute(update(t.series).filter_by(subject=watch_subject(name)).values(subject=None))
    connection.execute(delete(t.watches).where(t.watches.c.id == watch_row(connection, name).id))
    runs = connection.execute(select(t.runs).where(of_watch(name))).all()
    amend(connection, t.runs, {run.id: {"arguments": run.arguments | {"watch": None}} for run in runs})


def pause_watch(connection: Connection, name: str, *, paused: bool) -> None:
    amend(connection, t.watches, {watch_row(connection, name).id: {"paused": paused}})


def read_watch(connection: Connection, name: str) -> Watch:
    return described(connection, watch_row(connection, name))


def list_watches(connection: Connection, limit: int | None = None, offset: int = 0) -> list[Watch]:
    rows = connection.execute(select(t.watches).order_by(t.watches.c.name).limit(limit).offset(offset))
    return [described(connection, row) for row in rows.all()]


def described(connection: Connection, row: Row[Any]) -> Watch:
    waiting = select(func.count(t.alerts.c.id.distinct())).select_from(t.deliveries.join(t.alerts))
    waiting = waiting.where(t.alerts.c.watch_id == row.id, t.deliveries.c.state == "waiting")
    # A setting may be a key.
    settings = (
        {"set": [entry.partition("=")[0] + "=…" for entry in row.crawl["set"]]} if "set" in row.crawl else {}
    )
    urls: StoredOptions = {
        name: list(map(hide_logins, value)) if isinstance(value, list) else hide_logins(value)
        for name in ("urls", "site", "proxy")
        if (value := row.crawl.get(name))
    }
    return Watch(
        name=row.name,
        crawl=row.crawl | settings | urls,
        every=row.every,
        **cast(Rules, row.rules),
        notify=list(row.notify.values()),
        status="running"
        if is_running(row)
        else "paused"
        if row.paused
        else row.health
        if row.failure
        else "waiting",
        failure=row.failure,
        local=bool(row.folder),
        last_run=connection.scalar(select(func.max(t.runs.c.id)).where(of_watch(row.name))),
        ran_at=row.ran_at and t.stamp(row.ran_at),
        due_at=None if row.paused else t.stamp(due_time(row)),
        undelivered=connection.scalar(waiting) or 0,
    )


def is_running(row: Row[Any]) -> bool:
    return bool(row.worker) and not has_died(row.worker, row.seen_at)


def period_of(row: Row[Any]) -> timedelta:
    return timedelta(seconds=row.every) if row.every else UNSCHEDULED_PERIOD


def due_time(row: Row[Any]) -> datetime:
    return row.ran_at + period_of(row) if row.ran_at else t.now()


def due_watches(connection: Connection, *, from_cron: bool) -> dict[str, datetime | None]:
    """Return the watches whose time has come, each with the time of its last run."""
    rows = connection.execute(select(t.watches).where(~t.watches.c.paused).order_by(t.watches.c.name))
    return {row.name: row.ran_at for row in rows if not is_running(row) and is_due(row, from_cron=from_cron)}


def is_due(row: Row[Any], *, from_cron: bool) -> bool:
    if not from_cron:
        return due_time(row) <= t.now()
    return not row.every or due_time(row) <= t.now() + min(period_of(row) * CRON_SLACK_SHARE, MAX_CRON_SLACK)


def claim_watch(connection: Connection, name: str, ran_at: datetime | None) -> bool:
    """Take a watch for this process, unless another is running it or has run it since `ran_at`."""
    row = connection.execute(select(t.watches).where(t.watches.c.name == name).with_for_update()).first()
    if row is None or is_running(row) or row.ran_at != ran_at:
        return False
    amend(connection, t.watches, {row.id: {"worker": this_worker(), "seen_at": t.now()}})
    return True


def update_watch(connection: Connection, name: str, **values: object) -> bool:
    """Give a sign of life, and set these columns. Tell whether the watch is still this process's."""
    claimed = update(t.watches).where(t.watches.c.name == name, t.watches.c.worker == this_worker())
    return bool(connection.execute(claimed.values(seen_at=t.now(), **values)).rowcount)
