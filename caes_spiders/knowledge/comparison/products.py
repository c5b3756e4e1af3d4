"""The answer to a query: each product with its offers, its merged specifications and its reviews."""

from collections import Counter
from collections.abc import Iterable, Mapping
from decimal import Decimal

from sqlalchemy import ColumnElement, Connection, and_, false, func, or_, select

from caes_spiders.knowledge import tables as t
from caes_spiders.knowledge.comparison.reviews import reviews_of
from caes_spiders.knowledge.comparison.specifications import merged_specifications
from caes_spiders.knowledge.dictionary import related_terms
from caes_spiders.knowledge.index import matching_pages
from caes_spiders.knowledge.offers import price_history, read_offers, run_offers
from caes_spiders.knowledge.pages import read_pages
from caes_spiders.knowledge.search.query import read_query
from caes_spiders.knowledge.words import index_words
from caes_spiders.matching import match_offers
from caes_spiders.schema.comparison import ComparedOffer, ComparedProduct
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.result import Attribute


def compare(
    connection: Connection,
    query: str = "",
    *,
    brand: str | None = None,
    run_id: int | None = None,
    limit: int = 20,
    offset: int = 0,
) -> list[ComparedProduct]:
    """Return the products that a query names, or that a run found: those that most shops sell first."""
    conditions: list[ColumnElement[bool]] = (
        [t.offers.c.current, relevant_to(connection, query)] if query.strip() else [t.offers.c.current]
    )
    if brand:
        conditions.append(t.offers.c.words.contains(f" {' '.join(index_words(brand))} ", autoescape=True))
    offers = read_offers(connection, conditions) if run_id is None else run_offers(connection, run_id)
    own_pages = t.pages.c.id.in_([offer["page_id"] for offer in offers if not offer["listed"]])
    attributes = {page.id: page.attributes for page in read_pages(connection, own_pages)}
    matched = match_offers(
        [{**offer, "attributes": attributes.get(offer["page_id"], [])} for offer in offers]
    )
    groups = [[offers[index] for index in group] for group in matched]
    groups.sort(
        key=lambda group: (-len({offer["site"] for offer in group}), min(offer["name"] for offer in group))
    )
    return [described(connection, group, attributes) for group in groups[offset : offset + limit]]


def relevant_to(connection: Connection, query: str) -> ColumnElement[bool]:
    """Return the condition that an offer is named by the query or, where it names a kind, is of that kind."""
    related = related_terms(connection)
    if not (clauses := (asked_for := read_query(query, related)).clauses):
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
        | t.offers.c.page_id.in_(select(matching_pages(connection, asked_for).c.page_id))
        | t.offers.c.page_id.in_(asked)
    )


def described(
    connection: Connection, offers: list[StoredOffer], attributes: Mapping[int, list[Attribute]]
) -> ComparedProduct:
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
    brand = first(offer["brand"] for offer in offers)
    return {
        "name": name,
        "brand": brand,
        "gtin": first(offer["gtin"] for offer in offers),
        "mpn": first(offer["mpn"] for offer in offers),
        "image": first(offer["image"] for offer in offers),
        "offers": [ComparedOffer(**offer, history=price_history(connection, offer)) for offer in offers],
        "specifications": merged_specifications(offers, attributes),
        "reviews": reviews_of(connection, name),
    }


def first(values: Iterable[str | None]) -> str | None:
    return next(filter(None, values), None)
