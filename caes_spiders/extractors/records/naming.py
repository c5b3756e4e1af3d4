"""A record's title, address, price and picture."""

import re
from collections import Counter
from itertools import islice

from caes_spiders.extractors.records.regions import Span
from caes_spiders.page import Inside, Page
from caes_spiders.page.images import image_url
from caes_spiders.page.money import Price, find_prices, page_currency
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Record

TITLE_NAME = re.compile(r"title|name|heading|headline|subject", re.IGNORECASE)
OTHER_NAME = re.compile(r"sub.?title|sku|brand|vendor|manufacturer", re.IGNORECASE)
TITLE_TAGS = frozenset({"a", "h1", "h2", "h3", "h4", "h5", "h6"})
HAS_WORD = re.compile(r"[^\W\d]{2}")
MAX_TITLE_LENGTH = 300
# Nodes of a record that are looked at for its title and link.
REACH = 150


def named_records(page: Page, spans: list[Span], cells: list[list[str | None]]) -> list[Record]:
    # A text that most records have is a button or a badge, and names none of them.
    counts = Counter(text for row in cells for text in set(row))
    usual = {text for text, count in counts.items() if count > max(len(spans) / 2, 1)}
    return [named_record(page, span, row, usual) for span, row in zip(spans, cells, strict=True)]


def named_record(page: Page, span: Span, cells: list[str | None], usual: set[str | None]) -> Record:
    runs = page.runs_of(*span)
    title_node, title = find_title(page, span, usual)
    price, regular = current_and_regular(find_prices(page, runs.start, runs.stop))
    images = (image_url(page, node) for node in page.within("img", *span))
    return {
        **blank(Record),
        "title": title or first_line(page, runs, usual),
        "url": find_url(page, span, title_node),
        "price": price.amount if price else None,
        "regular_price": regular.amount if regular else None,
        "currency": page_currency(page, price.sign) if price else None,
        "image": next(filter(None, images), None),
        "text": " ".join("".join(page.outline.runs[runs.start : runs.stop]).split()),
        "cells": cells,
    }


def find_title(page: Page, span: Span, usual: set[str | None]) -> tuple[int, str | None]:
    """Return the node and text of the heading, link or named element that best serves as a title."""
    outline, best = page.outline, (0.0, span[0], None)
    found: list[tuple[float, int, str | None]] = [best]
    for node in islice(range(*span), REACH):
        tag, named = outline.tags[node], TITLE_NAME.search(outline.classes[node][:100])
        if not (tag in TITLE_TAGS or named) or len(page.blocks_of(node)) != 1:
            continue
        text, flags = page.text_of(node), outline.flags[outline.run_nodes[outline.starts[node]]]
        if len(text) <= MAX_TITLE_LENGTH and text not in usual and HAS_WORD.search(text):
            merit = (
                2 * bool(flags & Inside.HEADING)
                + bool(named)
                + bool(flags & Inside.LINK)
                + min(len(text), 40) / 30
                - 2 * bool(OTHER_NAME.search(outline.classes[node][:100]))
            )
            found.append((merit - 2 * bool(flags & Inside.HIDDEN) - len(found) / 8, node, text))
    return max(found, key=lambda entry: entry[0])[1:]


def first_line(page: Page, runs: range, usual: set[str | None]) -> str | None:
    """Return a record's first telling text: a whole line where that is short and has no price."""
    for run in runs:
        block, text = page.blocks[page.run_blocks[run]], " ".join(page.outline.runs[run].split())
        fits = runs.start <= block.start and block.stop <= runs.stop and len(block.text) <= MAX_TITLE_LENGTH
        if fits and not find_prices(page, block.start, block.stop):
            text = next(line for start, line in reversed(page.lines_of(block)) if start <= run)
        if text not in usual and HAS_WORD.search(text):
            return text
    return None


def find_url(page: Page, span: Span, title_node: int) -> str | None:
    """Return where the title leads, or else the record's most used link."""
    outline = page.outline
    around = [node for node in islice(page.ancestors(title_node), 8) if outline.tags[node] == "a"]
    inside = page.within("a", title_node, outline.ends[title_node])[:1] if title_node > span[0] else []
    for nodes in (inside or around, page.within("a", *span)[:REACH]):
        addresses = Counter(page.attribute(node, "href") for node in nodes)
        for address, _ in addresses.most_common():
            if not address.startswith("#") and (url := page.absolute(address)):
                return url
    return None


def current_and_regular(prices: list[Price]) -> tuple[Price | None, Price | None]:
    """Return what a buyer pays, and the higher price that it replaces."""
    prices = [price for price in prices if not price.aside]
    current = [price for price in prices if not price.old and not price.net] or prices[-1:]
    if not current:
        return None, None
    price = next((price for price in current if price.sign), current[0])
    # Two bare prices side by side are a reduction, unless words or a dash make them a range.
    beside = [
        other
        for other in current
        if 0 < other.run - price.run <= 2 and price.value / 3 < other.value < price.value
    ]
    if beside and not any(other.old and other.value > price.value for other in prices):
        return beside[0], price
    return price, next((other for other in prices if other.old and other.value > price.value), None)
