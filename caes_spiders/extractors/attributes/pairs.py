"""Pairs that a page's structure or markup states."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from caes_spiders.page import Inside, Page
from caes_spiders.page.markup import text_at

MAX_NAME_LENGTH, MAX_VALUE_LENGTH, MAX_VALUE_RUNS = 60, 400, 60
# Outside tables and definition lists, a longer value is a paragraph under its heading.
MAX_LOOSE_LENGTH = 160
FURNITURE = Inside.NAV | Inside.FOOTER | Inside.CONTROL
COLON = re.compile(r"([^:：]{2,60}?) ?(?::\s|：|:(?=[^\W\d]|\d(?!\d:|\d\b)))\s*(\S.*)")
SENTENCE = re.compile(r"[.!?] [A-Z]|[!?]$|https?$|^\d(?:\. | [Ss]tars?$)|^Note$")
HAS_LETTER = re.compile(r"[^\W\d]")
SPECIFICATION_NAME = re.compile(r"spec|attr|param|propert|charact|detail|feature|tech|fact", re.IGNORECASE)
# Groups that the block model scores below this are kept only where they are long or named as specifications.
LEAST_SCORE, LONG_GROUP = 0.08, 8
MAX_USES = 3
PROPERTIES = ("color", "material", "model", "size", "weight", "width", "height", "depth")


class Pair(NamedTuple):
    name: str
    value: str
    source: str
    node: int = 0


def declared_pairs(page: Page) -> Iterator[Pair]:
    for product in page.markup.of_type("Product", "ProductGroup")[:1]:
        for item in page.markup.parts(product, "additionalProperty"):
            if (name := text_at(item, "name")) and (value := text_at(item, "value")):
                yield Pair(name, f"{value} {text_at(item, 'unitText') or ''}".strip(), "markup")
        for name in PROPERTIES:
            unit = next((text_at(part, "unitText") for part in page.markup.parts(product, name)), None)
            if value := text_at(product, name):
                yield Pair(name, f"{value} {unit or ''}".strip(), "markup")


def shown_pairs(page: Page) -> list[Pair]:
    """Return the pairs of tables, definition lists, rows of other elements and lines with a colon."""
    groups = [*table_groups(page), *definition_groups(page), *row_groups(page), *line_groups(page)]
    sound = ([pair for pair in map(tidied, group) if is_pair(page, pair)] for group in groups)
    kept = (
        group for group, whole in zip(sound, groups, strict=True) if is_specification(page, group, len(whole))
    )
    pairs = sorted((pair for group in kept for pair in group), key=lambda pair: pair.node)
    # A name with many values belongs to each review or to each other product.
    uses = Counter(name for name, _ in {pair[:2] for pair in pairs})
    return [pair for pair in pairs if uses[pair.name] <= MAX_USES]


def tidied(pair: Pair) -> Pair:
    return pair._replace(name=pair.name.strip(" :：•*-–"), value=pair.value.lstrip(" :："))


def is_pair(page: Page, pair: Pair) -> bool:
    outline = page.outline
    flags = outline.flags[outline.run_nodes[min(outline.starts[pair.node], len(outline.runs) - 1)]]
    fits = 0 < len(pair.name) <= MAX_NAME_LENGTH and 0 < len(pair.value) <= MAX_VALUE_LENGTH
    is_name = HAS_LETTER.search(pair.name) and pair.name.count(" ") < 8 and not SENTENCE.search(pair.name)
    is_loose = pair.source in ("rows", "list") and (flags & Inside.LINK or len(pair.value) > MAX_LOOSE_LENGTH)
    is_group = pair.source == "rows" and ": " in pair.value.lstrip(":")
    return bool(
        fits
        and is_name
        and not is_loose
        and not is_group
        and not flags & FURNITURE
        and pair.name != pair.value
    )


def is_specification(page: Page, group: list[Pair], rows: int) -> bool:
    """Tell a list of properties from a basket, opening hours, a form or reviewers' details."""
    if not group or 2 * len(group) < rows or 2 * len({pair.name for pair in group}) <= len(group):
        return False
    nodes = [
        group[0].node,
        *(above for above, _ in zip(page.ancestors(group[0].node), range(5), strict=False)),
    ]
    named = any(
        SPECIFICATION_NAME.search(f"{page.outline.classes[n][:100]} {page.outline.elements[n].get('id')}")
        for n in nodes
    )
    score = max(page.content.scores[page.blocks_of(pair.node).start] for pair in group)
    if group[0].source == "rows" and len(group) < (2 if named else 3):
        return False
    return bool(
        score >= LEAST_SCORE * (1 if len(group) > 1 else 5) or len(group) >= (2 if named else LONG_GROUP)
    )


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
        outline.elements[filled[0]].get("rowspan") or [outline.tags[c] for c in filled] == ["th", "td", "td"]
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


def row_groups(page: Page) -> Iterator[list[Pair]]:
    """Yield like elements that each hold a name and a value, or that alternate between the two."""
    outline = page.outline
    families: dict[int, list[int]] = defaultdict(list)
    for node, (start, stop) in enumerate(zip(outline.starts, outline.stops, strict=True)):
        if stop > start and node and not outline.flags[node] & (FURNITURE | Inside.LINK):
            families[outline.parents[node]].append(node)
    groups: dict[object, list[Pair]] = defaultdict(list)
    for parent, family in families.items():
        name = family[0]
        if (
            outline.tags[name] in ("td", "th", "dt", "tr", "tbody")
            or outline.starts[name] > outline.starts[parent]
            or outline.stops[name] - outline.starts[name] > 2
        ):
            continue
        looks = [(outline.tags[node], outline.classes[node]) for node in family]
        if (
            len(family) > 3
            and len(family) % 2 == 0
            and len(set(looks[::2])) == len(set(looks[1::2])) == 1
            and looks[0] != looks[1]
        ):
            groups[parent] = [
                Pair(short_text(page, n), short_text(page, v), "rows", n)
                for n, v in zip(family[::2], family[1::2], strict=True)
            ]
        elif (
            len(family) <= 2
            and 0 < outline.stops[parent] - outline.stops[name] <= MAX_VALUE_RUNS
            and len(page.blocks_of(parent)) < 8
        ):
            value = " ".join("".join(outline.runs[outline.stops[name] : outline.stops[parent]]).split())
            if not (outline.flags[name] & Inside.HEADING and len(value) > 80) and not (
                outline.tags[parent] == "p" and len(value) > 120
            ):
                groups[page.tag_paths[name], outline.classes[name][:12], outline.classes[parent][:4]].append(
                    Pair(page.text_of(name), value, "rows", name)
                )
    yield from groups.values()


def line_groups(page: Page) -> Iterator[list[Pair]]:
    """Yield lines of the form "Name: value" that stand together."""
    outline = page.outline
    groups: dict[int, list[Pair]] = defaultdict(list)
    for block in page.blocks:
        if (":" in block.text or "：" in block.text) and not outline.flags[block.node] & (
            Inside.PRE | Inside.HEADING
        ):
            for run, line in page.lines_of(block):
                if len(line) < 250 and (match := COLON.fullmatch(line)) and match[1].count(" ") < 5:
                    groups[outline.parents[block.node]].append(
                        Pair(match[1], match[2], "list", outline.run_nodes[run])
                    )
    yield from groups.values()
