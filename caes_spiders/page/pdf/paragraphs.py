"""A PDF's lines, joined into paragraphs, with its running headers and page numbers left out."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from caes_spiders.page.pdf.geometry import BULLET, Line, Part, Table, joined, usual_size

PAGE_NUMBER = re.compile(r"\W*(?:[^\W\d]+\.? )?\d+(?: ?(?:/|[^\W\d]{1,3}) ?\d+)?\W*")
NUMBERED = re.compile(r"\(?(?:\d{1,2}|[a-z])[.)]|\[\d+\]")
SENTENCE_ENDS = tuple('.!?:。"”)')
# So many parts at the top of a page, and at its bottom, may be its running header and footer.
MARGIN_PARTS, LEAST_PAGES = 2, 3
# A line in larger type, such as "Chapter 2", is a heading even where it counts the pages.
LARGEST_MARGIN_TYPE = 12.5
# Lines this much further apart than usual are of two paragraphs.
PARAGRAPH_GAP = 1.2


@dataclass
class Paragraph:
    lines: list[Line]

    @property
    def text(self) -> str:
        return joined(line.text for line in self.lines)

    @property
    def size(self) -> float:
        return usual_size(self.lines)

    @property
    def is_item(self) -> bool:
        return starts_item(self.lines[0])

    @property
    def is_code(self) -> bool:
        return all(line.is_fixed_pitch for line in self.lines)


def without_margins(pages: Sequence[list[Part]]) -> list[list[Part]]:
    """Return the pages without their numbers, and with a running header or footer only on the first."""
    margins = [
        [(line, margin_keys(line, number)) for line in margin_lines(parts)]
        for number, parts in enumerate(pages)
    ]
    counts = Counter(key for lines in margins for key in {key for _, keys in lines for key in keys})
    least = max(2, min(LEAST_PAGES, len(pages)))
    dropped = {
        id(line)
        for number, lines in enumerate(margins)
        for line, keys in lines
        if any(counts[key] >= least for key in keys) and (number or PAGE_NUMBER.fullmatch(line.text))
    }
    return [[part for part in parts if id(part) not in dropped] for parts in pages]


def margin_lines(parts: list[Part]) -> Iterator[Line]:
    """Yield the lines at the top and at the bottom of a page that a gap sets off from the rest."""
    ordered = sorted(parts, key=lambda part: part.top)
    for edge in (ordered[: MARGIN_PARTS + 1], ordered[: -MARGIN_PARTS - 2 : -1]):
        outer = []
        for part, inner in pairwise(edge):
            if not isinstance(part, Line):
                break
            outer.append(part)
            if max(inner.top - part.bottom, part.top - inner.bottom) > 0.8 * part.size:
                yield from outer
                outer = []


def margin_keys(line: Line, page: int) -> list[tuple[object, ...]]:
    """Return what a running line shares with those of other pages: its text, or the page's number."""
    height, text = round(line.top / 6), line.text
    numbers = [] if line.size > LARGEST_MARGIN_TYPE else list(re.finditer(r"\b\d{1,4}\b", text))
    # A header may name its chapter, so a number at one end of the line needs no more in common.
    counted = [
        (
            height,
            int(found[0]) - page,
            text[: found.start()] if 0 < found.start() < len(text) - len(found[0]) else "",
        )
        for found in numbers
    ]
    return [(height, text), *counted]


def paragraphs_of(pages: Sequence[list[Part]]) -> list[Paragraph | Table]:
    """Return the document in order. A paragraph or a table goes on from one column or page to the next."""
    lines = [part for parts in pages for part in parts if isinstance(part, Line)]
    steps = Counter(round((b.middle - a.middle) / b.size, 1) for a, b in pairwise(lines))
    leading = max((step for step in steps if 0.9 <= step <= 2.5), key=steps.__getitem__, default=1.2)
    found: list[Paragraph | Table] = []
    for parts in pages:
        for index, part in enumerate(parts):
            last = found[-1] if found else None
            if isinstance(part, Table):
                if index or not isinstance(last, Table) or not continue_table(last, part):
                    found.append(part)
            elif isinstance(last, Paragraph) and goes_on(
                last, part, leading, parts[max(index - 4, 0) : index + 3]
            ):
                last.lines.append(part)
            else:
                found.append(Paragraph([part]))
    return found


def starts_item(line: Line) -> bool:
    return len(line.words) > 1 and BULLET.fullmatch(line.words[0].text) is not None


def goes_on(paragraph: Paragraph, line: Line, leading: float, near: Sequence[Part]) -> bool:
    """Tell whether a line belongs to the paragraph before it."""
    last = paragraph.lines[-1]
    step = (line.middle - last.middle) / line.size
    if abs(line.size - last.size) > 0.08 * line.size:
        return False
    if paragraph.is_code and line.is_fixed_pitch:
        return step < 2.5 * leading
    is_unfinished = not last.text.endswith(SENTENCE_ENDS) and line.text[0].islower()
    if starts_item(line) or NUMBERED.fullmatch(line.words[0].text) or paragraph.is_code:
        return False
    if step < 0:
        return is_unfinished
    if step > PARAGRAPH_GAP * leading or (line.is_bold != last.is_bold and not is_unfinished):
        return False
    edge = max(part.right for part in near if part.left < max(last.right, line.right))
    word = line.words[0]
    room = min(word.right - word.left, 12 * line.size) + 1.5 * line.size
    is_full = last.right + room > edge and (last.right - last.left > 12 * last.size or last.is_bold)
    is_indented = len(paragraph.lines) > 1 and line.left > last.left + 0.8 * line.size
    return is_unfinished or (is_full and not is_indented and not (has_label(last) and has_label(line)))


def has_label(line: Line) -> bool:
    return any(word.text.endswith(":") for word in line.words[:3])


def continue_table(table: Table, more: Table) -> bool:
    """Add the table that opens a page to the one that ended the last, if they have the same columns."""
    header, opening = ([cell.text for cell in one.cells if cell.row == 0] for one in (table, more))
    is_in_line = abs(table.left - more.left) + abs(table.right - more.right) < 0.1 * (
        table.right - table.left
    )
    if table.width != more.width or not (header == opening or is_in_line):
        return False
    skipped = header == opening and all(cell.height == 1 for cell in more.cells if cell.row == 0)
    shift = max(cell.row + cell.height for cell in table.cells[-more.width :]) - skipped
    table.cells += [cell._replace(row=cell.row + shift) for cell in more.cells if cell.row >= skipped]
    return True
