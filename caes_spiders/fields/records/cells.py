"""Records' texts as the rows of a table, so that a gap in one record shifts nothing."""

from collections import Counter
from collections.abc import Iterable

from caes_spiders.fields.records.alignment import Column
from caes_spiders.page import Page

MAX_COLUMNS = 40


def cells_of(page: Page, runs: range, columns: dict[int, Column]) -> dict[Column, str]:
    """Return the text that stands directly in each column of one record."""
    outline, top = page.outline, next(iter(columns), 0)
    pieces: dict[int, list[str]] = {}
    for run in runs:
        node = outline.run_nodes[run]
        while node > top and node not in columns:
            node = outline.parents[node]
        pieces.setdefault(max(node, top), []).append(outline.runs[run])
    return {
        columns[node]: " ".join("".join(texts).split()) for node, texts in pieces.items() if node in columns
    }


def aligned(rows: list[dict[Column, str]]) -> list[list[str | None]]:
    """Return the rows with one length, in the most used columns."""
    uses = Counter(column for row in rows for column in row)
    kept = {column for column, _ in uses.most_common(MAX_COLUMNS)}
    fullest_first = sorted(rows, key=len, reverse=True)
    order = merged_order(dict.fromkeys(tuple(filter(kept.__contains__, row)) for row in fullest_first))
    return [[row.get(column) for column in order] for row in rows]


def merged_order(layouts: Iterable[tuple[Column, ...]]) -> list[Column]:
    """Return all columns in one order. A new one goes after the column that it follows in its own row."""
    order: list[Column] = []
    for layout in layouts:
        place = 0
        for column in layout:
            if column not in order:
                order.insert(place, column)
            place = order.index(column) + 1
    return order
