"""How the taught fields are doing on the stored pages, and which are no longer found."""

from collections import defaultdict

from sqlalchemy import Connection, func, select
from typing_extensions import TypedDict

from caes_spiders.store import tables as t
from caes_spiders.store.lessons.ratings import ASKED_FIELDS
from caes_spiders.store.pages import earlier_visits, is_at

# Of the pages that lack a field, this many are looked up in this many earlier visits.
CHECKED_PAGES, CHECKED_VISITS = 100, 10
# One new page may simply not have the field. Where this many lack it and none has it, the site has changed.
LEAST_NEW_PAGES = 3


class FieldExample(TypedDict):
    url: str | None
    value: str


class FieldStatus(TypedDict):
    name: str
    site: str | None
    examples: list[FieldExample]
    found: int
    pages: int
    """The site's stored pages of the types on which the field is found."""
    lost: list[str]
    """The URLs of pages on which it used to be found, and no longer is."""


def field_statuses(connection: Connection, run_id: int | None = None) -> list[FieldStatus]:
    """Return each field of each site. With a run, only that run's pages count."""
    fields: dict[tuple[str, str | None], list[FieldExample]] = defaultdict(list)
    columns = t.field_examples.c
    for row in connection.execute(
        select(columns.name, columns.site, columns.url, columns.value).order_by(columns.id)
    ):
        fields[row.name, row.site].append(FieldExample(url=row.url, value=row.value))
    return [status_of(connection, name, site, examples, run_id) for (name, site), examples in fields.items()]


def status_of(
    connection: Connection, name: str, site: str | None, examples: list[FieldExample], run_id: int | None
) -> FieldStatus:
    page, visit = t.pages.c, t.visits.c
    data = select(t.data.c.page_id).filter_by(extractor=ASKED_FIELDS, label=name)
    has_it = data.where(t.data.c.page_id == page.id).exists()
    last_run = select(func.max(visit.run_id)).where(visit.page_id == page.id).scalar_subquery()
    is_example = is_at(*(example["url"] for example in examples)).label("is_example")
    pages = select(
        page.id, page.url, page.page_type, has_it.label("has_it"), is_example, last_run.label("run")
    )
    rows = connection.execute(
        pages.where(page.gone.is_not(True), *([page.site == site] if site else []))
    ).all()
    kinds = {row.page_type for row in rows if row.has_it or row.is_example}
    rows = sorted((row for row in rows if run_id in (None, row.run)), key=lambda row: -(row.run or 0))
    alike = [row for row in rows if row.page_type in kinds]
    newest = [row for row in alike if row.run == alike[0].run]
    lost = newest if len(newest) >= LEAST_NEW_PAGES and not any(row.has_it for row in newest) else []
    lost += [
        row
        for row in [row for row in rows if not row.has_it][:CHECKED_PAGES]
        if had_it(connection, row.id, name)
    ]
    return FieldStatus(
        name=name,
        site=site,
        examples=examples,
        found=sum(row.has_it for row in alike),
        pages=len(alike),
        lost=list(dict.fromkeys(row.url for row in lost)),
    )


def had_it(connection: Connection, page_id: int, name: str) -> bool:
    return any(visit.extras.get(name) for visit in earlier_visits(connection, page_id, CHECKED_VISITS))


def loss_notices(statuses: list[FieldStatus]) -> list[str]:
    """Return a sentence for each field that is no longer found."""
    return [
        f"The field {status['name']!r} is no longer found on {len(lost)} page{'s' * (len(lost) > 1)}, "
        f"such as {lost[0]}. If the page still shows it, teach it there again."
        for status in statuses
        if (lost := status["lost"])
    ]
