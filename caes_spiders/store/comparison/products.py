"""The answer to a query: each product with its offers, its merged specifications and its reviews."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, and_, false, or_, select

from caes_spiders.demo import is_sample
from caes_spiders.offers.comparison.members import (
    Member,
    cheapest_of,
    compared_offer,
    first,
    in_order,
    name_of,
)
from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.store import tables as t
from caes_spiders.store.changes.series import folded
from caes_spiders.store.comparison.grouping import group_stored, with_joined
from caes_spiders.store.comparison.reviews import reviews_of
from caes_spiders.store.comparison.specifications import merged_specifications
from caes_spiders.store.dictionary import related_terms
from caes_spiders.store.index import Phrase, Query, matching_pages
from caes_spiders.store.offers import price_history, read_offers, run_offers
from caes_spiders.store.search.query import read_query
from caes_spiders.store.words import index_words

# What a screen or a route matches at once, which keeps its answer to seconds.
MAX_OFFERS = 5000


def compare(
    connection: Connection,
    query: str = "",
    *,
    brand: str | None = None,
    run_id: int | None = None,
    limit: int | None = 20,
    offset: int = 0,
    max_offers: int | None = MAX_OFFERS,
) -> list[ComparedProduct]:
    """Return the products that a query names, or that a run found."""
    products = find_products(connection, query, brand=brand, run_id=run_id, max_offers=max_offers)
    return [described(connection, members) for members in products[offset:][:limit]]


def find_products(
    connection: Connection,
    query: str = "",
    *,
    brand: str | None = None,
    run_id: int | None = None,
    max_offers: int | None = MAX_OFFERS,
) -> list[list[Member]]:
    """Return each product's offers: real products before samples, and those that most shops sell first."""
    if run_id is not None:
        offers = run_offers(connection, run_id, limit=max_offers)
    else:
        offers = with_joined(
            connection, read_offers(connection, asked_for(connection, query, brand), max_offers)
        )

    def place(members: list[Member]) -> tuple[bool, int, str]:
        sites = {member.offer["site"] for member in members}
        return all(map(is_sample, sites)), -len(sites), name_of(members)

    return sorted(group_stored(connection, offers), key=place)


def asked_for(connection: Connection, query: str, brand: str | None) -> list[ColumnElement[bool]]:
    conditions = [relevant_to(connection, query)] if query.strip() else []
    return conditions + ([has_any([tuple(index_words(brand))])] if brand else [])


def has_any(phrases: Sequence[Phrase]) -> ColumnElement[bool]:
    return or_(
        false(), *(t.offers.c.words.contains(f" {' '.join(one)} ", autoescape=True) for one in phrases)
    )


def relevant_to(connection: Connection, typed: str) -> ColumnElement[bool]:
    """Return the condition that an offer is named by the query or, where it names a kind, is of that kind."""
    related = related_terms(connection)
    query = read_query(typed, related)
    if not query.clauses:
        return false()
    is_wanted = ~has_any(query.excluded)
    named = and_(is_wanted, *map(has_any, query.clauses))
    is_kind = all(clause[0] in related for clause in query.clauses)
    if not is_kind and connection.scalar(select(t.offers.c.id).where(t.offers.c.current, named).limit(1)):
        return named
    # One kettle on a list does not make kettles of the others, so a list is judged by its title.
    in_text, in_title = (
        select(matching_pages(connection, Query(query.clauses, in_title=only)).c.page_id)
        for only in (False, True)
    )
    is_found = t.offers.c.page_id.in_(in_title) | (~t.offers.c.listed & t.offers.c.page_id.in_(in_text))
    # SQLite lowers only the letters of ASCII.
    titles = [
        one for one in connection.scalars(select(t.runs.c.query).distinct()) if folded(one) == folded(typed)
    ]
    asked = select(t.visits.c.page_id).join(t.runs).where(t.runs.c.query.in_(titles))
    return named | (is_wanted & (is_found | t.offers.c.page_id.in_(asked)))


def described(connection: Connection, members: list[Member]) -> ComparedProduct:
    members = in_order(members)
    offers = [compared_offer(member, price_history(connection, member.offer)) for member in members]
    if len(offers) > 1 and (best := cheapest_of(offers)):
        best["cheapest"] = True
    name, is_invented = name_of(members), is_sample(offers[0]["site"])
    reviews = reviews_of(connection, name)
    return {
        "name": name,
        "brand": first(offer["brand"] for offer in offers),
        "gtin": first(offer["gtin"] for offer in offers),
        "mpn": first(offer["mpn"] for offer in offers),
        "image": first(offer["image"] for offer in offers),
        "offers": offers,
        "specifications": merged_specifications(members),
        "reviews": [review for review in reviews if is_sample(review["site"]) == is_invented],
        "sample": is_invented,
        "pinned": any(member.pin for member in members),
    }


def is_capped(connection: Connection, query: str, brand: str | None = None) -> bool:
    """Tell whether a query names more offers than `MAX_OFFERS`."""
    conditions = asked_for(connection, query, brand)
    beyond = select(t.offers.c.id).where(t.offers.c.current, *conditions).offset(MAX_OFFERS).limit(1)
    return connection.scalar(beyond) is not None
