"""The answer to a query: each product with its offers, its merged specifications and its reviews."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from typing import Any

from sqlalchemy import ColumnElement, Connection, and_, false, func, or_, select

from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.comparison.matching import match_offers
from caes_spiders.knowledge.comparison.names import Name, read_name, same_model
from caes_spiders.knowledge.comparison.specifications import merged_specifications
from caes_spiders.knowledge.contents import Row
from caes_spiders.knowledge.dictionary import related_terms
from caes_spiders.knowledge.index import index_words, matching_pages
from caes_spiders.knowledge.search import query_clauses
from caes_spiders.knowledge.storage import read_pages

# The latest offers that one answer is made from.
MAX_OFFERS, MAX_REVIEWS = 5000, 200
OFFER_FIELDS = (
    "site",
    "name",
    "url",
    "price",
    "regular_price",
    "currency",
    "availability",
    "page_url",
    "page_id",
)


def compare(
    connection: Connection,
    query: str = "",
    *,
    brand: str | None = None,
    run_id: int | None = None,
    limit: int = 20,
    offset: int = 0,
) -> list[Row]:
    """Return the products that a query names, or that a run found: those that most shops sell first."""
    conditions: list[ColumnElement[bool]] = (
        [t.offers.c.current, relevant_to(connection, query)] if query.strip() else [t.offers.c.current]
    )
    if brand:
        conditions.append(t.offers.c.words.contains(f" {' '.join(index_words(brand))} ", autoescape=True))
    if run_id is not None:
        conditions = [t.offers.c.run_id == run_id]
    offers = read_offers(connection, conditions)
    items = {
        item["id"]: item
        for item in read_pages(
            connection, t.pages.c.id.in_([o["page_id"] for o in offers if not o["listed"]])
        )
    }
    for offer in offers:
        offer["attributes"] = [] if offer["listed"] else items[offer["page_id"]]["attributes"]
    groups = [[offers[index] for index in group] for group in match_offers(offers)]
    groups.sort(
        key=lambda group: (-len({offer["site"] for offer in group}), min(offer["name"] for offer in group))
    )
    return [described(connection, group) for group in groups[offset : offset + limit]]


def relevant_to(connection: Connection, query: str) -> ColumnElement[bool]:
    """Return the condition that an offer is named by the query or, where it names a kind, is of that kind."""
    related = related_terms(connection)
    if not (clauses := query_clauses(query, related)):
        return false()
    named = and_(
        *(
            or_(*(t.offers.c.words.contains(f" {' '.join(phrase)} ", autoescape=True) for phrase in clause))
            for clause in clauses
        )
    )
    is_kind = all(tuple(clause[0]) in related for clause in clauses)
    if not is_kind and connection.scalar(select(t.offers.c.id).where(t.offers.c.current, named).limit(1)):
        return named
    asked = (
        select(t.visits.c.page_id).join(t.runs).where(func.lower(t.runs.c.query) == func.lower(query.strip()))
    )
    return (
        named
        | t.offers.c.page_id.in_(select(matching_pages(connection, clauses).c.page_id))
        | t.offers.c.page_id.in_(asked)
    )


def read_offers(connection: Connection, conditions: Sequence[ColumnElement[bool]]) -> list[Row]:
    """Return each offer once: from its own page where that is stored, with the price that was seen last."""
    statement = (
        select(t.offers, t.pages.c.site, t.pages.c.url.label("page_url")).join(t.pages).where(*conditions)
    )
    sightings = defaultdict(list)
    for row in connection.execute(
        statement.order_by(t.offers.c.seen_at.desc(), t.offers.c.id).limit(MAX_OFFERS)
    ).mappings():
        sightings[row["key"]].append(dict(row))
    offers = []
    for latest, *earlier in sightings.values():
        own = next((offer for offer in (latest, *earlier) if not offer["listed"]), latest)
        is_newer = latest["run_id"] != own["run_id"] and latest["price"] != own["price"]
        newer = {
            name: latest[name]
            for name in ("price", "regular_price", "currency", "availability", "seen_at", "page_url")
        }
        offers.append(own | newer if is_newer else own)
    return offers


def described(connection: Connection, offers: list[Row]) -> Row:
    usual = Counter(offer["currency"] for offer in offers)
    offers = sorted(
        offers,
        key=lambda o: (
            o["price"] is None,
            -usual[o["currency"]],
            o["currency"] or "",
            Decimal(o["price"] or 0),
            o["url"],
        ),
    )
    name = min((offer["name"] for offer in offers), key=lambda name: (not name.isascii(), len(name)))
    shared = {
        field: next((offer[field] for offer in offers if offer[field]), None)
        for field in ("brand", "gtin", "mpn", "image")
    }
    return {
        "name": name,
        **shared,
        "offers": [
            {field: o[field] for field in OFFER_FIELDS}
            | {"seen_at": t.stamp(o["seen_at"]), "history": price_history(connection, o)}
            for o in offers
        ],
        "specifications": merged_specifications(offers),
        "reviews": reviews_of(connection, read_name(name, shared["brand"])),
    }


def price_history(connection: Connection, offer: Mapping[str, Any]) -> list[Row]:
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
        {"price": row.price, "seen_at": t.stamp(row.seen_at)}
        for row in sorted(by_run.values(), key=lambda row: (row.seen_at, row.id))
    ]


def reviews_of(connection: Connection, name: Name) -> list[Row]:
    word = max([*name.family, ""], key=len)
    if not (words := index_words(word or name.model)):
        return []
    mentions = select(matching_pages(connection, [[words]]).c.page_id)
    ids = connection.scalars(
        select(t.pages.c.id)
        .where(t.pages.c.page_type == "review", t.pages.c.id.in_(mentions))
        .order_by(t.pages.c.id.desc())
        .limit(MAX_REVIEWS)
    )
    reviews = []
    for item in read_pages(connection, t.pages.c.id.in_(list(ids))):
        review = item["review"] or {}
        if same_model(name, read_name(review.get("subject") or item["title"] or "")):
            opinion = {
                field: review.get(field) for field in ("rating", "best_rating", "pros", "cons", "verdict")
            }
            reviews.append(
                {field: item[field] for field in ("url", "site", "title", "summary")}
                | opinion
                | {"page_id": item["id"], "seen_at": item["fetched_at"]}
            )
    return reviews
