"""Ratings of extractors, and the success rates that they give."""

from collections import defaultdict

from sqlalchemy import Connection, delete, func, select

from caes_spiders.classify.choice import rate_table
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import upsert
from caes_spiders.store.pages import read_page
from caes_spiders.text.urls import page_key

# The data of fields that a user asked for is stored under this name, which is no extractor's.
ASKED_FIELDS = "fields"


def own_extractors(connection: Connection) -> list[str]:
    names = connection.scalars(select(t.extractors.c.name))
    return [name for name in names if name not in (*EXTRACTORS, ASKED_FIELDS)]


def rate(connection: Connection, page: int | str, extractor: str, good: bool | None) -> None:
    """Rate an extractor's output on a page, in place of an earlier rating. None takes the rating back."""
    item = read_page(connection, page)
    known = [*EXTRACTORS, *own_extractors(connection)]
    if extractor not in known:
        raise CaesError(f"Unknown extractor {extractor!r}: choose from {', '.join(known)}.")
    rated = {"key": page_key(item.url), "extractor": extractor}
    if good is None:
        connection.execute(delete(t.ratings).filter_by(**rated))
    else:
        upsert(connection, t.ratings, [rated | {"url": item.url, "page_type": item.page_type, "good": good}])


def page_ratings(connection: Connection, url: str) -> dict[str, bool]:
    rows = connection.execute(select(t.ratings).where(t.ratings.c.key == page_key(url)))
    return {row.extractor: row.good for row in rows}


def rating_counts(connection: Connection) -> dict[str, dict[str, tuple[int, int]]]:
    """Return good and bad counts by type and extractor. A rating follows its page's corrected type."""
    kind = func.coalesce(t.pages.c.page_type, t.ratings.c.page_type)
    ratings = select(kind, t.ratings.c.extractor, t.ratings.c.good)
    counts: dict[str, dict[str, tuple[int, int]]] = defaultdict(dict)
    for page_type, extractor, good in connection.execute(
        ratings.outerjoin(t.pages, t.pages.c.key == t.ratings.c.key)
    ):
        goods, bads = counts[page_type].get(extractor, (0, 0))
        counts[page_type][extractor] = goods + good, bads + (not good)
    return dict(counts)


def success_rates(connection: Connection) -> dict[str, dict[str, float]]:
    """Return each page type's smoothed success rate for each extractor, the user's own included."""
    own = own_extractors(connection)
    return rate_table([*EXTRACTORS, *own], own, rating_counts(connection))
