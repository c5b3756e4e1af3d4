"""Records' texts in columns, by each text's path inside its record, so that a gap shifts nothing."""

from collections import Counter
from typing import TypeAlias

from caes_spiders.extractors.records.regions import Span
from caes_spiders.page import Page

Column: TypeAlias = tuple[int, int]

MAX_COLUMNS = 40
# Text in these belongs with the text around it: a search engine's bold keywords are no column.
HIGHLIGHT_TAGS = frozenset({"b", "strong", "em", "i", "mark", "sup", "sub", "wbr", "br"})


def aligned_cells(page: Page, spans: list[Span]) -> list[list[str | None]]:
    """Return a row for each record, all of one length."""
    paths: dict[tuple[int, str, str], int] = {}
    rows = [record_cells(page, span, paths) for span in spans]
    common = {
        column for column, _ in Counter(column for row in rows for column in row).most_common(MAX_COLUMNS)
    }
    order: list[Column] = []
    for layout in dict.fromkeys(
        tuple(column for column in row if column in common) for row in sorted(rows, key=len, reverse=True)
    ):
        place = 0
        for column in layout:
            if column not in order:
                order.insert(place, column)
            place = order.index(column) + 1
    return [[row.get(column) for column in order] for row in rows]


def record_cells(page: Page, span: Span, paths: dict[tuple[int, str, str], int]) -> dict[Column, str]:
    outline, (first, end) = page.outline, span
    path: dict[int, int] = {}
    holder: dict[int, int] = {}
    siblings = 0
    for node in range(first, end):
        parent, tag = outline.parents[node], outline.tags[node]
        if parent < first:  # The record's own class is left out, as promoted records have another.
            siblings += 1
            path[node], holder[node] = -siblings, node
        elif tag in HIGHLIGHT_TAGS and not outline.classes[node]:
            path[node], holder[node] = path[parent], holder[parent]
        else:
            look = page.looks[node]
            if tag in ("td", "th"):  # An empty cell still takes its place.
                look = str(path.get(-parent - 1, 0))
                path[-parent - 1] = int(look) + 1
            path[node], holder[node] = paths.setdefault((path[parent], tag, look), len(paths)), node
    texts: dict[int, list[str]] = {}
    for run in page.runs_of(first, end):
        texts.setdefault(holder.get(outline.run_nodes[run], first), []).append(outline.runs[run])
    seen: Counter[int] = Counter()
    cells = {}
    for node, runs in texts.items():
        seen[path[node]] += 1
        cells[path[node], seen[path[node]]] = " ".join("".join(runs).split())
    return cells
