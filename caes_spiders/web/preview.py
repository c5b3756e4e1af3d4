"""A stored page made harmless to show, with its pagelet and its records outlined."""

from caes_spiders.analysis.view import Reading
from caes_spiders.extractors.records.ranking import main_region
from caes_spiders.page.inert import inert_html

# The policy forbids scripts and requests even if something slipped through the cleaning.
POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
STYLE = """<style>
html { font: 14px/1.45 system-ui, sans-serif; background: #fff; color: #222; overflow-wrap: anywhere }
img { display: none !important } a { color: #2457a6 }
[data-caes=pagelet] { outline: 3px solid #0b7a62 !important; outline-offset: 2px }
[data-caes=record] { outline: 2px dashed #c2570c !important; outline-offset: -2px }
</style>"""


def preview(reading: Reading) -> str:
    """Return the HTML of a page whose content has been found."""
    region, marks = main_region(reading), {reading.content.node: "pagelet"}
    for first, end in region.spans if region else ():
        while first < end:
            marks[first], first = "record", reading.page.outline.ends[first]
    return f"<!doctype html>{STYLE}{inert_html(reading.page, marks)}"
