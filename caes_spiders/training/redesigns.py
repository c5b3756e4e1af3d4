"""Pages as a shop might change them: with other class names, with more rows, or without a value."""

import re
import zlib
from collections.abc import Iterable

from caes_spiders.page import Page

NAMES = re.compile(r"""(\s(?:class|id)=)(["'])([^"'<>]*)\2""")


def renamed(page: Page, nodes: Iterable[int]) -> Page:
    """Return the page with other words for the classes and ids that these nodes have."""
    names = {
        name for node in nodes for kind in ("class", "id") for name in page.attribute(node, kind).split()
    }

    def rename(attribute: re.Match[str]) -> str:
        words = (
            f"n{zlib.crc32(word.encode()):x}"[:4] if word in names else word for word in attribute[3].split()
        )
        return f"{attribute[1]}{attribute[2]}{' '.join(words)}{attribute[2]}"

    return Page(NAMES.sub(rename, page.html), page.url)


def with_rows_before(page: Page, nodes: Iterable[int]) -> Page:
    """Return the page with a new row before each of these."""
    copy = Page(page.html, page.url)
    for row in [found.root for node in nodes for found in copy.selector.xpath(page.xpath_of(node))]:
        new = row.makeelement(row.tag)
        holder = new.makeelement("td") if row.tag == "tr" else new
        holder.text = "Gift wrap: on request"
        if holder is not new:
            new.append(holder)
        row.addprevious(new)
    return Page(copy.selector.get(), page.url)


def without(page: Page, nodes: Iterable[int], *, only_emptied: bool = False) -> Page:
    copy = Page(page.html, page.url)
    for row in [found.root for node in nodes for found in copy.selector.xpath(page.xpath_of(node))]:
        row.clear(keep_tail=True)
        row.tag = row.tag if only_emptied else "template"
    return Page(copy.selector.get(), page.url)


def row_of(page: Page, node: int) -> int:
    """Return the row or block that holds a node's text."""
    outline = page.outline
    block = page.blocks[page.run_blocks[outline.starts[node]]].node
    row = min(block, node)
    return outline.parents[row] if outline.tags[row] in ("td", "th") else row
