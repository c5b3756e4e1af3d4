"""A page's reading order: its columns of text one after another, with its tables in their places."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from caes_spiders.page.pdf.aligned_tables import with_tables
from caes_spiders.page.pdf.geometry import Line, Part, Sheet, Table, is_number, lines_of
from caes_spiders.page.pdf.ruled_tables import ruled_tables

# A line of running text has this many letters, and fills this much of its column.
PROSE_LETTERS, FULL = 22, 0.8
# Two columns have this many such lines each, or one has many. Else they are a table's.
LEAST_PROSE, MUCH_PROSE = 3, 10
# No column takes less of the width than this.
NARROWEST = 0.22


def parts_in_order(sheet: Sheet) -> Iterator[Part]:
    tables, words = ruled_tables(sheet)
    phrases = [phrase for line in lines_of(words) for phrase in line.phrases]
    for column in text_columns([*phrases, *tables]):
        lines = lines_of(word for part in column if isinstance(part, Line) for word in part.words)
        parts: list[Part] = [*lines, *(part for part in column if isinstance(part, Table))]
        parts.sort(key=lambda part: part.middle if isinstance(part, Line) else part.top)
        for kind, alike in groupby(parts, type):
            if kind is Table:
                yield from alike
            else:
                yield from with_tables([one for one in alike if isinstance(one, Line)], sheet.horizontals)


def text_columns(parts: list[Part]) -> Iterator[list[Part]]:
    """Split at the gutter with the most text beside it: above it, left, right and below."""
    parts = sorted(parts, key=lambda part: part.top)
    edges = Counter(round(part.left) for part in parts if is_prose(part))
    gutters = [edge - 2 for edge, count in edges.most_common(8) if count >= LEAST_PROSE]
    stretches = [(gutter, stretch) for gutter in gutters for stretch in beside(parts, gutter)]
    merits = [merit(parts[stretch], gutter) for gutter, stretch in stretches]
    if not any(merits):
        yield parts
        return
    gutter, stretch = stretches[merits.index(max(merits))]
    for piece in (parts[: stretch.start], *sides(parts[stretch], gutter), parts[stretch.stop :]):
        yield from text_columns(piece)


def is_prose(part: Part) -> bool:
    return isinstance(part, Line) and len(part.text.encode()) >= PROSE_LETTERS and not is_number(part.text)


def beside(parts: Sequence[Part], gutter: float) -> Iterator[slice]:
    """Yield the stretches of parts, from the top down, of which none crosses a gutter."""
    crossing = [index for index, part in enumerate(parts) if part.left < gutter < part.right]
    for before, after in zip([-1, *crossing], [*crossing, len(parts)], strict=True):
        if after - before > 2 * LEAST_PROSE:
            yield slice(before + 1, after)


def sides(parts: list[Part], gutter: float) -> tuple[list[Part], list[Part]]:
    return [part for part in parts if part.left < gutter], [part for part in parts if part.left >= gutter]


def merit(parts: list[Part], gutter: float) -> int:
    """Return the lines of running text beside a gutter, or 0 where it parts no columns of text."""
    both = sides(parts, gutter)
    if not all(both) or min(map(width_of, both)) < NARROWEST * width_of(parts):
        return 0
    fewer, more = sorted(map(running_lines, both))
    is_beside_table = more >= MUCH_PROSE and min(map(width_of, both)) > 0.4 * width_of(parts)
    return fewer + more if fewer >= LEAST_PROSE or is_beside_table else 0


def width_of(parts: Sequence[Part]) -> float:
    return max(part.right for part in parts) - min(part.left for part in parts)


def running_lines(parts: list[Part]) -> int:
    """Count the full lines that go on from the line before. A side may hold two columns itself."""
    prose = [part for part in parts if isinstance(part, Line) and is_prose(part)]
    widest = max((line.right - line.left for line in prose), default=0)
    if widest < 0.4 * width_of(parts):
        return 0
    return sum(
        line.right - line.left > FULL * widest and not line.text[0].isupper() and not line.text[0].isdigit()
        for line in prose
    )
