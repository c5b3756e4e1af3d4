"""One page's HTML with parts of other pages put into it."""

from collections.abc import Sequence

from lxml import etree

from caes_spiders.page.document import Page
from caes_spiders.page.lxml_copy import lxml_copy


def html_with(page: Page, anchor: int, additions: Sequence[tuple[Page, Sequence[int]]]) -> str:
    """Return the page's HTML with some nodes of other pages after one of its own."""
    copies = lxml_copy(page.root)
    last = copies[page.outline.element_ids[anchor]]
    for other, nodes in additions:
        others = lxml_copy(other.root)
        for node in nodes:
            added = others[other.outline.element_ids[node]]
            added.tail = None
            last.addnext(added)
            last = added
    return etree.tostring(
        copies[page.root.mem_id], method="html", encoding="unicode", doctype="<!doctype html>"
    )
