"""Which runs repeat one another, and so are compared."""

import unicodedata
from collections.abc import Hashable
from typing import Any, NamedTuple

from sqlalchemy import Connection, exists, func, select

from caes_spiders.store import tables as t

# The arguments that decide which pages a run comes to.
SCOPE = (
    "urls",
    "checksum",
    "engine",
    "lang",
    "max_results",
    "follow",
    "max_pages",
    "include",
    "exclude",
    "only",
)
# A run of other addresses continues an earlier one if it has this share of that one's addresses or pages.
SHARED_PAGES = 0.5


class FinishedRun(NamedTuple):
    id: int
    title: str
    arguments: dict[str, Any]
    is_incomplete: bool
    has_pages: bool
    kept_variants: bool
    """Version 0.1.0, which did not note whether a run was complete, did not keep its variants either."""

    @property
    def scope(self) -> str:
        return repr([self.arguments.get(name) for name in SCOPE])

    @property
    def is_of_addresses(self) -> bool:
        return bool(self.arguments.get("urls") and not self.arguments.get("q") and not self.watch)

    @property
    def watch(self) -> str | None:
        return self.arguments.get("watch")

    @property
    def subject(self) -> Hashable:
        """What was asked. The same words, asked of another site or country, are another subject."""
        if self.watch:
            return self.watch
        if self.is_of_addresses:
            return *self.arguments["urls"], self.arguments.get("checksum")
        return folded(self.title), self.arguments.get("site"), self.arguments.get("country")

    def is_named(self, name: str) -> bool:
        return folded(name) in (folded(self.title), folded(self.watch or self.title))


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def all_series(connection: Connection) -> list[list[FinishedRun]]:
    """Return the finished runs, grouped into those of one query, one watch or one list of addresses."""
    has_pages = exists().where(t.visits.c.run_id == t.runs.c.id).label("has_pages")
    finished = select(t.runs, has_pages).where(t.runs.c.status == "finished").order_by(t.runs.c.id)
    series: list[list[FinishedRun]] = []
    by_subject: dict[Hashable, list[FinishedRun]] = {}
    for row in connection.execute(finished).all():
        run = FinishedRun(
            row.id, row.query, row.arguments, bool(row.incomplete), row.has_pages, row.incomplete is not None
        )
        runs = by_subject.get(run.subject) or (run.is_of_addresses and continued(connection, run, series))
        if not runs:
            series.append(runs := [])
        runs.append(run)
        by_subject[run.subject] = runs
    return series


def continued(
    connection: Connection, run: FinishedRun, series: list[list[FinishedRun]]
) -> list[FinishedRun] | None:
    """Return the series whose list of addresses this run's is an edit of."""
    lasts = {runs[-1].id: runs for runs in series if runs[-1].is_of_addresses}
    urls = set(run.arguments["urls"])
    shared = {last: len(urls.intersection(runs[-1].arguments["urls"])) for last, runs in lasts.items()}
    for last in sorted(lasts, key=lambda last: (shared[last], last), reverse=True):
        if shared[last] >= SHARED_PAGES * len(lasts[last][-1].arguments["urls"]):
            return lasts[last]
    # Only a list's first addresses are among its run's arguments.
    own_pages = select(t.visits.c.page_id).where(t.visits.c.run_id == run.id).scalar_subquery()
    overlaps = select(t.visits.c.run_id, func.count().label("pages")).where(t.visits.c.page_id.in_(own_pages))
    overlaps = overlaps.group_by(t.visits.c.run_id).order_by(func.count().desc(), t.visits.c.run_id.desc())
    for earlier in connection.execute(overlaps).all():
        if earlier.run_id in lasts:
            size = connection.scalar(select(func.count()).where(t.visits.c.run_id == earlier.run_id)) or 0
            if earlier.pages >= SHARED_PAGES * size:
                return lasts[earlier.run_id]
    return None
