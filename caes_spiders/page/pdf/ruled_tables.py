"""Tables whose cells are marked off by drawn lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise, product

from caes_spiders.page.pdf.geometry import (
    Cell,
    Line,
    Rule,
    Sheet,
    Table,
    Word,
    is_number,
    joined,
    lines_of,
    usual_size,
)

# Lines this near each other, in points, are one line or touch.
NEAR = 3.5
# A chart's grid has few cells with text, and a picture has more lines than any table.
LEAST_FILLED, MAX_RULES = 0.3, 600
# Where more of the cells' lines than this have wide gaps, the drawn lines do not mark all the columns.
MOST_GAPPED = 0.3


def ruled_tables(sheet: Sheet) -> tuple[list[Table], list[Word]]:
    """Return the ruled tables of a page, and the words outside them."""
    tables, words = [], sheet.words
    for horizontals, verticals in grids(merged(sheet.horizontals), merged(sheet.verticals)):
        xs = places([rule.place for rule in verticals], horizontals)
        ys = places([rule.place for rule in horizontals], verticals)
        inside = {word for word in words if xs[0] < word.centre < xs[-1] and ys[0] < word.middle < ys[-1]}
        if min(len(xs), len(ys)) < 3:
            continue
        breaks = list(undrawn_rows(inside, xs, ys))
        rules = horizontals + [Rule(y, xs[0], xs[-1]) for y in breaks]
        if cells := grid_cells(inside, xs, sorted(ys + breaks), rules, verticals):
            tables.append(Table(xs[0], ys[0], xs[-1], ys[-1], cells, usual_size(inside)))
            words = [word for word in words if word not in inside]
    return tables, words


def merged(rules: list[Rule]) -> list[Rule]:
    """Return the lines with their pieces, and the two halves of a double line, made one."""
    levels: list[list[Rule]] = []
    for rule in sorted(rules):
        if not levels or rule.place - levels[-1][0].place > NEAR:
            levels.append([])
        levels[-1].append(rule)
    whole = []
    for level in levels:
        first, *others = sorted(level, key=lambda rule: rule.start)
        whole.append(first._replace(place=level[0].place))
        for rule in others:
            if rule.start <= whole[-1].end + NEAR:
                whole[-1] = whole[-1]._replace(end=max(rule.end, whole[-1].end))
            else:
                whole.append(rule._replace(place=level[0].place))
    return whole if len(whole) <= MAX_RULES else []


def reaches(rule: Rule, place: float) -> bool:
    return rule.start - NEAR <= place <= rule.end + NEAR


def grids(horizontals: list[Rule], verticals: list[Rule]) -> list[tuple[list[Rule], list[Rule]]]:
    """Return each set of lines that touch each other, the smallest first, since a frame may hold a table."""
    found: list[tuple[set[Rule], list[Rule]]] = []
    for vertical in verticals:
        met = {
            rule for rule in horizontals if reaches(rule, vertical.place) and reaches(vertical, rule.place)
        }
        touched = [grid for grid in found if grid[0] & met]
        found = [grid for grid in found if not grid[0] & met]
        uprights = [vertical, *(rule for grid in touched for rule in grid[1])]
        found.append((met.union(*(grid[0] for grid in touched)), uprights))
    whole = [(sorted(levels), uprights) for levels, uprights in found if levels]
    return sorted(whole, key=lambda grid: grid[0][-1].place - grid[0][0].place)


def places(drawn: list[float], crossing: list[Rule]) -> list[float]:
    """Return where the grid's lines are. Where it has no frame, the ends of the crossing lines give one."""
    ends = min(rule.start for rule in crossing), max(rule.end for rule in crossing)
    return sorted({*drawn, *(end for end in ends if not min(drawn) - 2 * NEAR < end < max(drawn) + 2 * NEAR)})


def undrawn_rows(words: set[Word], xs: list[float], ys: list[float]) -> Iterator[float]:
    """Yield the heights that part rows of figures with no line between them."""
    bands = defaultdict(list)
    for word in words:
        bands[bisect(ys, word.middle)].append(word)
    for band in bands.values():
        lines = lines_of(band)
        texts = [column_texts(line, xs) for line in lines]
        rows = [
            number
            for number, cells in enumerate(texts)
            if len(cells) > 1 and 1 in cells and 2 * sum(map(is_number, cells.values())) >= len(cells) - 1 > 0
        ]
        if len(rows) > 1:
            for number in range(1, len(lines)):
                goes_on = lines[number].text[0].islower() or 1 not in texts[number]
                if not goes_on:
                    yield (lines[number - 1].middle + lines[number].middle) / 2


def column_texts(line: Line, xs: list[float]) -> dict[int, str]:
    texts: dict[int, str] = defaultdict(str)
    for word in line.words:
        texts[bisect(xs, word.centre)] += word.text
    return texts


def grid_cells(
    words: set[Word], xs: list[float], ys: list[float], horizontals: list[Rule], verticals: list[Rule]
) -> list[Cell]:
    """Return the cells of a grid, or none where it is no table."""
    held = defaultdict(list)
    for word in words:
        held[bisect(ys, word.middle) - 1, bisect(xs, word.centre) - 1].append(word)
    boxes = list(spans(xs, ys, horizontals, verticals))
    contents = [lines_of(word for at in product(*box) for word in held[at]) for box in boxes]
    lines = [line for content in contents for line in content]
    # Rows and columns in which no text begins are only the gaps between lines.
    filled = [box for box, content in zip(boxes, contents, strict=True) if content]
    rows, columns = (sorted({box[side].start for box in filled}) for side in (0, 1))
    if min(len(rows), len(columns)) < 2 or len(filled) < LEAST_FILLED * len(rows) * len(columns):
        return []
    gapped = sum(len(line.phrases) > 1 and is_number(line.phrases[-1].text) for line in lines)
    if gapped > MOST_GAPPED * len(lines):
        return []
    cells = []
    for (down, across), content in zip(boxes, contents, strict=True):
        row, row_end = (bisect(rows, end - 1) for end in (down.start, down.stop))
        column, column_end = (bisect(columns, end - 1) for end in (across.start, across.stop))
        if row < row_end and column < column_end:
            text = joined(line.text for line in content)
            cells.append(Cell(row, column, text, row_end - row, column_end - column))
    return sorted(cells)


def spans(
    xs: list[float], ys: list[float], horizontals: list[Rule], verticals: list[Rule]
) -> Iterator[tuple[range, range]]:
    """Yield the rows and the columns of each cell. It reaches right and down until it meets a line."""
    centres, middles = ([(a + b) / 2 for a, b in pairwise(edges)] for edges in (xs, ys))
    walls = {(r.place, n) for r in verticals for n, y in enumerate(middles) if r.start <= y <= r.end}
    floors = {(r.place, n) for r in horizontals for n, x in enumerate(centres) if r.start <= x <= r.end}
    free = set(product(range(len(middles)), range(len(centres))))
    for row, column in sorted(free):
        if (row, column) not in free:
            continue
        right, below = column + 1, row + 1
        while (row, right) in free and (xs[right], row) not in walls:
            right += 1
        across = range(column, right)
        while all((below, one) in free and (ys[below], one) not in floors for one in across):
            below += 1
        free.difference_update(product(range(row, below), across))
        yield range(row, below), across
