"""A PDF's paragraphs and tables as HTML. Sizes and weights of type tell the headings."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape
from itertools import groupby, pairwise

from caes_spiders.page.pdf.geometry import SOFT_HYPHEN, Line, Table, is_number
from caes_spiders.page.pdf.paragraphs import Paragraph

# A heading is this much larger than the body's type, or is bold. It is no longer than this.
LARGER, HEADING_LENGTH, BOLD_HEADING_LENGTH = 1.12, 200, 90
WORD = re.compile(r"[^\W\d]{2}")
BROKEN_WORD = re.compile(rf"\b(\w++){SOFT_HYPHEN}(\w+)")
CAPTION = re.compile(r"(?:tab[a-zá]{0,5}\.?|cuadro|таблиц.|表) ?[A-Z-]{0,3}\d.{0,300}$", re.IGNORECASE)
# The width of a typewriter's letter, in ems.
PITCH = 0.6


def body_html(parts: Sequence[Paragraph | Table]) -> str:
    paragraphs = [part for part in parts if isinstance(part, Paragraph)]
    letters: Counter[float] = Counter()
    for part in parts:
        if isinstance(part, Paragraph):
            letters[part.size] += len(part.text)
        else:
            letters[part.size] += sum(len(cell.text) for cell in part.cells)
    body_size = max(letters, key=letters.__getitem__, default=0)
    sizes = sorted({one.size for one in paragraphs if is_heading(one, body_size)}, reverse=True)
    # A typed document is all in fixed pitch, and is no code for that.
    has_code = not all(one.is_code for one in paragraphs)

    def written(part: Paragraph | Table) -> str:
        if isinstance(part, Table):
            return table_html(part)
        if is_heading(part, body_size):
            level = min(sizes.index(part.size) + 1 + (sizes[0] < LARGER * body_size), 6)
            return f"<h{level}>{escape(part.text)}</h{level}>"
        if part.is_code and has_code:
            return f"<pre>{escape(''.join(code_lines(part.lines)))}</pre>"
        if part.is_item:
            return f"<li>{escape(part.text.partition(' ')[2])}</li>"
        return f"<p>{escape(part.text)}</p>"

    pieces = list(map(written, parts))
    for number, (before, part) in enumerate(pairwise(parts)):
        if isinstance(part, Table) and isinstance(before, Paragraph) and CAPTION.match(before.text):
            pieces[number : number + 2] = "", table_html(part, before.text)
    runs = groupby(pieces, lambda html: html.startswith("<li>"))
    html = "\n".join(f"<ul>{''.join(run)}</ul>" if is_list else "\n".join(run) for is_list, run in runs)
    return with_whole_words(html)


def with_whole_words(text: str) -> str:
    """Join each broken word. Its hyphen stays where the text has both halves as words, but not the whole."""
    words = set(re.findall(rf"[\w{SOFT_HYPHEN}]+", text.lower()))

    def whole(broken: re.Match[str]) -> str:
        first, second = broken.groups()
        is_compound = {first.lower(), second} <= words and (first + second).lower() not in words
        return first + "-" * (is_compound or not (first.isalpha() and second[0].islower())) + second

    return BROKEN_WORD.sub(whole, text).replace(SOFT_HYPHEN, "-")


def opening_title(first_page: Sequence[Paragraph | Table]) -> str:
    """Return the text in the largest type."""
    short = [one for one in first_page if isinstance(one, Paragraph) and len(one.text) <= HEADING_LENGTH]
    largest = max((one for one in short if WORD.search(one.text)), key=lambda one: one.size, default=None)
    return with_whole_words(largest.text) if largest else ""


def is_heading(paragraph: Paragraph, body_size: float) -> bool:
    text = paragraph.text
    if (
        len(text) > HEADING_LENGTH
        or paragraph.is_item
        or text.endswith((".", ",", ";"))
        or not WORD.search(text)
    ):
        return False
    is_bold = len(text) <= BOLD_HEADING_LENGTH and all(line.is_bold for line in paragraph.lines)
    return paragraph.size >= LARGER * body_size or (is_bold and paragraph.size >= 0.95 * body_size)


def code_lines(lines: list[Line]) -> Iterator[str]:
    left = min(line.left for line in lines)
    for line in lines:
        text = ""
        for word in line.words:
            pitch = (word.right - word.left) / len(word.text) or PITCH * word.size
            column = min(round((word.left - left) / pitch), 200)
            text = text.ljust(max(column, len(text) + bool(text))) + word.text
        yield text.replace(SOFT_HYPHEN, "-") + "\n"


def table_html(table: Table, caption: str = "") -> str:
    rows = [list(cells) for _, cells in groupby(table.cells, lambda cell: cell.row)]
    # Two columns are names with their values, unless the figures have a heading.
    is_headed = table.width > 2 or (
        not any(map(str.isdigit, rows[0][-1].text))
        and all(any(map(str.isdigit, row[-1].text)) for row in rows[1:])
        and any(is_number(row[-1].text) for row in rows[1:])
    )
    lines = [f"<caption>{escape(caption)}</caption>\n"] if caption else []
    for number, row in enumerate(rows):
        tag = "th" if is_headed and not number else "td"
        spans = [
            f" rowspan={one.height}" * (one.height > 1) + f" colspan={one.width}" * (one.width > 1)
            for one in row
        ]
        cells = (f"<{tag}{span}>{escape(cell.text)}</{tag}>" for cell, span in zip(row, spans, strict=True))
        lines.append(f"<tr>{''.join(cells)}</tr>\n")
    return f"<table>\n{''.join(lines)}</table>"
