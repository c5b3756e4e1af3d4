"""Which parts of different records correspond: those with the same path inside their record."""

from collections import Counter
from typing import TypeAlias

from caes_spiders.fields.records.regions import Span
from caes_spiders.page import Page

# A path's number, and which of a record's nodes with that path it is.
Column: TypeAlias = tuple[int, int]

# Text in these belongs with the text around it: a search engine's bold keywords are no column.
HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "sup", "sub", "wbr", "br"})
TABLE_CELLS = ("td", "th")


class Columns:
    """Numbers the paths of one list's records."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.numbers: dict[tuple[int, str, str | int], int] = {}

    def of(self, span: Span) -> dict[int, Column]:
        """Return the column of each node of a record that holds text. A highlight has none."""
        outline, first = self.page.outline, span[0]
        paths: dict[int, int] = {}
        cells: Counter[int] = Counter()
        seen: Counter[int] = Counter()
        columns = {}
        for node in range(*span):
            parent, tag = outline.parents[node], outline.tags[node]
            is_top = parent < first
            if is_top or tag in TABLE_CELLS:  # These go by their place, which an empty one takes too.
                cells[parent] += 1
            if outline.starts[node] == outline.stops[node]:
                continue
            if is_top:  # The record's own class is left out, as promoted records have another.
                paths[node] = -cells[parent]
            elif tag in HIGHLIGHT_TAGS and not outline.classes[node]:
                paths[node] = paths[parent]
                continue
            else:
                step = (paths[parent], tag, cells[parent] if tag in TABLE_CELLS else self.page.looks[node])
                paths[node] = self.numbers.setdefault(step, len(self.numbers))
            seen[paths[node]] += 1
            columns[node] = paths[node], seen[paths[node]]
        return columns
