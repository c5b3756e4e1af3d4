"""Reading stored offers, each once: today's, and their history."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, func, or_, select

from caes_spiders.offers.identity import Identity
from caes_spiders.schema.offer import PricePoint, StoredOffer
from caes_spiders.schema.result import OFFER_FIELDS, SURE, is_doubtful
from caes_spiders.schema.stored import from_stored
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import in_batches
from caes_spiders.store.visits import SAW_OFFER


def identity_of(row: Row[Any]) -> Identity:
    return Identity(row.product, row.variant, row.condition, row.seller)


def offer_in(row: Row[Any], fetched_at: datetime | None = None) -> StoredOffer:
    """Return the offer in a row that has `fetched_at`, unless that is given."""
    keys = {"key": identity_of(row).key, "product_key": row.product, "page_id": row.page_id}
    last_seen = getattr(row, "unconfirmed_since", None)
    verdict = {
        "seen_at": t.stamp(last_seen or fetched_at or row.fetched_at),
        "verdict": "unknown" if last_seen else "seen",
    }
    return from_stored(StoredOffer, row.offer | keys | verdict)


def sightings(*conditions: ColumnElement[bool]) -> Select[Any]:
    """Select each offer that a visit saw, with its run and its time."""
    seen = select(t.offers, t.visits.c.run_id, t.visits.c.fetched_at).join(t.visits, SAW_OFFER)
    return seen.where(*conditions)


def read_offers(
    connection: Connection, conditions: Sequence[ColumnElement[bool]] = (), limit: int | None = None
) -> list[StoredOffer]:
    """Return the current offers that meet the conditions, from the `limit` sightings that are the latest."""
    last_run = select(func.max(t.visits.c.run_id)).where(t.visits.c.page_id == t.pages.c.id).scalar_subquery()
    current = select(
        t.offers,
        t.pages.c.fetched_at,
        last_run.label("run_id"),
        t.unconfirmed.c.seen_at.label("unconfirmed_since"),
    ).select_from(
        t.offers.join(t.pages).outerjoin(t.unconfirmed, t.unconfirmed.c.product == t.offers.c.product)
    )
    current = current.where(t.offers.c.current).order_by(t.pages.c.fetched_at.desc(), t.offers.c.id)
    by_product = defaultdict(list)
    for row in connection.execute(current.where(*conditions).limit(limit)):
        by_product[row.product].append(row)
    # A record says less than its product's own page, which may not have met the conditions itself.
    listed = [product for product, rows in by_product.items() if all(row.listed for row in rows)]
    for products in in_batches(listed):
        for row in connection.execute(current.where(t.offers.c.product.in_(products), ~t.offers.c.listed)):
            insort(by_product[row.product], row, key=lambda one: datetime.max - one.fetched_at)
    return [offer for rows in by_product.values() for offer in latest_offers(rows)]


def doubtful_offers(connection: Connection, among: int) -> list[StoredOffer]:
    """Return the offers that are unconfirmed or unsure, among this many of the latest of each kind."""
    pages = select(t.pages.c.id).order_by(t.pages.c.fetched_at.desc()).limit(among).subquery()
    is_unsure = or_(*(t.offers.c.offer["confidence", field].as_float() < SURE for field in OFFER_FIELDS))
    lost = select(t.unconfirmed.c.product).order_by(t.unconfirmed.c.seen_at.desc()).limit(among)
    own_page = select(t.pages.c.id).where(
        t.pages.c.id.in_(select(pages)), t.pages.c.page_type.is_distinct_from("product_list")
    )
    chosen = (t.offers.c.page_id.in_(own_page) & t.offers.c.selected & is_unsure) | t.offers.c.product.in_(
        lost.correlate(None)
    )
    offers = read_offers(connection, [chosen])
    return [offer for offer in offers if offer["verdict"] == "unknown" or is_doubtful(offer)]


def latest_offers(rows: Sequence[Row[Any]]) -> Iterator[StoredOffer]:
    """Yield one product's offers: from its own page where that is stored, at the price seen last."""
    own = [row for row in rows if not row.listed]
    # Another URL of the page, seen in an earlier run, may still show variants that have since gone.
    last_runs = {(row.condition, row.seller): row.run_id for row in reversed(own)}
    latest: dict[Identity, Row[Any]] = {}
    for row in own:
        if row.run_id == last_runs[row.condition, row.seller]:
            latest.setdefault(identity_of(row), row)
    for row in latest.values() or rows[:1]:
        offer, last = offer_in(row), rows[0]
        if len(latest) == 1 and last.listed and last.run_id != row.run_id and last.price != row.price:
            offer = as_listed(offer, offer_in(last))
        yield offer


def as_listed(offer: StoredOffer, record: StoredOffer) -> StoredOffer:
    """Return a product page's offer with what a list has said of it since."""
    return offer | {
        "price": record["price"],
        "regular_price": record["regular_price"],
        "currency": record["currency"],
        "availability": record["availability"],
        "seen_at": record["seen_at"],
        "page_url": record["page_url"],
    }


class Pictured(NamedTuple):
    name: str
    page_url: str


def pictured_offer(connection: Connection, page_id: int, url: str) -> Pictured | None:
    """Return an offer that a page has shown with this picture."""
    shown = (t.offers.c.page_id == page_id, t.offers.c.offer["image"].as_string() == url)
    row = connection.execute(select(t.offers.c.name, t.pages.c.url).join(t.pages).where(*shown)).first()
    return Pictured(*row) if row else None


def offer_histories(
    connection: Connection, offers: Sequence[StoredOffer], since: str | None = None
) -> dict[str, list[StoredOffer]]:
    """Return each offer as each run saw it, the oldest first, by its key."""
    by_product: dict[str, dict[int, list[Row[Any]]]] = defaultdict(lambda: defaultdict(list))
    recent = [t.visits.c.fetched_at >= t.stored_time(since)] if since else []
    for products in in_batches({offer["product_key"] for offer in offers}):
        seen = sightings(t.offers.c.product.in_(products), *recent)
        for row in connection.execute(seen.order_by(t.offers.c.listed, t.offers.c.page_id)):
            by_product[row.product][row.run_id].append(row)
    return {offer["key"]: history_of(offer["key"], by_product[offer["product_key"]]) for offer in offers}


def history_of(key: str, by_run: Mapping[int, list[Row[Any]]]) -> list[StoredOffer]:
    latest_first = (row for run_id in sorted(by_run, reverse=True) for row in by_run[run_id])
    own = next((row for row in latest_first if identity_of(row).key == key), None)
    found = filter(None, (sighting_of(own, in_run) for in_run in by_run.values())) if own else ()
    return list(map(offer_in, sorted(found, key=lambda row: (row.fetched_at, row.run_id))))


def price_points(offer: StoredOffer, history: Sequence[StoredOffer]) -> list[PricePoint]:
    """Return the offer's price in each run that saw it in its present currency."""
    points: list[PricePoint] = []
    for seen in history:
        price, availability = (
            seen["price"] if seen["currency"] == offer["currency"] else None,
            seen["availability"],
        )
        # What is sold out often shows no price, and keeps the last one.
        if price := price or (points[-1]["price"] if points and availability == "OutOfStock" else None):
            points.append(PricePoint(price=price, seen_at=seen["seen_at"], availability=availability))
    return points


def price_history(connection: Connection, offer: StoredOffer) -> list[PricePoint]:
    return price_points(offer, offer_histories(connection, [offer])[offer["key"]])


def sighting_of(offer: Row[Any], in_run: Sequence[Row[Any]]) -> Row[Any] | None:
    """Return an offer among a run's sightings of its product, which come with the product page's first.

    A list's record, or a page read without its variants and seller, stands for the variant that is selected.
    """
    candidates = [row for row in in_run if row.listed == in_run[0].listed]
    exact = (row for row in candidates if identity_of(row) == identity_of(offer))
    bare = (
        row
        for row in candidates
        if not (row.variant or row.seller) and row.condition in ("", offer.condition)
    )
    return next(exact, None) or (next(bare, None) if offer.selected else None)
