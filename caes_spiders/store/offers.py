"""Reading stored offers, each once: today's, one run's, and one offer's history."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import Any, Literal, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, Select, func, select

from caes_spiders.offers.identity import Identity
from caes_spiders.schema.offer import PricePoint, StoredOffer
from caes_spiders.schema.stored import from_stored
from caes_spiders.store import tables as t
from caes_spiders.store.rows import in_batches
from caes_spiders.store.visits import SAW_OFFER
from caes_spiders.store.words import index_words

Sorting = Literal["name", "price", "site", "availability"]
IDENTITY = [t.offers.c[name] for name in Identity._fields]


class OfferView(NamedTuple):
    """Which of a run's offers to give, and in what order."""

    words: str = ""
    sort: Sorting = "name"
    descending: bool = False


EVERY_OFFER = OfferView()


def identity_of(row: Row[Any]) -> Identity:
    return Identity(row.product, row.variant, row.condition, row.seller)


def offer_in(row: Row[Any]) -> StoredOffer:
    """Return the offer in a row that also has `fetched_at`."""
    keys = {"key": identity_of(row).key, "product_key": row.product, "page_id": row.page_id}
    last_seen = getattr(row, "unconfirmed_since", None)
    verdict = {"seen_at": t.stamp(last_seen or row.fetched_at), "verdict": "unknown" if last_seen else "seen"}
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


def latest_offers(rows: Sequence[Row[Any]]) -> Iterator[StoredOffer]:
    """Yield one product's offers: from its own page where that is stored, at the price seen last."""
    own = [row for row in rows if not row.listed]
    # Another address of the page, seen in an earlier run, may still show variants that have since gone.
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


def distinct_in_run(run_id: int, words: str) -> Select[Any]:
    """Select a run's offers, each once, and a record only where the run did not see its product's page."""
    place = func.row_number().over(
        partition_by=IDENTITY, order_by=(t.offers.c.listed, t.offers.c.page_id, t.offers.c.id)
    )
    own_offers = func.count().filter(~t.offers.c.listed).over(partition_by=t.offers.c.product)
    seen = sightings(t.visits.c.run_id == run_id).join(t.pages, t.pages.c.id == t.visits.c.page_id)
    ranked = seen.add_columns(t.pages.c.site, place.label("place"), own_offers.label("own_offers")).subquery()
    named = [ranked.c.words.contains(f" {word}", autoescape=True) for word in index_words(words)]
    return select(ranked).where(ranked.c.place == 1, ~ranked.c.listed | (ranked.c.own_offers == 0), *named)


def run_offers(
    connection: Connection,
    run_id: int,
    view: OfferView = EVERY_OFFER,
    limit: int | None = None,
    offset: int = 0,
) -> list[StoredOffer]:
    """Return a run's offers as it saw them, each once. Those without the value to sort by come last."""
    offers = distinct_in_run(run_id, view.words)
    columns = offers.selected_columns
    first = columns[view.sort].desc() if view.descending else columns[view.sort].asc()
    ordered = offers.order_by(first.nulls_last(), columns.name, columns.id).limit(limit).offset(offset)
    return [offer_in(row) for row in connection.execute(ordered)]


def count_run_offers(connection: Connection, run_id: int, words: str = "") -> int:
    return connection.scalar(select(func.count()).select_from(distinct_in_run(run_id, words).subquery())) or 0


class Pictured(NamedTuple):
    name: str
    page_url: str


def pictured_offer(connection: Connection, page_id: int, url: str) -> Pictured | None:
    """Return an offer that a page has shown with this picture."""
    shown = (t.offers.c.page_id == page_id, t.offers.c.offer["image"].as_string() == url)
    row = connection.execute(select(t.offers.c.name, t.pages.c.url).join(t.pages).where(*shown)).first()
    return Pictured(*row) if row else None


def price_history(connection: Connection, offer: StoredOffer) -> list[PricePoint]:
    """Return the offer's price in each run that saw it in its present currency, the oldest first."""
    seen = sightings(t.offers.c.product == offer["product_key"]).order_by(
        t.offers.c.listed, t.offers.c.page_id
    )
    rows = connection.execute(seen).all()
    by_run = defaultdict(list)
    for row in rows:
        by_run[row.run_id].append(row)
    own = max(
        (row for row in rows if identity_of(row).key == offer["key"]),
        key=lambda row: row.run_id,
        default=None,
    )
    found = (sighting_of(own, in_run) for in_run in by_run.values()) if own else ()
    points: list[PricePoint] = []
    for row in sorted(filter(None, found), key=lambda row: (row.fetched_at, row.run_id)):
        price = row.offer.get("price") if row.currency == offer["currency"] else None
        # What is sold out often shows no price, and keeps the last one.
        if price := price or (points and row.availability == "OutOfStock" and points[-1]["price"]):
            points.append(
                PricePoint(price=price, seen_at=t.stamp(row.fetched_at), availability=row.availability)
            )
    return points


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
