"""Groups of what may be names and values, as tables, definition lists, rows and lines arrange them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.outline import folded

MAX_NAME_RUNS, MAX_VALUE_RUNS, ROW_BLOCKS = 2, 60, 8
# A longer text after a heading, or in a paragraph, is prose rather than a value.
MAX_HEADED_LENGTH, MAX_PARAGRAPH_LENGTH = 80, 120
LINE_LENGTH, MAX_NAME_WORDS = 250, 5
# Rows are alike where so many characters of their names' classes, and of their own, are.
NAME_CLASS_LENGTH, ROW_CLASS_LENGTH = 12, 4
COLON = re.compile(r"([^:：]{2,60}?) ?(?::\s|：|:(?=[^\W\d]|\d(?!\d:|\d\b)))\s*(\S.*)")
# One line may hold several pairs, as in "Item: 52783 | Model: K2".
NEXT_PAIR = re.compile(r" [|•·] (?=[^\W\d][^:|•·]{1,30}: )")


class Pair(NamedTuple):
    name: str
    value: str
    source: str
    node: int = 0


def pair_groups(page: Page) -> list[list[Pair]]:
    return [*table_groups(page), *definition_groups(page), *row_groups(page), *line_groups(page)]


def short_text(page: Page, node: int) -> str:
    return (
        page.text_of(node) if page.outline.stops[node] - page.outline.starts[node] <= MAX_VALUE_RUNS else ""
    )


def table_groups(page: Page) -> Iterator[list[Pair]]:
    outline = page.outline
    tables: dict[int, list[list[int]]] = defaultdict(list)
    for row in page.nodes("tr"):
        tables[outline.parents[row]].append(
            [cell for cell in page.children(row) if outline.tags[cell] in ("td", "th")]
        )
    for rows in tables.values():
        is_header = [all(outline.tags[cell] == "th" for cell in cells) for cells in rows]
        if len(rows) == 2 and is_header == [True, False] and len(rows[0]) == len(rows[1]) > 2:
            couples = list(zip(*rows, strict=True))
        else:
            couples = [
                couple
                for cells, header in zip(rows, is_header, strict=True)
                if not header
                for couple in row_couples(page, cells)
            ]
        yield [
            Pair(short_text(page, name), short_text(page, value), "table", name) for name, value in couples
        ]


def row_couples(page: Page, cells: list[int]) -> list[tuple[int, int]]:
    """Return a row's name and value cells: it may open with its group's heading, or hold several pairs."""
    outline = page.outline
    filled = [
        cell for cell in cells if outline.stops[cell] > outline.starts[cell] and short_text(page, cell) != ":"
    ]
    if len(filled) == 3 and (
        page.attribute(filled[0], "rowspan") or [outline.tags[c] for c in filled] == ["th", "td", "td"]
    ):
        return [(filled[1], filled[2])] if not page.text_of(filled[1])[:1].isdigit() else []
    couples = list(zip(filled[::2], filled[1::2], strict=False)) if len(filled) % 2 == 0 else []
    looks = {
        (outline.tags[cell], outline.classes[cell], outline.flags[outline.run_nodes[outline.starts[cell]]])
        for cell in filled
    }
    marked = len(looks) == 2 or all(short_text(page, name).endswith(":") for name, _ in couples)
    worded = (
        len(filled) == 4
        and not any(short_text(page, name)[:1].isdigit() for name, _ in couples)
        and len(looks) == 1
    )
    return couples if len(couples) == 1 or marked or worded else []


def definition_groups(page: Page) -> Iterator[list[Pair]]:
    outline = page.outline
    groups: dict[int, list[Pair]] = defaultdict(list)
    for term in page.nodes("dt"):
        values, node = [], outline.ends[term]
        while node < outline.ends[outline.parents[term]] and outline.tags[node] == "dd":
            values.append(short_text(page, node))
            node = outline.ends[node]
        groups[page.tag_paths[term]].append(
            Pair(short_text(page, term), ", ".join(filter(None, values)), "definitions", term)
        )
    yield from groups.values()


def row_families(page: Page) -> dict[int, list[int]]:
    """Return the children with text of each node that opens with a short one and has more text after it."""
    measures = page.measures
    starts, stops = measures.node_starts, measures.node_stops
    is_member = (stops > starts) & (measures.node_flags & (FURNITURE | Inside.CONTROL | Inside.LINK) == 0)
    nodes = np.flatnonzero(is_member[1:]) + 1
    parents = measures.node_parents.take(nodes)
    starts, stops, outer_starts, outer_stops = starts[nodes], stops[nodes], starts[parents], stops[parents]
    is_name = (starts == outer_starts) & (stops - starts <= MAX_NAME_RUNS) & (stops < outer_stops)
    families: dict[int, list[int]] = {parent: [] for parent in parents[is_name].tolist()}
    for node, parent in zip(nodes.tolist(), parents.tolist(), strict=True):
        if parent in families:
            families[parent].append(node)
    return families


def row_groups(page: Page) -> Iterator[list[Pair]]:
    """Yield like elements that each hold a name and a value, or that alternate between the two."""
    outline = page.outline
    alike: dict[object, list[int]] = defaultdict(list)
    for parent, family in row_families(page).items():
        name = family[0]
        if outline.tags[name] in ("td", "th", "dt", "tr", "tbody"):
            continue
        if len(family) > 3 and len(family) % 2 == 0 and alternates(page, family):
            yield [
                Pair(short_text(page, n), short_text(page, v), "rows", n)
                for n, v in zip(family[::2], family[1::2], strict=True)
            ]
        elif len(family) <= 2 and 0 < outline.stops[parent] - outline.stops[name] <= MAX_VALUE_RUNS:
            look = outline.classes[name][:NAME_CLASS_LENGTH], outline.classes[parent][:ROW_CLASS_LENGTH]
            alike[page.tag_paths[name], look].append(name)
    for names in alike.values():
        if len(names) > 1:
            yield [pair for name in names if (pair := row_pair(page, name))]


def row_pair(page: Page, name: int) -> Pair | None:
    """Return a node's text with the rest of its parent's, unless that is prose."""
    outline, parent = page.outline, page.outline.parents[name]
    if len(page.blocks_of(parent)) >= ROW_BLOCKS:
        return None
    value = folded("".join(outline.runs[outline.stops[name] : outline.stops[parent]]))
    is_headed = outline.flags[name] & Inside.HEADING and len(value) > MAX_HEADED_LENGTH
    is_paragraph = outline.tags[parent] == "p" and len(value) > MAX_PARAGRAPH_LENGTH
    return None if is_headed or is_paragraph else Pair(page.text_of(name), value, "rows", name)


def alternates(page: Page, family: list[int]) -> bool:
    looks = [(page.outline.tags[node], page.outline.classes[node]) for node in family]
    return looks[0] != looks[1] and looks[2:] == looks[:-2]


def line_groups(page: Page) -> Iterator[list[Pair]]:
    """Yield lines of the form "Name: value" that stand together."""
    outline = page.outline
    groups: dict[int, list[Pair]] = defaultdict(list)
    for block in page.blocks:
        if (":" in block.text or "：" in block.text) and not outline.flags[block.node] & (
            Inside.PRE | Inside.HEADING
        ):
            for run, line in page.lines_of(block):
                for part in NEXT_PAIR.split(line) if len(line) < LINE_LENGTH else ():
                    if (match := COLON.fullmatch(part)) and match[1].count(" ") < MAX_NAME_WORDS:
                        groups[outline.parents[block.node]].append(
                            Pair(match[1], match[2], "list", outline.run_nodes[run])
                        )
    yield from groups.values()
