"""A page's HTML with nothing left in it that runs or loads."""

from collections.abc import Mapping

from lxml import etree

from caes_spiders.page.document import Page
from caes_spiders.page.lxml_copy import lxml_copy

REMOVED = (
    "script", "noscript", "template", "link", "meta", "base", "iframe", "frame", "object", "embed", "video",
    "audio", "svg", "math", "title", "xmp", "noembed", "noframes", "plaintext",
)  # fmt: skip
KEPT_ATTRIBUTES = frozenset({
    "class", "id", "style", "colspan", "rowspan", "hidden", "dir", "lang", "type", "value", "alt",
})  # fmt: skip


def inert_html(page: Page, marks: Mapping[int, str]) -> str:
    """Return the page's HTML, with each node's number as `data-node`, and its mark as `data-caes`."""
    copies = lxml_copy(page.root)
    root = copies[page.root.mem_id]
    for element in root.iter():
        kept = {
            name: value for name, value in element.items() if name in KEPT_ATTRIBUTES and value.isprintable()
        }
        element.attrib.clear()
        element.attrib.update(kept)
    for node, element_id in enumerate(page.outline.element_ids):
        if (copy := copies.get(element_id)) is not None:
            copy.attrib.update(
                {"data-node": str(node)} | ({"data-caes": marks[node]} if node in marks else {})
            )
    etree.strip_elements(root, *REMOVED, with_tail=False)
    return etree.tostring(root, method="html", encoding="unicode")
