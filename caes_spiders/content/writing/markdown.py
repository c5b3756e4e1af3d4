"""Blocks as Markdown, with their headings, lists, links, tables, code, pictures, formulas and footnotes."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from caes_spiders.content.writing.captioned_pictures import find_pictures
from caes_spiders.content.writing.code import listing_language
from caes_spiders.content.writing.inline import URL_ESCAPES, backticks, escaped, inline_lines
from caes_spiders.content.writing.nesting import Nesting
from caes_spiders.content.writing.node_search import nearest
from caes_spiders.content.writing.notation import Notation
from caes_spiders.content.writing.tables import Tables, table_lines
from caes_spiders.page import Inside

# At the start of a line, these would open a list, a heading or a quote, or underline the line before.
LINE_MARK = re.compile(r"\d{1,9}(?=[.)](?: |$))|(?=[-+#>=])|(?=:-)")
CLOSING_HASHES = re.compile(r"(?<!\S)(?=#{1,9}$)")
HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
MAX_ALT_LENGTH = 300


class Part(NamedTuple):
    """A block, a picture or a lone formula. Parts sort into page order."""

    run: int
    is_block: bool
    number: int
    """Of a block among the blocks, and of anything else among the nodes."""
    node: int
    markdown: str = ""


def as_markdown(notation: Notation, blocks: Sequence[int], root: int = 0) -> str:
    """Return the blocks as Markdown. Page text is escaped, so it never becomes markup.

    Only the lists, quotes and tables below `root` count.
    """
    if not blocks:
        return ""
    page = notation.page
    cited = [note for run, note in notation.notes.items() if is_among(page.run_blocks[run], blocks)]
    notes = {note: page.blocks_of(note) for note in cited}
    in_notes = {block for note_blocks in notes.values() for block in note_blocks}
    pieces = [written(notation, [block for block in blocks if block not in in_notes], root)]
    for note, note_blocks in notes.items():
        text = written(notation, note_blocks, note).replace("\n", "\n    ").replace("\n    \n", "\n\n")
        pieces.append(f"[^{notation.labels[note]}]: {text}")
    return "\n\n".join(filter(None, pieces))


def is_among(block: int, blocks: Sequence[int]) -> bool:
    place = bisect_left(blocks, block)
    return place < len(blocks) and blocks[place] == block


def written(notation: Notation, blocks: Sequence[int], root: int) -> str:
    page = notation.page
    if not blocks:
        return ""
    nesting, tables = Nesting(page, root), Tables(notation, root)

    def group_of(part: Part) -> tuple[str, int]:
        if place := tables.cell_of(part.node):
            return "table", place[0]
        if part.is_block and (listing := notation.listings.get(part.number)) is not None:
            return "code", listing
        if part.is_block and page.outline.flags[part.node] & Inside.HEADING:
            return "heading", nearest(page, part.node, *HEADINGS) or 0
        return "prose", 0

    for (kind, node), parts in groupby(sorted(parts_of(notation, blocks)), group_of):
        if kind == "table":
            nesting.add(node, table_lines(page, cell_texts(notation, list(parts))))
        elif kind == "code" and (code := notation.code_of(node)):
            fence = backticks(code, 3)
            nesting.add(node, [fence + listing_language(page, node), *code.split("\n"), fence])
        elif kind == "heading" and (line := heading_line(notation, node, list(parts))):
            nesting.add(node, [line])
        elif kind == "prose":
            for part in parts:
                if lines := prose_lines(notation, part):
                    nesting.add(part.node, lines)
    return str(nesting)


def parts_of(notation: Notation, blocks: Sequence[int]) -> Iterator[Part]:
    page = notation.page
    starts = page.outline.starts
    pictures = [picture for picture in find_pictures(page, blocks) if picture.node not in notation.formulas]
    for node, url, _ in pictures:
        alt = escaped(" ".join(page.attribute(node, "alt")[:MAX_ALT_LENGTH].split()))
        yield Part(starts[node], False, node, node, f"![{alt}]({url.translate(URL_ESCAPES)})")
    for _, node, formula in notation.formulas_among(blocks):
        yield Part(starts[node], False, node, node, formula.markdown)
    for index in {*blocks, *(block for picture in pictures for block in picture.caption)}:
        yield Part(page.blocks[index].start, True, index, page.blocks[index].node)


def cell_texts(notation: Notation, parts: list[Part]) -> dict[int, str]:
    texts: dict[int, list[str]] = {}
    for part in parts:
        lines = inline_lines(notation, part.number) if part.is_block else [part.markdown]
        texts.setdefault(nearest(notation.page, part.node, "td", "th") or 0, []).extend(lines)
    return {cell: " ".join(lines) for cell, lines in texts.items()}


def heading_line(notation: Notation, node: int, parts: list[Part]) -> str:
    text = " ".join(line for part in parts for line in inline_lines(notation, part.number))
    level = notation.page.outline.tags[node][1] if node else "6"
    if text.endswith("#"):
        text = CLOSING_HASHES.sub(r"\\", text)
    return text and f"{'#' * int(level)} {text}"


def prose_lines(notation: Notation, part: Part) -> list[str]:
    if not part.is_block:
        return [part.markdown]
    lines = inline_lines(notation, part.number)
    lines = [
        f"{mark[0]}\\{line[mark.end() :]}" if (mark := LINE_MARK.match(line)) else line for line in lines
    ]
    return [f"{line}  " for line in lines[:-1]] + lines[-1:] if len(lines) > 1 else lines
