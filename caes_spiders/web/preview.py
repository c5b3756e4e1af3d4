"""A stored page made harmless to show, with its pagelet and its records outlined."""

import copy

from lxml import etree

from caes_spiders.extractors.records.ranking import main_region
from caes_spiders.page import Page
from caes_spiders.profile import Profile

# The policy forbids scripts and requests even if something slipped through the cleaning.
POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'self'"
REMOVED = (
    "script", "noscript", "template", "link", "meta", "base", "iframe", "frame", "object", "embed", "video",
    "audio", "svg", "math", "title", "xmp", "noembed", "noframes", "plaintext",
)  # fmt: skip
KEPT_ATTRIBUTES = {
    "class",
    "id",
    "style",
    "colspan",
    "rowspan",
    "hidden",
    "dir",
    "lang",
    "type",
    "value",
    "alt",
}
STYLE = """<style>
html { font: 14px/1.45 system-ui, sans-serif; background: #fff; color: #222; overflow-wrap: anywhere }
img { display: none !important } a { color: #2457a6 }
[data-caes=pagelet] { outline: 3px solid #0b7a62 !important; outline-offset: 2px }
[data-caes=record] { outline: 2px dashed #c2570c !important; outline-offset: -2px }
</style>"""


def preview(page: Page, profile: Profile) -> str:
    """Return the HTML of a page whose content has been found. The page's own tree is left as it is."""
    region, elements = main_region(page, profile), page.outline.elements
    marks = {elements[page.content.node]: "pagelet"}
    for first, end in region.spans if region else ():
        while first < end:
            marks[elements[first]], first = "record", page.outline.ends[first]
    root = copy.deepcopy(page.root)
    for original, element in zip(page.root.iter(), root.iter(), strict=True):
        kept = {
            name: value for name, value in element.items() if name in KEPT_ATTRIBUTES and value.isprintable()
        }
        element.attrib.clear()
        element.attrib.update(kept | ({"data-caes": marks[original]} if original in marks else {}))
    etree.strip_elements(root, *REMOVED, with_tail=False)
    return f"<!doctype html>{STYLE}{etree.tostring(root, method='html', encoding='unicode')}"
