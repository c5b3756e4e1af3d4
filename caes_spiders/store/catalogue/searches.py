"""What a search of the rivals' sites has yet to look for, and where."""

from sqlalchemy import Connection, exists, select, update

from caes_spiders.offers.identity import link_alias
from caes_spiders.schema.catalogue import Item
from caes_spiders.store import tables as t
from caes_spiders.store.catalogue.items import item_in, own_sites
from caes_spiders.store.rows import rows_among
from caes_spiders.text.urls import site_of


def rival_urls(connection: Connection) -> list[str]:
    """Return the rivals' URLs that the user's files gave."""
    return list(
        dict.fromkeys(
            url for item in connection.scalars(select(t.items.c.item)) for url in item["rival_urls"]
        )
    )


def unread_urls(connection: Connection) -> list[str]:
    urls = {link_alias(url): url for url in rival_urls(connection)}
    known = {row.alias for row in rows_among(connection, t.aliases.c.alias, urls)}
    return [url for alias, url in urls.items() if alias not in known]


def rival_sites(connection: Connection) -> list[str]:
    """Return the sites that sell one of the items, or that the user's files link to."""
    is_matched = t.members.c.key.in_(select(t.matches.c.key).where(t.matches.c.is_sure))
    sites = {
        *connection.scalars(select(t.members.c.site).where(is_matched)),
        *map(site_of, rival_urls(connection)),
    }
    return sorted(filter(None, sites - own_sites(connection)))


def unmatched_items(connection: Connection, limit: int) -> list[Item]:
    """Return the items with no sure match, and first those that were never or longest ago searched for."""
    is_matched = exists().where(t.matches.c.item_id == t.items.c.id, t.matches.c.is_sure)
    unmatched = select(t.items).where(~is_matched).order_by(t.items.c.searched_at.nulls_first(), t.items.c.id)
    return list(map(item_in, connection.execute(unmatched.limit(limit))))


def note_searched(connection: Connection, key: str) -> None:
    connection.execute(update(t.items).filter_by(key=key).values(searched_at=t.now()))
