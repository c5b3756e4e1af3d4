"""What each series knows, as it is stored."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, delete, select, update

from caes_spiders.offers.changes.memory import Known, Memory, Sighting
from caes_spiders.offers.changes.movements import completed
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among, upsert
from caes_spiders.store.changes.looks import answers_of


def read_memory(connection: Connection, series_id: int) -> Memory:
    rows = connection.execute(select(t.known).filter_by(series_id=series_id).order_by(t.known.c.product))
    known = {row.product: Known(**row.state) for row in rows}
    return Memory(known, connection.scalar(select(t.series.c.unread).filter_by(id=series_id)))


def write_memory(connection: Connection, series_id: int, before: Memory, after: Memory) -> None:
    if dropped := [{"dropped": product} for product in before.known.keys() - after.known.keys()]:
        connection.execute(
            delete(t.known).filter_by(series_id=series_id, product=bindparam("dropped")), dropped
        )
    rows = [
        {"product": product, "series_id": series_id, "site": known.site, "state": vars(known)}
        for product, known in after.known.items()
        if known != before.known.get(product)
    ]
    upsert(connection, t.known, rows)
    connection.execute(update(t.series).filter_by(id=series_id).values(unread=after.unread))


def revise_memories(connection: Connection, pages: Sequence[CrawledPage]) -> None:
    """Put a new analysis of these pages in place of the last, so that no run takes it for a change."""
    for page in answers_of(connection, pages, with_text=True).values():
        revised = page.offers | (
            {f"text {page.text.offers[0]['key']}": page.text.offers} if page.text else {}
        )
        for row in list(rows_among(connection, t.known.c.product, revised)):
            known, now = Known(**row.state), revised[row.product]
            is_record = page.is_list and known.passages is None
            last = known.record if is_record else next(iter(known.offers), None)
            if last and (last["page_url"], last["seen_at"]) == (page.url, now[0]["seen_at"]):
                if known.passages is not None and page.text:
                    known.passages = page.text.passages
                elif is_record:
                    known.record = with_lowest(now, [last])[0]
                else:
                    known.offers = with_lowest(now, known.offers)
                upsert(connection, t.known, [row._asdict() | {"state": vars(known)}])


def with_lowest(new: list[Sighting], old: list[Sighting]) -> list[Sighting]:
    """Keep what was known of the offers whose price is read as before."""
    earlier = {(one["key"], one["price"]): one for one in old}
    return [completed(one, earlier.get((one["key"], one["price"]), one)) for one in new]
