"""What a run saw: its pages and their offers, each stored once for as long as it does not change."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, Select, delete, exists, func, select, true, tuple_, update

from caes_spiders.offers.identity import mentions_in
from caes_spiders.schema.pages import CrawledPage, values_of
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, rows_among, upsert
from caes_spiders.store.changed_products import note_changed
from caes_spiders.store.compression import Packer, forget_dictionaries
from caes_spiders.store.contents import Row
from caes_spiders.store.identities import identify, products_at
from caes_spiders.store.packing import (
    CRAWL_FIELDS,
    PACKED_RESULT,
    offer_rows,
    offers_digest,
    result_digest,
    result_json,
    unpack_result,
)
from caes_spiders.store.page_sources import source_dictionaries
from caes_spiders.store.pages import IS_LATEST
from caes_spiders.text.urls import page_key

# Joins a visit to the offers that it saw.
SAW_OFFER = (t.visits.c.page_id == t.offers.c.page_id) & (t.visits.c.offers_digest == t.offers.c.digest)
SAW_RESULT = (t.visits.c.page_id == t.results.c.page_id) & (t.visits.c.result_digest == t.results.c.digest)


def write_visits(
    connection: Connection, pages: Mapping[int, CrawledPage], results: Mapping[int, Row], run_id: int
) -> None:
    """Record that a run saw these pages, after those that it saw before."""
    offers = write_offers(connection, pages)
    on_offer = select(t.offers.c.product).where(t.offers.c.page_id.in_(pages), t.offers.c.current)
    connection.execute(delete(t.unconfirmed).where(t.unconfirmed.c.product.in_(on_offer)))
    # The run's row is a lock, so that workers that share it number their pages in turn.
    connection.execute(update(t.runs).where(t.runs.c.id == run_id).values(seen_at=t.now()))
    of_run = t.visits.c.run_id == run_id
    last = connection.scalar(select(func.max(t.visits.c.position)).where(of_run)) or 0
    again = {row.page_id: row.position for row in rows_among(connection, t.visits.c.page_id, pages, of_run)}
    rows = []
    for page_id, page in sorted(pages.items(), key=lambda pair: (pair[1].rank is None, pair[1].rank)):
        position = again.get(page_id) or (last := last + 1)
        visit = {"run_id": run_id, "page_id": page_id, "position": position, "rank": page.rank}
        visit |= {"fetched_at": t.stored_time(page.fetched_at), "offers_digest": offers[page_id]}
        rows.append(visit | results[page_id])
    upsert(connection, t.visits, rows)


def last_visit(page_id: int) -> Select[Any]:
    """Select the visit that fetched a page's stored HTML. There is none once its run is deleted."""
    visit = t.visits.c
    fetched = select(t.pages.c.fetched_at).where(t.pages.c.id == page_id).scalar_subquery()
    last = select(t.visits).where(visit.page_id == page_id, visit.fetched_at == fetched)
    return last.order_by(visit.run_id.desc()).limit(1)


def revise_visits(
    connection: Connection, pages: Mapping[int, CrawledPage], results: Mapping[int, Row]
) -> None:
    """Put a new analysis of the same HTML in place of the last, in all the visits that shared that."""
    is_doubted = {
        i: connection.scalar(last_visit(i).with_only_columns(t.visits.c.offers_digest)) == 0 for i in pages
    }
    of_pages = t.offers.c.page_id.in_(pages)
    on_offer = select(t.offers.c.product).where(t.offers.c.current)
    retired = connection.scalars(
        select(t.offers.c.product).where(of_pages).except_(on_offer.where(of_pages))
    ).all()
    offers = write_offers(connection, {i: page for i, page in pages.items() if not is_doubted[i]})
    for page_id in pages:
        of_page = t.visits.c.page_id == page_id
        latest = last_visit(page_id).with_only_columns(t.visits.c.result_digest).scalar_subquery()
        shared = update(t.visits).where(of_page, t.visits.c.result_digest == latest)
        connection.execute(
            shared.values(
                result_digest=results[page_id]["result_digest"], offers_digest=offers.get(page_id, 0)
            )
        )
    gone = t.offers.c.page_id.in_(select(t.pages.c.id).where(t.pages.c.id.in_(pages), t.pages.c.gone))
    dead = select(t.known.c.product).where(t.known.c.state["verdict"].as_string() == "gone")
    is_retired = t.offers.c.product.in_(retired) & t.offers.c.product.in_(dead)
    connection.execute(update(t.offers).where(of_pages, gone | is_retired).values(current=False))


def write_results(packer: Packer, pages: Mapping[int, CrawledPage]) -> dict[int, Row]:
    """Store the results that are new. Return how each page's visit refers to its result."""
    values = {page_id: values_of(page, CrawledPage) for page_id, page in pages.items()}
    digests = {page_id: result_digest(one) for page_id, one in values.items()}
    connection, result = packer.connection, t.results.c
    same = select(result.page_id, result.digest, *PACKED_RESULT).where(
        result.page_id.in_(pages), result.digest.in_(digests.values())
    )
    stored = {
        row.page_id: unpack_result(row)
        for row in connection.execute(same)
        if row.digest == digests[row.page_id]
    }
    new = [i for i in pages if i not in stored]
    dictionaries, rows = source_dictionaries(connection, new), []
    for i in sorted(new, key=lambda i: dictionaries.get(i) or 0):
        packed = packer.pack(result_json(values[i]), dictionaries.get(i))
        rows.append(
            {"page_id": i, "digest": digests[i], "packed": packed, "dictionary_id": dictionaries.get(i)}
        )
    add(connection, t.results, rows)
    return {
        i: {"result_digest": digests[i], "differences": differences(stored.get(i, values[i]), values[i])}
        for i in pages
    }


def differences(stored: Mapping[str, Any], seen: Mapping[str, Any]) -> Row | None:
    return {name: seen[name] for name in CRAWL_FIELDS if seen[name] != stored.get(name)} or None


def write_offers(connection: Connection, pages: Mapping[int, CrawledPage]) -> dict[int, int]:
    """Store each page's offers where they are new, and make them its current ones. Return their digests."""
    mentions = {page_id: mentions_in(page) for page_id, page in pages.items()}
    digests = {page_id: offers_digest(found) for page_id, found in mentions.items()}
    mentioned = [(page_id, mention) for page_id, found in mentions.items() for mention in found]
    products = identify(connection, [mention for _, mention in mentioned])
    of_pages = t.offers.c.page_id.in_(pages)
    version, shown_now = tuple_(t.offers.c.page_id, t.offers.c.digest), list(digests.items())
    # Two expressions, as some releases of SQLAlchemy cannot expand one list of pairs twice.
    has_changed = t.offers.c.current != version.in_(shown_now)
    connection.execute(update(t.offers).where(of_pages, has_changed).values(current=version.in_(shown_now)))
    stored = set(connection.scalars(select(t.offers.c.page_id).where(of_pages, t.offers.c.current)))
    rows = []
    for (page_id, mention), product in zip(mentioned, products, strict=True):
        if page_id not in stored:
            shown, place = (
                pages[page_id].product,
                {"page_id": page_id, "digest": digests[page_id], "current": True},
            )
            rows += [row | place for row in offer_rows(mention, product, shown["price"] if shown else None)]
    add(connection, t.offers, rows)
    note_changed(connection, of_pages)
    return digests


def retire_pages(connection: Connection, urls: Sequence[str], run_id: int) -> None:
    """Note that these URLs have no page of their own any more, unless the run has seen one there."""
    unseen = ~exists().where(t.visits.c.run_id == run_id, t.visits.c.page_id == t.pages.c.id)
    keys = {page_key(url) for url in urls}
    if ids := [row.id for row in rows_among(connection, t.pages.c.key, keys, unseen)]:
        connection.execute(update(t.pages).where(t.pages.c.id.in_(ids)).values(gone=True))
        connection.execute(update(t.offers).where(t.offers.c.page_id.in_(ids)).values(current=False))
        note_changed(connection, t.offers.c.page_id.in_(ids))


def retire_products(connection: Connection, urls: Sequence[str], run_id: int) -> None:
    """Note that the products at these URLs are gone, unless the run saw another page of theirs."""
    if products := products_at(connection, urls):
        among = t.offers.c.product.in_(products)
        seen = select(t.offers.c.product).join(t.visits, SAW_OFFER).where(among, t.visits.c.run_id == run_id)
        gone = products - set(connection.scalars(seen.where(~t.offers.c.listed)))
        connection.execute(update(t.offers).where(t.offers.c.product.in_(gone)).values(current=False))
        note_changed(connection, t.offers.c.product.in_(gone))


def forget_versions(connection: Connection, page_ids: Collection[int] | None = None) -> None:
    """Delete the earlier results and offers that no run refers to, of these pages or of all."""
    for table, unused in (
        (t.results, ~exists().where(SAW_RESULT) & ~exists().where(IS_LATEST)),
        (t.offers, ~exists().where(SAW_OFFER) & ~t.offers.c.current),
    ):
        connection.execute(
            delete(table).where(unused, true() if page_ids is None else table.c.page_id.in_(page_ids))
        )
    forget_dictionaries(connection, page_ids)


def forget_unvisited(connection: Connection) -> None:
    """Delete what is left of pages and products once their runs are deleted."""
    forget_versions(connection)
    for table in (t.aliases, t.descriptions, t.unconfirmed):
        unused = (~exists().where(user.c.product == table.c.product) for user in (t.offers, t.known))
        connection.execute(delete(table).where(*unused))
