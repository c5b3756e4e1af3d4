"""Where a record leads, and its picture."""

from collections import Counter
from itertools import islice

from caes_spiders.fields.records.regions import Span
from caes_spiders.page import Page
from caes_spiders.page.images import image_url

# How far above a title its link is looked for, and how many of a record's links are counted.
MAX_LEVELS, MAX_LINKS = 8, 50


def find_url(page: Page, span: Span, title_node: int | None) -> str | None:
    """Return where the title leads, or else the record's most used link."""
    for nodes in (title_links(page, span, title_node), page.within("a", *span)[:MAX_LINKS]):
        hrefs = [page.attribute(node, "href") for node in nodes]
        for href in sorted(hrefs, key=Counter(hrefs).__getitem__, reverse=True):
            if not href.startswith("#") and (url := page.absolute(href)):
                return url
    return None


def title_links(page: Page, span: Span, title_node: int | None) -> list[int]:
    """Return the first link in a title or, where it has none, those around it."""
    outline = page.outline
    if title_node is not None and (inside := page.within("a", title_node, outline.ends[title_node])):
        return inside[:1]
    above = islice(page.ancestors(span[0] if title_node is None else title_node), MAX_LEVELS)
    return [node for node in above if outline.tags[node] == "a"]


def find_image(page: Page, span: Span) -> str | None:
    return next(filter(None, (image_url(page, node) for node in page.within("img", *span))), None)
