"""What a search of the rivals' sites has yet to look for, and where."""

from urllib.parse import urljoin

from sqlalchemy import Connection, exists, func, select, update

from caes_spiders.offers.identity import link_alias
from caes_spiders.schema.catalogue import Item
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import rows_among
from caes_spiders.store.catalogue.own_products import item_in, own_sites
from caes_spiders.store.comparison.members import offers_at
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


def rival_shops(connection: Connection) -> list[str]:
    """Return the home page of each site that sells one of the items, or that the user's files link to."""
    is_matched = t.members.c.key.in_(select(t.matches.c.key).where(t.matches.c.is_sure))
    keys = connection.scalars(
        select(func.min(t.members.c.key)).where(is_matched).group_by(t.members.c.site)
    ).all()
    urls = [*rival_urls(connection), *(offer["url"] for offer in offers_at(connection, keys).values())]
    homes, own = {site_of(url): urljoin(url, "/") for url in urls}, own_sites(connection)
    return sorted(home for site, home in homes.items() if site not in own)


def unmatched_items(connection: Connection, limit: int) -> list[Item]:
    """Return the items with no sure match, and first those that were never or longest ago searched for."""
    is_matched = exists().where(t.matches.c.item_id == t.items.c.id, t.matches.c.is_sure)
    unmatched = select(t.items).where(~is_matched).order_by(t.items.c.searched_at.nulls_first(), t.items.c.id)
    return list(map(item_in, connection.execute(unmatched.limit(limit))))


def note_searched(connection: Connection, key: str) -> None:
    connection.execute(update(t.items).filter_by(key=key).values(searched_at=t.now()))
