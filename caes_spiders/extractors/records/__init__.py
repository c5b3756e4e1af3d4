"""A page's main list (thesis 3.2.3 and 4.3.2): find regions of like records, rank them, align the best."""

from caes_spiders.analysis.view import Reading
from caes_spiders.extractors.records.cells import aligned_cells
from caes_spiders.extractors.records.naming import named_records
from caes_spiders.extractors.records.ranking import main_region
from caes_spiders.schema.result import Record


def find_records(reading: Reading) -> list[Record]:
    """Return the page's main list of repeated items."""
    page, region = reading.page, main_region(reading)
    if region is None:
        return []
    return named_records(page, region.spans, aligned_cells(page, region.spans))
