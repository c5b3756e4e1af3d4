"""The offers that a user should check, as a field's confidence is low."""

from typing import NamedTuple

from sqlalchemy import Connection, func, or_, select

from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.result import OFFER_FIELDS, SURE, least_confidence
from caes_spiders.store import tables as t
from caes_spiders.store.offers import offer_in, sightings

# The least sure are chosen among this many of a run's doubtful offers.
MAX_READ = 1000


class Doubts(NamedTuple):
    offers: list[StoredOffer]
    """One for each page, the least sure first."""
    total: int


def doubtful_offers(connection: Connection, run_id: int, limit: int) -> Doubts:
    is_doubtful = or_(*(t.offers.c.offer["confidence", field].as_float() < SURE for field in OFFER_FIELDS))
    seen = sightings(t.visits.c.run_id == run_id, ~t.offers.c.listed, is_doubtful)
    first_ids = seen.with_only_columns(func.min(t.offers.c.id)).group_by(t.offers.c.page_id)
    total = connection.scalar(select(func.count()).select_from(first_ids.subquery())) or 0
    rows = connection.execute(seen.where(t.offers.c.id.in_(first_ids.correlate(None))).limit(MAX_READ))
    offers = sorted(map(offer_in, rows), key=lambda offer: (least_confidence(offer), offer["page_id"]))
    return Doubts(offers[:limit], total)
