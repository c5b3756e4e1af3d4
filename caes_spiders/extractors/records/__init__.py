"""A page's main list (thesis 3.2.3 and 4.3.2): find regions of like records, rank them, align the best."""

from caes_spiders.extractors.records.cells import aligned_cells
from caes_spiders.extractors.records.naming import named_records
from caes_spiders.extractors.records.ranking import main_region
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.schema.result import Record


def find_records(page: Page, profile: Profile) -> list[Record]:
    """Return the page's main list of repeated items."""
    region = main_region(page, profile)
    if region is None:
        return []
    return named_records(page, region.spans, aligned_cells(page, region.spans))
