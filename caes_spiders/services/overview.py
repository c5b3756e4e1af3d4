"""What a returning user wants to know first."""

from typing import NamedTuple

from caes_spiders.schema.catalogue import Doubt
from caes_spiders.schema.change import Change
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.watch import Watch
from caes_spiders.services import catalogue, watches
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.changes.timeline import find_changes
from caes_spiders.store.offers import doubtful_offers

SHOWN, LATEST_PAGES = 8, 300


class Overview(NamedTuple):
    changes: list[Change]
    watches: list[Watch]
    offers: list[StoredOffer]
    matches: list[Doubt]


def read(caes: Workspace) -> Overview:
    """The latest changes, the watches that are in trouble, and some offers and matches that want a look."""
    return Overview(
        caes.read(find_changes, None, SHOWN),
        [watch for watch in watches.listed(caes) if watch["failure"] or watch["undelivered"]],
        caes.read(doubtful_offers, LATEST_PAGES)[:SHOWN],
        catalogue.doubts(caes, SHOWN),
    )
