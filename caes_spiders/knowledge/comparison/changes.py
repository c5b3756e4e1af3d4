"""What moved between the last two runs of a query."""

from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, func, select

from caes_spiders.errors import CaesError
from caes_spiders.knowledge import tables as t
from caes_spiders.page.urls import site_of
from caes_spiders.schema.change import Change

# Only these say that a page is gone. Any other drop is a failure to load it.
GONE = frozenset({"not_found", "soft_404"})
# An offer that could not be checked is remembered through this many runs.
MEMORY = 10


@dataclass(frozen=True)
class Sightings:
    """What one run saw."""

    offers: dict[str, Any]
    loaded: set[str]
    gone: set[str]
    failing_sites: set[str | None]


def find_changes(connection: Connection, query: str | None = None) -> list[Change]:
    """Return the changes in prices, stock and offers, for one query or for each that ran twice."""
    finished = select(t.runs).where(t.runs.c.status == "finished").order_by(t.runs.c.id)
    runs: dict[tuple[str, str | None, str | None], list[int]] = {}
    for run in connection.execute(
        finished.where(func.lower(t.runs.c.query) == func.lower(query.strip())) if query else finished
    ):
        # The same words, asked of another site or country, are another watch.
        watch = run.query.lower(), run.arguments.get("site"), run.arguments.get("country")
        runs.setdefault(watch, []).append(run.id)
    if query and not runs:
        raise CaesError(f"No finished run has the query {query!r}. `caes runs` lists them.")
    return [
        change | {"query": asked}
        for (asked, *_), ids in runs.items()
        if len(ids) > 1
        for change in last_changes(connection, ids[-MEMORY:])
    ]


def last_changes(connection: Connection, run_ids: list[int]) -> list[Change]:
    known: dict[str, Any] = {}
    changes: list[Change] = []
    for run_id in run_ids:
        seen = sightings_of(connection, run_id)
        absent = {
            key: kind
            for key, offer in known.items()
            if key not in seen.offers and (kind := absence(offer, seen))
        }
        changes = [change(kind, known[key], known[key].price, None) for key, kind in absent.items()]
        changes += [moved for key, offer in seen.offers.items() for moved in movements(known.get(key), offer)]
        known = {key: offer for key, offer in known.items() if key not in absent} | seen.offers
    return sorted(changes, key=lambda one: (one["change"], one["name"], one["url"]))


def sightings_of(connection: Connection, run_id: int) -> Sightings:
    offers = (
        select(t.offers, t.pages.c.key.label("page_key"), t.pages.c.site)
        .join(t.pages)
        .where(t.offers.c.run_id == run_id)
    )
    drops = connection.execute(select(t.drops).where(t.drops.c.run_id == run_id)).all()
    return Sightings(
        offers={
            offer.key: offer
            for offer in connection.execute(offers.order_by(t.offers.c.listed.desc(), t.offers.c.id))
        },
        loaded=set(
            connection.scalars(select(t.pages.c.key).join(t.visits).where(t.visits.c.run_id == run_id))
        ),
        gone={drop.key for drop in drops if drop.reason in GONE},
        failing_sites={site_of(drop.url) for drop in drops if drop.reason not in GONE},
    )


def absence(offer: Any, seen: Sightings) -> str | None:
    """Return why an offer was not seen again, or None where a page that failed may still have it."""
    if offer.key in seen.gone or offer.page_key in seen.gone or offer.key in seen.loaded:
        return "vanished"
    if offer.site in seen.failing_sites:
        return None
    return "vanished" if offer.page_key in seen.loaded else "unlisted"


def movements(old: Any, new: Any) -> Iterator[Change]:
    if old is None:
        yield change("new", new, None, new.price)
        return
    if (old.price and Decimal(old.price), old.currency) != (new.price and Decimal(new.price), new.currency):
        yield change("price", new, old.price, new.price) | {"old_currency": old.currency}
    if old.availability != new.availability and old.availability and new.availability:
        yield change("stock", new, old.availability, new.availability)


def change(kind: str, offer: Any, old: str | None, new: str | None) -> Change:
    return {
        "change": kind,
        "name": offer.name,
        "site": offer.site,
        "url": offer.url,
        "seen_at": t.stamp(offer.seen_at),
        "query": "",
        "old": old,
        "new": new,
        "currency": offer.currency,
        "old_currency": offer.currency,
    }
