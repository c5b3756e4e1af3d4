"""Making today's offers follow a run's verdicts. As its pages were stored, each was taken at its word."""

from sqlalchemy import Connection, select, update

from caes_spiders.offers.changes.differences import Comparison
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches, rows_among, upsert
from caes_spiders.store.changed_products import note_changed
from caes_spiders.text.urls import page_key


def apply_verdicts(connection: Connection, run_id: int, comparison: Comparison) -> None:
    evidence, known = comparison.evidence, comparison.known
    doubted = [comparison.look.answers[key].url for key in evidence.doubted]
    doubted += [
        url
        for one in comparison.unconfirmed.values()
        if one.answer == "unsettled" and one.offers
        for url in one.urls
    ]
    for ids in in_batches(page_ids(connection, doubted)):
        connection.execute(
            update(t.visits)
            .filter_by(run_id=run_id)
            .where(t.visits.c.page_id.in_(ids))
            .values(offers_digest=0)
        )

    unread = [url for one in comparison.unconfirmed.values() if one.offers for url in one.urls]
    unread += [comparison.look.answers[key].url for key in evidence.bad_lists]
    for page_id in page_ids(connection, doubted + unread):
        restore_offers(connection, page_id)

    # Another series may have seen a product since, so only what this run has asked about is retired.
    gone = [
        product
        for product, one in known.items()
        if one.verdict == "gone" and (product in evidence.live or product in evidence.seen)
    ]
    for products in in_batches(gone):
        connection.execute(update(t.offers).where(t.offers.c.product.in_(products)).values(current=False))
    unknown = [
        {
            "product": product,
            "seen_at": t.stored_time(max(one["seen_at"] for one in known[product].sightings)),
        }
        for product in comparison.unconfirmed
        if product in known and known[product].verdict != "seen" and known[product].passages is None
    ]
    upsert(connection, t.unconfirmed, unknown)
    for products in in_batches([*gone, *comparison.unconfirmed]):
        note_changed(connection, t.offers.c.product.in_(products))


def page_ids(connection: Connection, urls: list[str]) -> list[int]:
    return [row.id for row in rows_among(connection, t.pages.c.key, set(map(page_key, urls)))]


def restore_offers(connection: Connection, page_id: int) -> None:
    """Give a page the offers of its last visit that was believed."""
    believed = (
        select(t.visits.c.offers_digest).filter_by(page_id=page_id).where(t.visits.c.offers_digest != 0)
    )
    digest = connection.scalar(believed.order_by(t.visits.c.run_id.desc()).limit(1)) or 0
    connection.execute(
        update(t.offers).filter_by(page_id=page_id).values(current=t.offers.c.digest == digest)
    )
    connection.execute(update(t.pages).filter_by(id=page_id).values(gone=False))
    note_changed(connection, t.offers.c.page_id == page_id)
