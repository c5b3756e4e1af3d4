"""The tasks of shared runs, and who is at work on each. This is their one record: a broker may lose its own.

A task is some sites of a run. A worker claims it for a lease, which it renews while it lives.
"""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, text, update

from caes_spiders.schema.coverage import joined
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, insert_for, rows_among, upsert
from caes_spiders.store.runs import ACTIVE, report_progress
from caes_spiders.text.urls import site_of

PLANNING = 0
"""The number of a run's first task, which finds its seeds and makes the others."""
POSTGRES_LOCK = 0x63616574
# A task takes pages from the run's `max_pages` in portions, which get smaller as the limit comes near.
LARGEST_PORTION, PORTIONS = 50, 200

IS_WANTED = t.tasks.c.run_id.in_(select(t.runs.c.id).where(t.runs.c.status.in_(ACTIVE), ~t.runs.c.cancelling))


def take_turns(connection: Connection) -> None:
    """Wait until no other transaction hands out tasks or pages. SQLite has only one writer anyway."""
    if connection.dialect.name == "postgresql":
        connection.execute(text("SELECT pg_advisory_xact_lock(:lock)"), {"lock": POSTGRES_LOCK})


def is_held() -> ColumnElement[bool]:
    return t.tasks.c.worker.is_not(None) & (t.tasks.c.held_until > t.now())


def add_planning(connection: Connection, run_id: int) -> None:
    row = new_row(run_id, PLANNING, [], [], None)
    connection.execute(insert_for(connection, t.tasks).values(row).on_conflict_do_nothing())


def add_tasks(
    connection: Connection,
    run_id: int,
    batches: Sequence[Mapping[str, list[str]]],
    recipe: Mapping[str, Any] | None,
) -> None:
    """Add a task for each batch of seeds by site. Without a `recipe`, only the run's commands take them."""
    rows = [
        new_row(run_id, number, list(batch), [seed for seeds in batch.values() for seed in seeds], recipe)
        for number, batch in enumerate(batches, PLANNING + 1)
    ]
    add(connection, t.tasks, rows)


def new_row(run_id: int, number: int, sites: list[str], seeds: list[str], recipe: object) -> dict[str, Any]:
    counts = {"attempts": 0, "granted": len(seeds), "found": len(seeds)}
    return {"run_id": run_id, "number": number, "sites": sites, "seeds": seeds, "recipe": recipe, **counts}


def free_tasks(connection: Connection, *conditions: ColumnElement[bool]) -> Iterator[int]:
    """Yield the tasks that wait, unless a task of any run is at one of their sites."""
    busy = {site for sites in connection.scalars(select(t.tasks.c.sites).where(is_held())) for site in sites}
    waiting = select(t.tasks.c.id, t.tasks.c.sites).where(t.tasks.c.report.is_(None), ~is_held(), IS_WANTED)
    for task in connection.execute(waiting.where(*conditions).order_by(t.tasks.c.id)).all():
        if busy.isdisjoint(task.sites):
            yield task.id


def for_any_worker() -> ColumnElement[bool]:
    return t.tasks.c.recipe.is_not(None)


def claim(connection: Connection, lease: float, *conditions: ColumnElement[bool]) -> Row[Any] | None:
    take_turns(connection)
    if not (task_id := next(free_tasks(connection, *conditions), None)):
        return None
    held = {
        "worker": uuid.uuid4().hex,
        "held_until": t.now() + timedelta(seconds=lease),
        "attempts": t.tasks.c.attempts + 1,
    }
    return connection.execute(
        update(t.tasks).where(t.tasks.c.id == task_id).values(held).returning(t.tasks)
    ).one()


def change(connection: Connection, task: Row[Any], *conditions: ColumnElement[bool], **values: Any) -> bool:
    """Change a claimed task, and tell whether it was still its worker's."""
    is_own = (t.tasks.c.id == task.id) & (t.tasks.c.worker == task.worker)
    return bool(connection.execute(update(t.tasks).where(is_own, *conditions).values(values)).rowcount)


def renew(connection: Connection, task: Row[Any], lease: float, **progress: Any) -> bool:
    """Hold a task for another lease, and note its `found` and `coverage`. Tell whether it is to go on."""
    until = t.now() + timedelta(seconds=lease)
    if is_renewed := change(connection, task, is_held(), IS_WANTED, held_until=until, **progress):
        add_up(connection, task.run_id)
    return is_renewed


def release(connection: Connection, task: Row[Any], *, has_failed: bool) -> None:
    change(connection, task, worker=None, attempts=task.attempts - (not has_failed))


def finish(connection: Connection, task: Row[Any], report: Mapping[str, Any], **progress: Any) -> bool:
    take_turns(connection)
    if is_own := change(connection, task, worker=None, seeds=[], report=report, **progress):
        add_up(connection, task.run_id)
    return is_own


def add_up(connection: Connection, run_id: int) -> None:
    """Make a run's progress the sum of its tasks'."""
    parts = connection.scalars(select(t.tasks.c.coverage).where(t.tasks.c.run_id == run_id))
    report_progress(connection, run_id, total(connection, run_id, "found"), joined(list(filter(None, parts))))


def total(connection: Connection, run_id: int, column: str) -> int:
    return int(connection.scalar(select(func.sum(t.tasks.c[column])).where(t.tasks.c.run_id == run_id)) or 0)


def grant(connection: Connection, task: Row[Any], max_pages: int) -> int:
    """Take a portion of the pages that the run may still fetch, and return its size."""
    take_turns(connection)
    left = max(0, max_pages - total(connection, task.run_id, "granted"))
    portion = min(left, LARGEST_PORTION, 1 + left // PORTIONS)
    return portion if change(connection, task, granted=t.tasks.c.granted + portion) else 0


def take_up(connection: Connection, task: Row[Any]) -> dict[str, int]:
    """Return the ids, by key, of the pages that earlier attempts stored. What they dropped is tried again."""
    visited = t.pages.c.id.in_(select(t.visits.c.page_id).where(t.visits.c.run_id == task.run_id))
    stored = {page.key: page.id for page in rows_among(connection, t.pages.c.site, task.sites, visited)}
    of_run, sites = t.drops.c.run_id == task.run_id, set(task.sites)
    for drop in connection.execute(select(t.drops).where(of_run, t.drops.c.reason != "max_pages")).all():
        if site_of(drop.url) in sites:
            connection.execute(delete(t.drops).where(of_run, t.drops.c.key == drop.key))
    change(connection, task, granted=max(len(task.seeds), len(stored)))
    return stored


def reports(connection: Connection, run_id: int) -> list[dict[str, Any]]:
    """Return what each task of a run had to say at its end."""
    ended = select(t.tasks.c.report).where(t.tasks.c.run_id == run_id, t.tasks.c.report.is_not(None))
    return list(connection.scalars(ended.order_by(t.tasks.c.number)))


def has_ended(connection: Connection, run_id: int) -> bool:
    return connection.scalar(select(t.runs.c.status).where(t.runs.c.id == run_id)) not in ACTIVE


def count_tasks(connection: Connection, *conditions: ColumnElement[bool]) -> int:
    return connection.scalar(select(func.count()).select_from(t.tasks).where(*conditions)) or 0


def note_worker(connection: Connection, name: str, seconds: float) -> None:
    """Count a `caes worker` as alive for a while."""
    upsert(connection, t.workers, [{"name": name, "alive_until": t.now() + timedelta(seconds=seconds)}])
    connection.execute(delete(t.workers).where(t.workers.c.alive_until <= t.now()))


def count_workers(connection: Connection) -> int:
    return connection.scalar(select(func.count()).where(t.workers.c.alive_until > t.now())) or 0
