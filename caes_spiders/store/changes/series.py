"""Which runs repeat one another, and so are compared."""

import unicodedata
from typing import Any

from sqlalchemy import Connection, Row, func, select, update

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import insert_for
from caes_spiders.store.packing import digest_of

# The arguments that decide which pages a run comes to.
SCOPE = (
    "q", "site", "urls", "checksum", "engine", "lang", "max_results", "follow",
    "max_pages", "include", "exclude", "only",
)  # fmt: skip
# A run of other URLs continues an earlier one if it has this share of that one's URLs or pages.
SHARED_PAGES = 0.5


def scope_of(run: Row[Any]) -> str:
    return str(digest_of([run.arguments.get(name) for name in SCOPE]))


def is_of_urls(run: Row[Any]) -> bool:
    return bool(run.arguments.get("urls") and not run.arguments.get("q") and not run.arguments.get("watch"))


def watch_subject(name: str) -> str:
    return f"watch {name}"


def subject_of(run: Row[Any]) -> str:
    """Return what was asked. The same words, asked of another site or country, are another subject."""
    given = run.arguments
    if given.get("watch"):
        return watch_subject(given["watch"])
    if is_of_urls(run):
        return f"urls {digest_of([given['urls'], given.get('checksum')])}"
    return f"words {digest_of([folded(run.query), given.get('site'), given.get('country')])}"


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def series_named(connection: Connection, name: str) -> set[int]:
    """Return the series of a watch, of some words, or of a title that `caes runs` shows."""
    watch = t.runs.c.arguments["watch"].as_string()
    rows = connection.execute(select(t.runs.c.series_id, t.runs.c.query, watch).distinct())
    found = {series for series, *names in rows if series and folded(name) in map(folded, filter(None, names))}
    found |= set(connection.scalars(select(t.series.c.id).filter_by(subject=watch_subject(name))))
    if not found:
        raise CaesError(f"No finished run has the query {name!r}. `caes runs` lists them.")
    return found


def join_series(connection: Connection, run: Row[Any]) -> int:
    """Put a run that has ended into its series, and return that."""
    subject = subject_of(run)
    of_subject = select(t.series.c.id).filter_by(subject=subject)
    series = connection.scalar(of_subject)
    if not series and is_of_urls(run) and (series := continued(connection, run)):
        connection.execute(update(t.series).filter_by(id=series).values(subject=subject))
    if not series:
        connection.execute(
            insert_for(connection, t.series).values(subject=subject, compared_run=0).on_conflict_do_nothing()
        )
        series = connection.execute(of_subject).scalar_one()
    connection.execute(update(t.runs).filter_by(id=run.id).values(series_id=series))
    return int(series)


def continued(connection: Connection, run: Row[Any]) -> int | None:
    """Return the series whose list of URLs this run's is an edit of."""
    of_urls = select(t.series.c.id).where(t.series.c.subject.startswith("urls "))
    last_ids = (
        select(func.max(t.runs.c.id)).where(t.runs.c.series_id.in_(of_urls)).group_by(t.runs.c.series_id)
    )
    lasts = {last.id: last for last in connection.execute(select(t.runs).where(t.runs.c.id.in_(last_ids)))}
    shared = {one: len({*run.arguments["urls"]} & {*last.arguments["urls"]}) for one, last in lasts.items()}
    for one in sorted(lasts, key=lambda one: (shared[one], one), reverse=True):
        if shared[one] >= SHARED_PAGES * len(lasts[one].arguments["urls"]):
            return int(lasts[one].series_id)
    # Only a list's first URLs are among its run's arguments.
    own_pages = select(t.visits.c.page_id).filter_by(run_id=run.id)
    overlaps = select(t.visits.c.run_id, func.count()).where(
        t.visits.c.page_id.in_(own_pages), t.visits.c.run_id.in_(last_ids)
    )
    overlaps = overlaps.group_by(t.visits.c.run_id).order_by(func.count().desc(), t.visits.c.run_id.desc())
    for earlier, pages in connection.execute(overlaps).all():
        if pages >= SHARED_PAGES * (
            connection.scalar(select(func.count()).where(t.visits.c.run_id == earlier)) or 0
        ):
            return int(lasts[earlier].series_id)
    return None
