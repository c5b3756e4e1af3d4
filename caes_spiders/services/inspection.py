"""One stored page, closely: over time, under every extractor, and as the classifiers see it."""

from dataclasses import replace
from typing import Any, NamedTuple

from caes_spiders.classify.view import Reading
from caes_spiders.content.templates import Templates
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.extraction.library import analyse
from caes_spiders.extraction.stages import locate
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import TaughtField
from caes_spiders.services.fields import without_foreign
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import pages, tables
from caes_spiders.store.history import FieldChange, read_history
from caes_spiders.store.lessons.fields import is_same_page, read_examples
from caes_spiders.store.lessons.labels import labels_at, least_certain_pages
from caes_spiders.store.lessons.ratings import page_ratings
from caes_spiders.store.offers import price_history, read_offers
from caes_spiders.teach.reanalysis import parsed_again

SHOWN_RUNS, CHARTED_OFFERS, QUEUE_LENGTH = 30, 12, 200


class OverTime(NamedTuple):
    page: StoredPage
    offers: list[dict[str, Any]]
    """The page's own, each with its `history` of prices."""
    history: list[FieldChange]
    runs: dict[int, str]
    """When each of the last runs fetched it."""


class Tested(NamedTuple):
    item: StoredPage
    result: Result
    fields: dict[str, Any]
    """The values that were taught or asked for."""
    ratings: dict[str, bool]
    examples: list[TaughtField]
    """Those that were taught on this page."""


class Labelling(NamedTuple):
    item: StoredPage
    has_html: bool
    labels: dict[str, str]
    following: int | None
    """The next page that has no label."""


def over_time(caes: Workspace, id: int, run: int | None = None) -> OverTime:
    """Return a page as it is today or as one run saw it, with how it has changed."""
    own = [tables.offers.c.page_id == id, ~tables.offers.c.listed]
    with caes.database.read() as connection:
        page = pages.page_in_run(connection, id, run) if run else pages.read_page(connection, id)
        offers = read_offers(connection, own, CHARTED_OFFERS)
        return OverTime(
            without_foreign(caes, page),
            [{**offer, "history": price_history(connection, offer)} for offer in offers],
            read_history(connection, id),
            pages.runs_of_page(connection, id, SHOWN_RUNS),
        )


def tested(caes: Workspace, id: int) -> Tested:
    """Run every extractor on a stored page. Nothing is saved."""
    item, profile = caes.read(pages.read_page, id), caes.learned()
    page, _, match = caes.read(parsed_again, item, Templates())
    result = analyse(page, item.query, [*EXTRACTORS, *profile.extractors], profile, match)
    extras = without_foreign(caes, replace(result, extras=item.extras | result.extras)).extras
    fields = {
        name: value for name, value in extras.items() if name not in item.extractors + result.extractors
    }
    examples = [one for one in caes.read(read_examples) if is_same_page(one.url, item.url)]
    return Tested(item, result, fields, caes.read(page_ratings, item.url), examples)


def located(caes: Workspace, id: int) -> tuple[Reading, str | None]:
    """Return a stored page with its content found, and its type."""
    item = caes.read(pages.read_page, id)
    page, _, match = caes.read(parsed_again, item, Templates())
    return locate(page, caes.base, match), item.page_type


def labelling(caes: Workspace, id: int | None = None) -> Labelling | None:
    """Return a page to correct: by default the least certain, where any is left."""
    queue = caes.read(least_certain_pages, QUEUE_LENGTH)
    if not (id := id or next(iter(queue), None)):
        return None
    item, later = caes.read(pages.read_page, id), queue[queue.index(id) + 1 :] if id in queue else []
    following = next((other for other in later + queue if other != id), None)
    return Labelling(item, bool(caes.read(pages.read_html, id)), caes.read(labels_at, item.url), following)
