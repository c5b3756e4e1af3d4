"""Runs: what was asked, how it ended, and what was dropped."""

import os
import socket
from collections.abc import Mapping, Sequence
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, RowMapping, case, func, select, update

from caes_spiders.schema.coverage import Coverage
from caes_spiders.schema.errors import NotStoredError
from caes_spiders.schema.run import GONE, DroppedPage, Run, Status
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import insert_for, upsert
from caes_spiders.store.visits import retire_pages, retire_products
from caes_spiders.text.urls import page_key

# A running crawl reports every few seconds. After this long a silence it was killed.
SILENCE = timedelta(seconds=90)
ACTIVE = ("queued", "running")
# The URL answered, with a page that the run has under another.
LED_ELSEWHERE = "duplicate"


def start_run(
    connection: Connection,
    name: str | None,
    query: str,
    arguments: Mapping[str, Any],
    status: str = "running",
) -> int:
    """Return the id of a new run, or take up again the one with this name."""
    state = {
        "status": status,
        "failure": None,
        "cancelling": False,
        "seen_at": t.now(),
        "worker": this_worker(),
    }
    # Even an insert that is refused uses up a number, so it is tried last.
    named = update(t.runs).where(t.runs.c.name == name).values(state).returning(t.runs.c.id)
    if name and (run_id := connection.scalar(named)):
        return int(run_id)
    insert = insert_for(connection, t.runs).values(
        name=name, query=query, arguments=arguments, found=0, started_at=t.now(), **state
    )
    insert = insert.on_conflict_do_update(index_elements=["name"], set_=state)
    return int(connection.execute(insert.returning(t.runs.c.id)).scalar_one())


def report_progress(
    connection: Connection, run_id: int, found: int, coverage: Coverage | None = None
) -> None:
    """Give a sign of life, with the pages that the whole run has found. Another worker may know of more."""
    most = case((t.runs.c.found > found, t.runs.c.found), else_=found)
    values = {"found": most, "seen_at": t.now()} | ({"coverage": coverage} if coverage else {})
    connection.execute(update(t.runs).where(t.runs.c.id == run_id).values(values))


def ask_to_stop(connection: Connection, run_id: int) -> None:
    """Leave word for a run's workers, on whichever machine they are."""
    connection.execute(update(t.runs).where(t.runs.c.id == run_id).values(cancelling=True))


def is_asked_to_stop(connection: Connection, run_id: int) -> bool:
    return bool(connection.scalar(select(t.runs.c.cancelling).where(t.runs.c.id == run_id)))


def end_run(
    connection: Connection,
    run_id: int,
    status: str,
    failure: str | None = None,
    incomplete: Sequence[str] = (),
) -> None:
    """Record how a run ended, unless that is recorded already. `incomplete` says why it missed pages."""
    active = update(t.runs).where(t.runs.c.id == run_id, t.runs.c.status.in_(ACTIVE))
    connection.execute(
        active.values(status=status, failure=failure, incomplete=list(incomplete), seen_at=t.now())
    )
    # A list that was stored after a drop may have shown the product again.
    gone = select(t.drops.c.url).where(t.drops.c.run_id == run_id, t.drops.c.reason.in_(GONE))
    retire_products(connection, connection.scalars(gone).all(), run_id)


def store_drops(connection: Connection, run_id: int, drops: Sequence[tuple[str, str, str]]) -> None:
    """Record each (URL, reason, detail)."""
    rows = {page_key(url): {"url": url, "reason": reason, "detail": detail} for url, reason, detail in drops}
    upsert(connection, t.drops, [row | {"run_id": run_id, "key": key} for key, row in sorted(rows.items())])
    retire_pages(connection, [url for url, reason, _ in drops if reason in (*GONE, LED_ELSEWHERE)], run_id)
    retire_products(connection, [url for url, reason, _ in drops if reason in GONE], run_id)


def list_runs(connection: Connection, limit: int = 20, offset: int = 0) -> list[Run]:
    """Return runs, the latest first."""
    rows = (
        connection.execute(select(t.runs).order_by(t.runs.c.id.desc()).limit(limit).offset(offset))
        .mappings()
        .all()
    )
    return [described(connection, row) for row in rows]


def count_runs(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(t.runs)) or 0


def active_runs(connection: Connection) -> list[Run]:
    rows = connection.execute(select(t.runs).where(t.runs.c.status.in_(ACTIVE))).mappings().all()
    return [run for row in rows if (run := described(connection, row))["status"] in ACTIVE]


def run_name(connection: Connection, run_id: int) -> str | None:
    name: str | None = connection.scalar(select(t.runs.c.name).where(t.runs.c.id == run_id))
    return name


def read_run(connection: Connection, run_id: int) -> Run:
    row = connection.execute(select(t.runs).where(t.runs.c.id == run_id)).mappings().first()
    if row is None:
        raise NotStoredError(f"There is no run {run_id}. `caes runs` lists them.")
    return described(connection, row)


def read_drops(
    connection: Connection, run_id: int, limit: int | None = 500, offset: int = 0, reason: str | None = None
) -> list[DroppedPage]:
    statement = select(t.drops.c.url, t.drops.c.reason, t.drops.c.detail).where(t.drops.c.run_id == run_id)
    if reason:
        statement = statement.where(t.drops.c.reason == reason)
    return [
        DroppedPage(url=row["url"], reason=row["reason"], detail=row["detail"])
        for row in connection.execute(
            statement.order_by(t.drops.c.reason, t.drops.c.url).limit(limit).offset(offset)
        ).mappings()
    ]


def described(connection: Connection, row: RowMapping) -> Run:
    reasons = (
        select(t.drops.c.reason, func.count().label("pages"))
        .where(t.drops.c.run_id == row["id"])
        .group_by(t.drops.c.reason)
    )
    # A job may wait in scrapyd's queue for any time.
    is_alive = row["status"] == "running" or (
        row["status"] == "queued" and not row["arguments"].get("scrapyd")
    )
    status: Status = "interrupted" if is_alive and was_killed(row) else row["status"]
    return {
        "id": row["id"],
        "query": row["query"],
        "arguments": row["arguments"],
        "failure": row["failure"],
        "incomplete": row["incomplete"] or [],
        "coverage": row["coverage"],
        "found": row["found"],
        "status": status,
        "kept": connection.scalar(select(func.count()).where(t.visits.c.run_id == row["id"])) or 0,
        "dropped": {one.reason: one.pages for one in connection.execute(reasons)},
        "started_at": t.stamp(row["started_at"]),
        "ended_at": None if status in ACTIVE else t.stamp(row["seen_at"]),
    }


def was_killed(row: RowMapping) -> bool:
    # A shared run goes on without the worker that joined it last.
    return has_died("" if row["arguments"].get("shared") else row["worker"], row["seen_at"])


def this_worker() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def has_died(worker: str, seen_at: datetime) -> bool:
    """Tell whether a process is gone: at once on this machine, and on another by its silence."""
    host, _, process = worker.rpartition(" ")
    if host == socket.gethostname() and os.name == "posix":
        try:
            os.kill(int(process), 0)
        except ProcessLookupError:
            return True
        except PermissionError:
            pass
    return t.now() - seen_at > SILENCE
