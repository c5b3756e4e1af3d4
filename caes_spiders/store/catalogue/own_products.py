"""The catalogue's items: storing them, and noting which of them new offers bear on."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, replace
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, update

from caes_spiders.offers.identity import link_alias
from caes_spiders.schema.catalogue import Item
from caes_spiders.schema.errors import NotStoredError
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, amend, in_batches, rows_among, upsert
from caes_spiders.store.comparison.members import offers_of
from caes_spiders.store.comparison.word_index import likely_owners, terms_in, write_terms
from caes_spiders.store.packing import INDEXED_LENGTH
from caes_spiders.store.search_words import offer_words
from caes_spiders.text.urls import site_of

# A change in only these leaves an item's matches as they are.
AMOUNTS = ("price", "cost", "shipping")
# What a shop's own pages cannot say of its products.
NOT_ON_PAGES = ("cost", "rival_urls")


class Saved(NamedTuple):
    added: int
    updated: int
    unchanged: int


def item_in(row: Row[Any]) -> Item:
    """An item whose file named no currency has the one that it was last compared in."""
    return Item(**row.item | {"currency": row.item["currency"] or row.currency})


def item_row(connection: Connection, key: str) -> Row[Any]:
    if row := connection.execute(select(t.items).filter_by(key=key)).first():
        return row
    raise NotStoredError(f"The catalogue has no product {key[:80]!r}. Give its SKU.")


def save_items(
    connection: Connection,
    items: Sequence[Item],
    unstated: Iterable[str],
    site: str | None,
    *,
    follows: bool = False,
) -> Saved:
    """Add or update items by their keys. A stored item keeps the fields that are `unstated`."""
    kept, known_sites = list(unstated), own_sites(connection)
    old = {row.key: row for row in rows_among(connection, t.items.c.key, [item.key for item in items])}
    new, changed = [], {}
    for given in items:
        row = old.get(given.key)
        item = replace(given, **{name: row.item[name] for name in kept}) if row else given
        values = columns_of(item) | {
            "site": site or site_of(item.url) or (row and row.site),
            "follows": follows,
        }
        if row is None:
            new.append(values | {"key": item.key, "pending": "matches"})
        elif (row.item, row.site, row.follows) != (values["item"], values["site"], follows):
            is_repriced = all(
                row.item[name] == value for name, value in asdict(item).items() if name not in AMOUNTS
            )
            changed[row.id] = values | {"pending": (row.pending or "standing") if is_repriced else "matches"}
    # Items that are like a new one may lose an offer to it.
    mark(
        connection,
        likely_owners(connection, t.item_terms, [str(values["words"]) for values in new]),
        "matches",
    )
    add(connection, t.items, new)
    amend(connection, t.items, changed)
    written = [
        *rows_among(connection, t.items.c.key, [values["key"] for values in new]),
        *rows_among(connection, t.items.c.id, changed),
    ]
    write_terms(connection, t.item_terms, {row.id: item_terms(row) for row in written})
    upsert(
        connection,
        t.item_prices,
        [price_row(row) for row in written if row.key not in old or price_of(row) != price_of(old[row.key])],
    )
    if own_sites(connection) != known_sites:
        connection.execute(update(t.items).values(pending="matches"))
    return Saved(len(new), len(changed), len(items) - len(new) - len(changed))


def columns_of(item: Item) -> dict[str, Any]:
    words = offer_words(item.brand, item.name[:INDEXED_LENGTH], item.gtin, item.mpn, item.sku)
    return {"item": asdict(item), "name": item.name[:INDEXED_LENGTH].casefold(), "words": words}


def item_terms(row: Row[Any]) -> set[str]:
    return terms_in(row.words) | set(map(link_alias, row.item["rival_urls"]))


def price_of(row: Row[Any]) -> dict[str, str]:
    return {name: row.item[name] for name in ("price", "currency")}


def price_row(row: Row[Any]) -> dict[str, object]:
    return {"item_id": row.id, "since": t.now(), **price_of(row)}


def remove_items(connection: Connection, keys: Collection[str]) -> None:
    """Remove items, with their history and the user's decisions."""
    rows = list(rows_among(connection, t.items.c.key, keys))
    write_terms(connection, t.item_terms, dict.fromkeys((row.id for row in rows), ()))
    for ids in in_batches([row.id for row in rows]):
        connection.execute(delete(t.items).where(t.items.c.id.in_(ids)))
    mark(connection, likely_owners(connection, t.item_terms, [row.words for row in rows]), "matches")


def item_keys(connection: Connection) -> set[str]:
    return set(connection.scalars(select(t.items.c.key)))


def own_sites(connection: Connection) -> set[str]:
    return set(connection.scalars(select(t.items.c.site).where(t.items.c.site > "").distinct()))


def shop_items(connection: Connection, site: str) -> list[Item]:
    """Return a crawled shop's priced offers as items."""
    products = connection.scalars(select(t.members.c.product).filter_by(site=site).distinct()).all()
    offers = [offer for offer in offers_of(connection, products) if float(offer["price"] or 0)]
    # Some shops give one code to all their products, and that is no SKU.
    uses = Counter((name, offer.get(name)) for offer in offers for name in ("sku", "gtin"))
    items = (
        as_item(offer, {name for name in ("sku", "gtin") if uses[name, offer.get(name)] > 1})
        for offer in offers
    )
    return list({item.key: item for item in sorted(items, key=lambda item: -float(item.price))}.values())


def as_item(offer: StoredOffer, left_out: set[str]) -> Item:
    stated: dict[str, Any] = {
        name: offer.get(name) for name in Item.__annotations__.keys() - left_out - {*NOT_ON_PAGES}
    }
    return Item(**stated)


def follow_shops(connection: Connection, sites: Collection[str]) -> None:
    """Update the items that come from any of these shops."""
    followed = select(t.items.c.site).where(t.items.c.follows, t.items.c.site.in_(sites)).distinct()
    for site in connection.scalars(followed).all():
        save_items(connection, shop_items(connection, site), NOT_ON_PAGES, site, follows=True)


def pending_items(connection: Connection, what: str, limit: int) -> Sequence[Row[Any]]:
    pending = select(t.items).filter_by(pending=what).order_by(t.items.c.name, t.items.c.id)
    return connection.execute(pending.limit(limit)).all()


def mark(connection: Connection, ids: Collection[int], pending: str) -> None:
    is_due: ColumnElement[bool] = func.coalesce(t.items.c.pending, "") != "matches"
    for some in in_batches(ids):
        connection.execute(update(t.items).where(t.items.c.id.in_(some), is_due).values(pending=pending))


def note_offers(connection: Connection, products: Collection[str]) -> None:
    """Mark the items that these shops' products are matched to."""
    rows = list(rows_among(connection, t.matches.c.product, products))
    present = {row.key for row in rows_among(connection, t.members.c.key, {row.key for row in rows})}
    mark(connection, {row.item_id for row in rows}, "standing")
    mark(connection, {row.item_id for row in rows if row.key not in present}, "matches")


def note_arrivals(connection: Connection, keys: Collection[str]) -> None:
    """Mark the items that these new or renamed offers are like, are linked to, or were matched to."""
    if connection.scalar(select(t.items.c.id).limit(1)):
        rows = list(rows_among(connection, t.members.c.key, keys))
        products = {row.product for row in rows}
        links = {row.alias for row in rows_among(connection, t.aliases.c.product, products)}
        ids = likely_owners(connection, t.item_terms, [row.words for row in rows])
        ids |= {row.owner for row in rows_among(connection, t.item_terms.c.term, links)}
        ids |= {
            row.item_id
            for table in (t.matches, t.decisions)
            for row in rows_among(connection, table.c.product, products)
        }
        mark(connection, ids, "matches")
