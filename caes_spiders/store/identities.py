"""Which aliases name which of a shop's products, as that is stored."""

from collections.abc import Iterable, Sequence
from itertools import chain

from sqlalchemy import Connection, delete, select, update

from caes_spiders.offers.identity import Description, KnownProducts, Mention, link_alias
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among, upsert
from caes_spiders.store.changed_products import note_changed


def identify(connection: Connection, mentions: Sequence[Mention]) -> list[str]:
    """Return each mention's product, and store what the mentions add."""
    sites = {alias: mention.offers[0]["site"] for mention in mentions for alias in mention.aliases}
    known = {row.alias: row.product for row in rows_among(connection, t.aliases.c.alias, sites)}
    described = rows_among(connection, t.descriptions.c.product, set(known.values()))
    descriptions = {row.product: Description(row.code, row.words) for row in described}
    index = KnownProducts(dict(known), dict(descriptions))
    added = [index.add(mention) for mention in mentions]
    products = [index.resolved(product) for product in added]

    learned = sorted(index.products.items() - known.items())
    upsert(
        connection, t.aliases, [{"alias": a, "product": product, "site": sites[a]} for a, product in learned]
    )
    site_of = {product: one.offers[0]["site"] for product, one in zip(added, mentions, strict=True)}
    changed = sorted(index.descriptions.items() - descriptions.items())
    upsert(
        connection,
        t.descriptions,
        [{"product": p, "site": site_of[p], **one._asdict()} for p, one in changed],
    )
    for old in index.merged:
        merge(connection, old, index.resolved(old))
    return products


def known_products(connection: Connection, mentions: Sequence[Mention]) -> list[str]:
    """Return each mention's product, and store nothing. A product page goes only by its own URL."""
    aliases = [one.aliases[:2] for one in mentions]
    known = {
        row.alias: row.product for row in rows_among(connection, t.aliases.c.alias, set(chain(*aliases)))
    }
    return [next((known[one] for one in own if one in known), own[0]) for own in aliases]


def merge(connection: Connection, old: str, new: str) -> None:
    """Give one product's aliases, offers, pins and history to another."""
    has_new = select(t.known.c.series_id).filter_by(product=new)
    connection.execute(delete(t.known).filter_by(product=old).where(t.known.c.series_id.in_(has_new)))
    note_changed(connection, t.offers.c.product.in_([old, new]))
    for table in (t.aliases, t.offers, t.pins, t.known, t.decisions):
        connection.execute(update(table).where(table.c.product == old).values(product=new))
    connection.execute(delete(t.descriptions).where(t.descriptions.c.product == old))


def products_at(connection: Connection, urls: Iterable[str]) -> set[str]:
    """Return the products that these URLs are known to lead to."""
    return {row.product for row in rows_among(connection, t.aliases.c.alias, set(map(link_alias, urls)))}
