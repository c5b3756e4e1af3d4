"""How a page has changed, field by field."""

from collections.abc import Iterator

from sqlalchemy import Connection, select
from typing_extensions import TypedDict

from caes_spiders.offers.changes.passages import steady
from caes_spiders.schema.pages import CrawledPage, StoredPage
from caes_spiders.schema.result import Result
from caes_spiders.store import tables as t
from caes_spiders.store.contents import Row


class FieldChange(TypedDict):
    field: str
    old: str | None
    new: str | None
    changed_at: str


def history_rows(old: StoredPage, new: CrawledPage) -> Iterator[Row]:
    before, after = watched_values(old), watched_values(new)
    # A date or a counter that ticks on each visit would fill the history with copies of the text.
    if old.text != new.text and [*map(steady, (old.text or "").splitlines())] == [
        *map(steady, (new.text or "").splitlines())
    ]:
        before["text"] = after["text"]
    for field in before | after:
        if before.get(field) != after.get(field):
            values = {"field": field, "old": before.get(field), "new": after.get(field)}
            yield values | {"page_id": old.id, "changed_at": t.stored_time(new.fetched_at)}


def watched_values(page: Result) -> dict[str, str | None]:
    """Return the values whose changes the history keeps: of the product, all that are text."""
    product = page.product.items() if page.product else ()
    return {
        "title": page.title,
        "page_type": page.page_type,
        "topic": page.topic,
        "text": page.text,
        **{f"product.{name}": value for name, value in product if isinstance(value, str)},
        **{f"attributes.{one['name']}": one["value"] for one in reversed(page.attributes)},
    }


def read_history(connection: Connection, page_id: int) -> list[FieldChange]:
    rows = connection.execute(
        select(t.history).where(t.history.c.page_id == page_id).order_by(t.history.c.id)
    )
    return [
        FieldChange(field=row.field, old=row.old, new=row.new, changed_at=t.stamp(row.changed_at))
        for row in rows
    ]
