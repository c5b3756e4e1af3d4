"""The answer to a query: each product with its offers, its merged specifications and its reviews."""

from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, Select, and_, exists, false, func, or_, select

from caes_spiders.demo import is_sample
from caes_spiders.offers.comparison.members import Member, compared_offers, first, plainest
from caes_spiders.offers.comparison.specifications import merged_specifications
from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.store import tables as t
from caes_spiders.store.changes.series import folded
from caes_spiders.store.comparison.members import group_members
from caes_spiders.store.comparison.reviews import reviews_of
from caes_spiders.store.comparison.word_index import term_of
from caes_spiders.store.dictionary import related_terms
from caes_spiders.store.index import Phrase, Query, matching_pages
from caes_spiders.store.offers import offer_histories, price_points
from caes_spiders.store.rates import read_rates
from caes_spiders.store.search.query import read_query
from caes_spiders.store.search_words import index_words

GROUP = t.product_groups.c.id


def find_products(
    connection: Connection, query: str, brand: str | None, limit: int | None, offset: int = 0
) -> tuple[list[list[Member]], int]:
    """Return some products' offers, those that most shops sell first, and how many there are."""
    conditions = [relevant_to(connection, query)] if query.strip() else []
    conditions += [named([[tuple(index_words(brand))]])] if brand else []
    chosen = (
        select(GROUP).where(*conditions).order_by(t.product_groups.c.place, t.product_groups.c.name, GROUP)
    )
    ids = connection.scalars(chosen.limit(limit).offset(offset)).all()
    total = connection.scalar(select(func.count()).select_from(t.product_groups).where(*conditions))
    members = group_members(connection, ids)
    return [members[group] for group in ids if group in members], total or 0


def has_any(phrases: Sequence[Phrase]) -> ColumnElement[bool]:
    return or_(
        false(), *(t.members.c.words.contains(f" {' '.join(one)} ", autoescape=True) for one in phrases)
    )


def named(clauses: Sequence[Sequence[Phrase]], excluded: Sequence[Phrase] = ()) -> ColumnElement[bool]:
    """Return the condition that one of a product's offers has a phrase of each clause, and none excluded."""
    owners = select(t.group_terms.c.owner)
    # The index narrows the products down, so that few offers' words are read.
    indexed = (
        GROUP.in_(
            owners.where(t.group_terms.c.term.in_([term_of(max(one, key=len)) for one in clause if one]))
        )
        for clause in clauses
    )
    return and_(
        *indexed, exists().where(t.members.c.group_id == GROUP, ~has_any(excluded), *map(has_any, clauses))
    )


def relevant_to(connection: Connection, typed: str) -> ColumnElement[bool]:
    """Return the condition that the query names a product, or its kind."""
    related = related_terms(connection)
    query = read_query(typed, related)
    if not query.clauses:
        return false()
    by_name = named(query.clauses, query.excluded)
    is_kind = all(clause[0] in related for clause in query.clauses)
    if not is_kind and connection.scalar(select(GROUP).where(by_name).limit(1)):
        return by_name
    found = t.members.c.product.in_(products_about(connection, typed, query))
    return by_name | GROUP.in_(select(t.members.c.group_id).where(found, ~has_any(query.excluded)))


def products_about(connection: Connection, typed: str, query: Query) -> Select[tuple[str]]:
    """Select the shops' products whose pages mention a query, or that a crawl for it found."""
    # One kettle on a list does not make kettles of the others, so a list is judged by its title.
    in_text, in_title = (
        select(matching_pages(connection, Query(query.clauses, in_title=only)).c.page_id)
        for only in (False, True)
    )
    # SQLite lowers only the letters of ASCII.
    titles = [
        one for one in connection.scalars(select(t.runs.c.query).distinct()) if folded(one) == folded(typed)
    ]
    asked = select(t.visits.c.page_id).join(t.runs).where(t.runs.c.query.in_(titles))
    page = t.offers.c.page_id
    is_found = page.in_(in_title) | (~t.offers.c.listed & page.in_(in_text)) | page.in_(asked)
    return select(t.offers.c.product).where(t.offers.c.current, is_found)


def described(connection: Connection, products: Sequence[list[Member]]) -> list[ComparedProduct]:
    rates, answers = read_rates(connection), []
    histories = offer_histories(connection, [member.offer for members in products for member in members])
    for members in products:
        offers, name = compared_offers(members, rates), plainest(members).offer["name"]
        for offer in offers:
            offer["history"] = price_points(offer, histories[offer["key"]])
        places, is_invented = (
            {offer["key"]: place for place, offer in enumerate(offers)},
            is_sample(offers[0]["site"]),
        )
        answers.append(
            ComparedProduct(
                name=name,
                brand=first(offer["brand"] for offer in offers),
                gtin=first(offer["gtin"] for offer in offers),
                mpn=first(offer["mpn"] for offer in offers),
                image=first(offer["image"] for offer in offers),
                offers=offers,
                specifications=merged_specifications(
                    sorted(members, key=lambda one: places[one.offer["key"]])
                ),
                reviews=[
                    one for one in reviews_of(connection, name) if is_sample(one["site"]) == is_invented
                ],
                sample=is_invented,
                pinned=any(member.pin for member in members),
            )
        )
    return answers
