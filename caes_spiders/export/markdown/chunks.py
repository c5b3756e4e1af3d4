"""A page as passages for a search index: cut at headings, and never inside code or a table's row."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypedDict

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from caes_spiders.schema.result import Result
from caes_spiders.text.urls import page_key

PARSER = MarkdownIt("commonmark").enable("table")
# Where prose that is too long is cut, the best first: after a line, a sentence, a word, and anywhere.
PROSE_BREAKS = tuple(map(re.compile, (r"(?<=\n)", r"(?<=[.!?] )|(?<=[。！？])", r"(?<= )", r"(?<=.)")))
CONTAINERS = ("bullet_list", "ordered_list", "list_item", "blockquote")
ID_LENGTH = 16


class Chunk(TypedDict):
    id: str
    url: str | None
    title: str | None
    headings: list[str]
    text: str


class Piece(NamedTuple):
    """Text that stays together."""

    text: str
    opening: str = ""
    """What must stand before it if it begins a chunk: the header of its table."""


def chunks_of(result: Result, size: int) -> list[Chunk]:
    """Return passages of at most `size` characters. Only a code block or a table's row may be longer."""
    url = result.url or getattr(result, "file", None)
    chunks, seen = [], Counter[str]()
    for headings, pieces in sections_of(result.markdown or result.text or "", size):
        for text in packed(pieces, size):
            # An id depends on no other section, so an edit elsewhere on the page leaves it as it is.
            seen[place := "\n".join([page_key(url or result.title or ""), *headings])] += 1
            key = hashlib.sha256(f"{place}\n{seen[place]}".encode()).hexdigest()[:ID_LENGTH]
            chunks.append(Chunk(id=key, url=url, title=result.title, headings=headings, text=text))
    return chunks


def sections_of(markdown: str, size: int) -> Iterator[tuple[list[str], list[Piece]]]:
    """Yield the text under each heading, with that heading and those above it."""
    lines = [f"{line}\n" for line in re.split(r"\r\n?|\n", markdown)]
    blocks = SyntaxTreeNode(PARSER.parse(markdown)).children
    above: dict[str, str] = {}
    pieces: list[Piece] = []
    waiting = ""  # Headings with no text of their own yet. They open the next passage.
    for block, start, stop in spans(blocks, 0, len(lines)):
        if block.type == "heading":
            if pieces:
                yield list(above.values()), pieces
            pieces, waiting = [], waiting + "".join(lines[start:stop])
            words = "".join(node.content for node in block.walk() if node.type in ("text", "code_inline"))
            above = {tag: text for tag, text in above.items() if tag < block.tag} | {block.tag: words}
            continue
        if len(waiting) > size // 2:
            pieces, waiting = list(map(Piece, cut_prose(waiting, size))), ""
        first, *rest = pieces_of(block, lines, start, stop, size - len(waiting))
        pieces += [Piece(waiting + first.text), *rest]
        waiting = ""
    yield list(above.values()), pieces or list(map(Piece, cut_prose(waiting, size)))


def spans(blocks: list[SyntaxTreeNode], start: int, stop: int) -> Iterable[tuple[SyntaxTreeNode, int, int]]:
    """Give each block its lines up to the next one, so that together they have every line."""
    starts = [start, *(block.map[0] for block in blocks[1:] if block.map)]
    return zip(blocks, starts, [*starts[1:], stop], strict=False)


def pieces_of(block: SyntaxTreeNode, lines: list[str], start: int, stop: int, size: int) -> Iterator[Piece]:
    text = "".join(lines[start:stop])
    if len(text.rstrip()) <= size or block.type in ("fence", "code_block"):
        yield Piece(text)
    elif block.type in CONTAINERS and block.children:
        for child, first, end in spans(block.children, start, stop):
            yield from pieces_of(child, lines, first, end, size)
    elif block.type == "table" and block.map:
        body = block.map[0] + 2
        header = "".join(lines[start:body])
        yield Piece("".join(lines[start : min(body + 1, stop)]))
        yield from (Piece(row, header if row.strip() else "") for row in lines[body + 1 : stop])
    else:
        yield from map(Piece, cut_prose(text, size))


def cut_prose(text: str, size: int, level: int = 0) -> Iterator[str]:
    if len(text.rstrip()) <= size:
        yield text
    else:
        for part in PROSE_BREAKS[level].split(text):
            yield from cut_prose(part, size, level + 1)


def packed(pieces: Iterable[Piece], size: int) -> Iterator[str]:
    text = ""
    for piece in pieces:
        if piece.text.strip() and text.strip() and len(text) + len(piece.text.rstrip()) > size:
            yield text.rstrip().lstrip("\n")
            text = piece.opening
        text += piece.text
    if text.strip():
        yield text.rstrip().lstrip("\n")
