"""A page's main list (thesis 3.2.3 and 4.3.2): find regions of like records, rank them, read the best."""

from caes_spiders.classify.view import Reading
from caes_spiders.fields.records.cards import read_cards
from caes_spiders.fields.records.declared_records import declared_records
from caes_spiders.fields.records.price_lists import price_list_records
from caes_spiders.fields.records.ranking import main_region
from caes_spiders.schema.result import Record

# A list in which no larger share of the records has a price may be a menu, or banners.
LEAST_PRICED = 0.4


def find_records(reading: Reading, page_type: str | None = None) -> list[Record]:
    """Return the page's main list of repeated items: the one that it shows, or else the one in its data."""
    if reading.page.converted_from and (listed := price_list_records(reading)):
        return listed
    page, region = reading.page, main_region(reading)
    # A post may name a sum or say "sold out", but it offers nothing.
    records = (
        read_cards(page, region.spans, reading.profile.models, may_sell=page_type != "forum")
        if region
        else []
    )
    priced = sum(record["price"] is not None for record in records)
    if page_type in ("forum", "listing") or priced > LEAST_PRICED * len(records):
        return records
    declared = declared_records(page)
    return declared if len(declared) > priced else records
