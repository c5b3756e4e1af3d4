"""Comparing each run once with its series, and storing what that found."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, select, update

from caes_spiders.offers.changes.differences import Comparison
from caes_spiders.schema.change import Change
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add
from caes_spiders.store.changes.looks import run_look
from caes_spiders.store.changes.memories import read_memory, write_memory
from caes_spiders.store.changes.series import join_series
from caes_spiders.store.identities import merge

# A run that failed says which pages failed. One that was stopped says nothing.
HAS_ENDED = t.runs.c.status.in_(("finished", "failed"))


def uncompared_runs(connection: Connection, *conditions: ColumnElement[bool]) -> Sequence[Row[Any]]:
    """Put the ended runs that meet the conditions into series, and return what those have yet to compare."""
    for run in connection.execute(
        select(t.runs).where(HAS_ENDED, t.runs.c.series_id.is_(None), *conditions).order_by(t.runs.c.id)
    ).all():
        join_series(connection, run)
    runs = select(t.runs).join(t.series, t.series.c.id == t.runs.c.series_id).order_by(t.runs.c.id)
    theirs = select(t.runs.c.series_id).where(*conditions).correlate(None)
    return connection.execute(
        runs.where(t.series.c.id.in_(theirs), t.runs.c.id > t.series.c.compared_run)
    ).all()


def is_alone(connection: Connection, run: Row[Any]) -> bool:
    """Most crawls are never repeated, so a series' first run is read only when a second comes."""
    runs = connection.scalar(select(func.count()).where(t.runs.c.series_id == run.series_id))
    compared = connection.scalar(select(t.series.c.compared_run).filter_by(id=run.series_id))
    return runs == 1 and not compared and not run.arguments.get("watch")


def comparison_of(connection: Connection, run: Row[Any]) -> Comparison:
    return Comparison(read_memory(connection, run.series_id), run_look(connection, run))


def take_turn(connection: Connection, run: Row[Any]) -> bool:
    """Tell whether this run is still the next to compare. Its series is then locked until the commit."""
    series = update(t.series).where(t.series.c.id == run.series_id, t.series.c.compared_run < run.id)
    return bool(connection.execute(series.values(compared_run=run.id)).rowcount)


def record(connection: Connection, run: Row[Any], comparison: Comparison) -> list[Change]:
    """Store a run's changes and what is known after it. Return the changes as they are read from now on."""
    write_memory(connection, run.series_id, comparison.before, comparison.memory)
    for old, new in comparison.evidence.renamed.items():
        if old != new:
            merge(connection, old, new)
    return store_changes(connection, run, comparison.changes)


def store_changes(connection: Connection, run: Row[Any], found: Iterable[Change]) -> list[Change]:
    changes = [dated(change, run) for change in found]
    place = {"series_id": run.series_id, "run_id": run.id, "found_at": run.seen_at}
    # Backwards, as they are read: an index then gives the latest run first, and its changes in order.
    add(
        connection,
        t.changes,
        [
            place | {"kind": one["change"], "site": one["site"], "key": one["key"], "change": one}
            for one in reversed(changes)
        ],
    )
    return changes


def dated(change: Change, run: Row[Any]) -> Change:
    return change | {"query": str(run.query).lower(), "run": int(run.id), "found_at": t.stamp(run.seen_at)}


def replay_runs(connection: Connection) -> None:
    """Find the changes of the runs that were stored before changes were. A watch's next turn does its own."""
    reported = select(t.watches.c.reported_run).where(
        t.watches.c.name == t.runs.c.arguments["watch"].as_string()
    )
    is_past = t.runs.c.id <= func.coalesce(reported.scalar_subquery(), t.runs.c.id)
    past = set(connection.scalars(select(t.runs.c.id).where(is_past, t.runs.c.series_id.is_(None))))
    for run in uncompared_runs(connection):
        if run.id in past and not is_alone(connection, run) and take_turn(connection, run):
            record(connection, run, comparison_of(connection, run))
