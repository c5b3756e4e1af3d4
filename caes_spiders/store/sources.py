"""Sites ranked by the quality of their pages, and the white and black lists (Pochansky, section 5)."""

from dataclasses import dataclass
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert
from caes_spiders.text.urls import host_named

# A neutral entry keeps a site off both lists, whatever its record.
LISTS = ("white", "black", "neutral")
# No site earns the black list: a good shop's pages can be nearly all menus, and a site that is never fetched
# could not recover. Low quality only puts a site last.
LEAST_PAGES, WHITE_QUALITY = 5, 70


@dataclass(frozen=True)
class Source:
    site: str
    pages: int
    quality: float | None
    list: str | None
    reason: str | None
    own: bool
    """The user put it on its list."""


class Entry(NamedTuple):
    list: str | None
    """`None` where the entry was removed, which is remembered so that an export can pass it on."""
    reason: str


def own_entries(connection: Connection) -> dict[str, Entry]:
    """Return the entries that the user made or imported, by host."""
    return {row.site: Entry(row.list, row.reason or "") for row in connection.execute(select(t.source_lists))}


def rank_sources(connection: Connection, topic: str | None = None) -> list[Source]:
    """Return sites by mean quality, within a topic if one is given. Lists follow the whole record."""
    statement = select(t.pages.c.site, func.count(), func.avg(t.pages.c.quality)).group_by(t.pages.c.site)
    whole = {site: (count, mean) for site, count, mean in connection.execute(statement)}
    shown = (
        {
            site: (count, mean)
            for site, count, mean in connection.execute(statement.where(t.pages.c.topic == topic))
        }
        if topic
        else whole
    )
    own = {site: entry for site, entry in own_entries(connection).items() if entry.list}
    sources = []
    for site in shown.keys() | (() if topic else own.keys()):
        count, mean = shown.get(site, (0, None))
        listing, reason = own.get(site) or earned_list(*whole[site])
        sources.append(
            Source(site, count, None if mean is None else round(mean, 1), listing, reason, site in own)
        )
    return sorted(sources, key=lambda source: (-(source.quality or 0), source.site))


def earned_list(count: int, mean: float | None) -> tuple[str | None, str | None]:
    if count < LEAST_PAGES or (mean or 0) < WHITE_QUALITY:
        return None, None
    return "white", f"mean quality {mean:.0f} over {count} pages"


def list_site(connection: Connection, name: str, listing: str | None, reason: str = "your entry") -> str:
    """Put a host, with those under it, on a list or, with None, leave it to its record. Return the host."""
    if listing is not None and listing not in LISTS:
        raise CaesError(f"Unknown list {listing!r}: choose from {', '.join(LISTS)}.")
    site = host_named(name)
    upsert(connection, t.source_lists, [{"site": site, "list": listing, "reason": reason}])
    return site
