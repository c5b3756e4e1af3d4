"""A page's main list (thesis 3.2.3 and 4.3.2): find regions of like records, rank them, read the best."""

from caes_spiders.analysis.candidates import load_scorer
from caes_spiders.analysis.view import Reading
from caes_spiders.extractors.records.cards import read_cards
from caes_spiders.extractors.records.ranking import main_region
from caes_spiders.schema.result import Record


def find_records(reading: Reading, page_type: str | None = None) -> list[Record]:
    """Return the page's main list of repeated items."""
    region = main_region(reading)
    if region is None:
        return []
    # A post may name a sum or say "sold out", but it offers nothing.
    may_sell = page_type != "forum"
    return read_cards(
        reading.page, region.spans, load_scorer("records", reading.profile.models), may_sell=may_sell
    )
