"""A page's HTML with nothing left in it that runs or loads."""

import copy
from collections.abc import Mapping

from lxml import etree

from caes_spiders.page.document import Page

REMOVED = (
    "script", "noscript", "template", "link", "meta", "base", "iframe", "frame", "object", "embed", "video",
    "audio", "svg", "math", "title", "xmp", "noembed", "noframes", "plaintext",
)  # fmt: skip
KEPT_ATTRIBUTES = frozenset({
    "class", "id", "style", "colspan", "rowspan", "hidden", "dir", "lang", "type", "value", "alt",
})  # fmt: skip


def inert_html(page: Page, marks: Mapping[int, str]) -> str:
    """Return the page's HTML, in which each marked node has its mark as `data-caes`."""
    marked = {page.outline.elements[node]: mark for node, mark in marks.items()}
    root = copy.deepcopy(page.root)
    for original, element in zip(page.root.iter(), root.iter(), strict=True):
        kept = {
            name: value for name, value in element.items() if name in KEPT_ATTRIBUTES and value.isprintable()
        }
        element.attrib.clear()
        element.attrib.update(kept | ({"data-caes": marked[original]} if original in marked else {}))
    etree.strip_elements(root, *REMOVED, with_tail=False)
    return etree.tostring(root, method="html", encoding="unicode")
