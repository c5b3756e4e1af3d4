"""The stored matches between items and offers, and the user's decisions on them."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, Row, delete, select

from caes_spiders.offers.catalogue.matches import Match, decided_match, find_matches
from caes_spiders.offers.identity import link_alias
from caes_spiders.schema.catalogue import Doubt, Item
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, amend, rows_among
from caes_spiders.store.catalogue.own_products import item_in, item_row, mark, own_sites
from caes_spiders.store.comparison.members import as_members, offers_at, offers_of
from caes_spiders.store.comparison.pins import offers_named
from caes_spiders.store.comparison.word_index import likely_owners
from caes_spiders.store.rates import read_rates
from caes_spiders.text.urls import page_key


def renew_matches(connection: Connection, rows: Sequence[Row[Any]]) -> None:
    """Match these items with the offers that are like them, that they link to, or that the user has named."""
    if not rows:
        return
    ids = [row.id for row in rows]
    # Like items take part, since an offer that is surely theirs is not one of these.
    like = likely_owners(connection, t.item_terms, words := [row.words for row in rows]) - set(ids)
    items = list(map(item_in, [*rows, *rows_among(connection, t.items.c.id, like)]))
    aliases = {link_alias(url) for item in items[: len(rows)] for url in item.rival_urls}
    linked = {row.alias: row.product for row in rows_among(connection, t.aliases.c.alias, aliases)}
    decisions = sorted(rows_among(connection, t.decisions.c.item_id, ids), key=lambda row: row.id)
    near = rows_among(connection, t.members.c.group_id, likely_owners(connection, t.group_terms, words))
    products = {*linked.values(), *(row.product for row in (*near, *decisions))}
    own = own_sites(connection)
    offers = [offer for offer in offers_of(connection, sorted(products)) if offer["site"] not in own]
    members, places = as_members(connection, offers), defaultdict(list)
    for place, offer in enumerate(offers):
        places[offer["product_key"]].append(place)

    def at(url: str) -> list[int]:
        variants = places[linked.get(link_alias(url), "")]
        return [one for one in variants if page_key(offers[one]["url"]) == page_key(url)] or variants

    links = {place: list(map(at, item.rival_urls)) for place, item in enumerate(items[: len(rows)])}
    found = find_matches(items, members, links, read_rates(connection))
    for row in decisions:
        variants, item = places[row.product], ids.index(row.item_id)
        # A product's only offer changes its key when its own page is first read, and keeps the decision.
        for place in [
            one for one in variants if offers[one]["key"].endswith(f"-{row.part}") or not variants[1:]
        ]:
            found.pop((item, place), None)
            if row.is_same:
                found[item, place] = decided_match(items[item], members[place])
    connection.execute(delete(t.matches).where(t.matches.c.item_id.in_(ids)))
    add(
        connection,
        t.matches,
        [
            match_row(ids[item], offers[offer], match)
            for (item, offer), match in found.items()
            if item < len(ids)
        ],
    )
    amend(connection, t.items, {item_id: {"pending": "standing", "undercut_seen": None} for item_id in ids})


def match_row(item_id: int, offer: StoredOffer, match: Match) -> dict[str, object]:
    return {"item_id": item_id, "key": offer["key"], "product": offer["product_key"], **match._asdict()}


def decide(connection: Connection, item: str, offer: str, is_same: bool | None) -> list[StoredOffer]:
    """Store the user's word on the offers at a key or URL, or with None forget it. Return them."""
    item_id, offers = item_row(connection, item).id, offers_named(connection, offer)
    for one in offers:
        product, _, part = one["key"].partition("-")
        named = {"item_id": item_id, "product": product, "part": part}
        connection.execute(delete(t.decisions).filter_by(**named))
        if is_same is not None:
            add(connection, t.decisions, [named | {"is_same": is_same}])
    mark(connection, [item_id], "matches")
    return offers


def read_doubts(connection: Connection, limit: int, offset: int = 0) -> list[Doubt]:
    """Return the matches that wait for the user's decision, the likeliest first."""
    order = [t.matches.c[name].desc() for name in ("probability", "item_id", "key")]
    waiting = select(t.matches).where(t.matches.c.is_sure.is_(False)).order_by(*order)
    rows = connection.execute(waiting.limit(limit).offset(offset)).all()
    items: dict[int, Item] = {
        row.id: item_in(row) for row in rows_among(connection, t.items.c.id, {row.item_id for row in rows})
    }
    offers = offers_at(connection, [row.key for row in rows])
    return [
        Doubt(
            item=item.key,
            name=item.name,
            price=item.price,
            currency=item.currency,
            offer=offers[row.key],
            probability=round(row.probability, 2),
        )
        for row in rows
        if row.key in offers and (item := items[row.item_id])
    ]
