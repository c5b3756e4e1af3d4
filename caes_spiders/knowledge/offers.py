"""Stored offers: writing what a run saw, and reading each offer once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, select, update

from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.contents import Row
from caes_spiders.knowledge.database import add
from caes_spiders.knowledge.index import index_words
from caes_spiders.offers.page import page_offers
from caes_spiders.page.urls import page_key
from caes_spiders.schema.offer import Offer, PricePoint, StoredOffer
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.stored import from_stored

# The latest offers that one answer is made from.
MAX_OFFERS = 5000
INDEXED_LENGTH = 300
NEWS = ("price", "regular_price", "currency", "availability", "seen_at", "page_url")


def write_offers(
    connection: Connection, pages: Mapping[int, CrawledPage], known: list[int], run_id: int | None
) -> None:
    """Keep each run's sighting of an offer, as prices' history, and mark the latest as current."""
    runs: dict[int, int | None] = dict.fromkeys(pages, run_id)
    if known:
        of_pages = t.offers.c.page_id.in_(known)
        if run_id is None:
            visits = select(t.visits).where(t.visits.c.page_id.in_(known)).order_by(t.visits.c.run_id)
            runs |= {visit.page_id: visit.run_id for visit in connection.execute(visits)}
        replaced = t.offers.c.current if run_id is None else t.offers.c.run_id == run_id
        connection.execute(delete(t.offers).where(of_pages, replaced))
        connection.execute(update(t.offers).where(of_pages, t.offers.c.current).values(current=False))
    seen = {
        i: {"page_id": i, "run_id": runs[i], "current": True, "seen_at": t.stored_time(page.fetched_at)}
        for i, page in pages.items()
    }
    add(
        connection,
        t.offers,
        [offer_row(one) | seen[i] for i, page in pages.items() for one in page_offers(page)],
    )


def offer_row(offer: Offer) -> Row:
    names = (offer["brand"], offer["name"], offer["gtin"], offer["mpn"])
    words = index_words(" ".join(name[:INDEXED_LENGTH] for name in names if name))
    columns = {name: value for name, value in offer.items() if name in t.offers.c}
    return columns | {"key": page_key(offer["url"]), "words": f" {' '.join(words)} "}


def read_offers(connection: Connection, conditions: Sequence[ColumnElement[bool]]) -> list[StoredOffer]:
    """Return each offer once: from its own page where that is stored, with the price that was seen last."""
    statement = (
        select(t.offers, t.pages.c.site, t.pages.c.url.label("page_url"), t.properties.c.result)
        .select_from(t.offers.join(t.pages).join(t.properties))
        .where(*conditions)
        .order_by(t.offers.c.seen_at.desc(), t.offers.c.id)
        .limit(MAX_OFFERS)
    )
    sightings: dict[str, list[dict[str, Any]]] = defaultdict(list)
    for row in connection.execute(statement).mappings():
        product = {} if row["listed"] else row["result"].get("product") or {}
        sightings[row["key"]].append({**product, **row, "variants": [], "seen_at": t.stamp(row["seen_at"])})
    offers = []
    for latest, *earlier in sightings.values():
        own = next((offer for offer in (latest, *earlier) if not offer["listed"]), latest)
        is_newer = latest["run_id"] != own["run_id"] and latest["price"] != own["price"]
        offers.append(from_stored(StoredOffer, own | {name: latest[name] for name in NEWS if is_newer}))
    return offers


def price_history(connection: Connection, offer: StoredOffer) -> list[PricePoint]:
    """Return the offer's price in each run, the oldest first."""
    priced = select(t.offers).where(
        t.offers.c.key == offer["key"],
        t.offers.c.price.is_not(None),
        t.offers.c.currency == offer["currency"],
    )
    by_run = {
        row.run_id: row
        for row in connection.execute(priced.order_by(t.offers.c.listed.desc(), t.offers.c.id))
    }
    return [
        PricePoint(price=row.price, seen_at=t.stamp(row.seen_at))
        for row in sorted(by_run.values(), key=lambda row: (row.seen_at, row.id))
    ]
