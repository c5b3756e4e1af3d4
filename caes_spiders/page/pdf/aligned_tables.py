"""Tables that only the alignment of their text marks off."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median, mode

from caes_spiders.page.pdf.geometry import Cell, Line, Part, Rule, Table, is_number, joined, usual_size

Span = tuple[float, float]
Row = dict[range, list[str]]
"""The lines of each cell, by its columns."""

# Rows stand no more ems apart than this, and no more lines of one cell stand between them.
ROW_GAP, LONE_LINES = 2.6, 4
# A phrase that crosses a gap in more than this share of the full rows spans columns, as a header may.
CROSSING, SAMPLED_ROWS = 0.15, 40
LEAST_FILLED = 0.45
# In ems: a gap that is wider than a space, and how near a word stands to the edge that it is flush with.
CELL_GAP, FLUSH = 0.35, 0.1
LIST_MARK = re.compile(r"\W|\(?(?:\d{1,2}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)]|\[\w+\]")


def with_tables(lines: Sequence[Line], rules: Sequence[Rule]) -> Iterator[Part]:
    """Yield the lines of one column of text, with those that form a table as that table."""
    start = 0
    while start < len(lines):
        end = table_end(lines, start)
        if end - start > 1 and (table := as_table(lines[start:end], rules)):
            yield table
            start = end
        else:
            yield from lines[start : (start := max(end, start + 1))]


def is_row(line: Line) -> bool:
    first, *others = line.phrases
    return len(others) > 1 or (
        bool(others) and (is_number(others[0].text) or not LIST_MARK.fullmatch(first.text))
    )


def table_end(lines: Sequence[Line], start: int) -> int:
    """Return the end of the rows from a line on. Short lines of one phrase may stand among them."""
    if not is_row(lines[start]):
        return start
    end, widest = start + 1, lines[start]
    for index in range(start + 1, len(lines)):
        line, before = lines[index], lines[index - 1]
        gap = (line.top - before.bottom) / line.size
        if gap > ROW_GAP or index - end >= LONE_LINES:
            break
        if is_row(line):
            end, widest = index + 1, max(line, widest, key=lambda one: len(one.phrases))
            continue
        crossed = sum(overlap((line.left, line.right), (one.left, one.right)) > 0 for one in widest.phrases)
        if crossed > 1 and line.right - line.left > 0.6 * (widest.right - widest.left):
            break
        is_wrapped = line.text[0].islower() or line.left > widest.phrases[0].right
        if index == end and crossed == 1 and is_wrapped and gap < 0.5:
            end += 1
    return end


def overlap(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def find_columns(lines: Sequence[Line]) -> list[Span]:
    """Return the columns: the stretches that phrases cover, less the phrases that span two of another row."""
    rows = [[(one.left, one.right) for one in line.phrases] for line in lines if len(line.phrases) > 1]
    usual = mode(map(len, rows))
    full = [row for row in rows if len(row) == usual][:SAMPLED_ROWS]
    gaps = [(before[1], after[0]) for row in full for before, after in pairwise(row)]
    columns: list[Span] = []
    for left, right, is_short in sorted({(*span, len(row) < usual) for row in rows for span in row}):
        crossed = sum(left < start and end < right for start, end in gaps)
        if crossed > (0 if is_short else CROSSING * len(full)):
            continue
        if columns and left < columns[-1][1]:
            columns[-1] = (columns[-1][0], max(right, columns[-1][1]))
        else:
            columns.append((left, right))
    return columns


def split_at_columns(phrase: Line, columns: list[Span]) -> list[Line]:
    """Part two cells that nearly touch, as where a column set flush right meets one set flush left."""
    parts = [[phrase.words[0]]]
    for before, word in pairwise(phrase.words):
        is_wide = word.left - before.right > CELL_GAP * word.size and not word.is_fixed_pitch
        if is_wide and any(abs(word.left - left) < FLUSH * word.size for left, _ in columns):
            parts.append([])
        parts[-1].append(word)
    return [Line(words) for words in parts]


def cells_of(line: Line, columns: list[Span]) -> Row:
    row: Row = {}
    for phrase in (part for whole in line.phrases for part in split_at_columns(whole, columns)):
        shared = [overlap((phrase.left, phrase.right), column) for column in columns]
        under = [number for number, width in enumerate(shared) if width > 0] or [shared.index(max(shared))]
        place = range(under[0], under[-1] + 1 if under[0] or len(line.phrases) > 1 else 1)
        last = next(reversed(row), None)
        if last and last.stop > place.start:
            row[range(last.start, max(last.stop, place.stop))] = [*row.pop(last), phrase.text]
        else:
            row[place] = [phrase.text]
    return row


def as_table(lines: Sequence[Line], rules: Sequence[Rule]) -> Table | None:
    columns = find_columns(lines)
    if len(columns) < 2:
        return None
    left, right = columns[0][0], columns[-1][1]
    drawn = [rule.place for rule in rules if overlap((rule.start, rule.end), (left, right)) > 0]
    rows = table_rows(lines, columns, drawn)
    full = [row for row in rows if len(row) > 1]
    has_figures = any(is_number(texts[0]) for row in full for place, texts in row.items() if place.start)
    if len(full) < 2 + (len(columns) == 2) or sum(map(len, full)) < LEAST_FILLED * len(full) * len(columns):
        return None
    # Code lines up too, and the wide spaces of justified text nearly do.
    is_ragged = len(full) < 3 and any(len(place) > 1 for row in full for place in row)
    if not has_figures and (is_ragged or all(line.is_fixed_pitch for line in lines)):
        return None
    cells = []
    for number, row in enumerate(rows):
        taken = {column for place in row for column in place}
        cells += [Cell(number, place.start, joined(texts), 1, len(place)) for place, texts in row.items()]
        cells += [Cell(number, column, "") for column in range(len(columns)) if column not in taken]
    return Table(left, lines[0].top, right, lines[-1].bottom, sorted(cells), usual_size(lines))


def table_rows(lines: Sequence[Line], columns: list[Span], drawn: list[float]) -> list[Row]:
    """Return the rows, where the lines of a wrapped cell are one row."""
    found = [cells_of(line, columns) for line in lines]
    steps = [after.middle - before.middle for before, after in pairwise(lines)]
    is_ruled = [any(before.middle < y < after.middle for y in drawn) for before, after in pairwise(lines)]
    body = next((number for number, row in enumerate(found) if starts_body(row)), 0)
    rows = found[:1]
    for number, (row, step, has_rule) in enumerate(zip(found[1:], steps, is_ruled, strict=True), 1):
        last = rows[-1]
        fits = all(place in last or not any(overlaps(place, other) for other in last) for place in row)
        is_near = step < 1.45 * lines[number].size and not has_rule
        is_tight = step < 0.75 * median(steps)
        if fits and is_near and (number < body <= 6 or is_tight or continues(last, row)):
            for place, texts in row.items():
                last.setdefault(place, []).extend(texts)
        else:
            rows.append(row)
    return rows


def overlaps(one: range, other: range) -> bool:
    return one.start < other.stop and other.start < one.stop


def starts_body(row: Row) -> bool:
    """Tell whether a line has a name in its first column, and then figures or nothing."""
    first, *others = row
    return first.start == 0 and 2 * sum(is_number(row[place][0]) for place in others) >= max(len(others), 1)


def continues(last: Row, row: Row) -> bool:
    """Tell whether a line holds the rest of the cells above it."""
    shared = [place for place in row if place in last]
    if any(is_number(row[place][0]) and is_number(last[place][-1]) for place in shared):
        return False
    first = next(iter(row))
    is_lower = row[first][0][0].islower() or row[first][0][0] == "("
    return first.start > 0 or (is_lower and (len(row) != len(last) or len(row) == 1))
