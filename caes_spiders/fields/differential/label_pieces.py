"""Which pieces of a page's text are labels, and the value that follows each."""

import re

from caes_spiders.fields.differential.template_pieces import Piece, Pieces
from caes_spiders.page import Inside

MAX_LABEL_LENGTH, MAX_VALUE_PIECES = 50, 30
HAS_LETTER = re.compile(r"[^\W\d]")
COLONS = (":", "：")


def is_label(pieces: Pieces, piece: Piece) -> bool:
    if not piece.is_usable or len(piece.text) > MAX_LABEL_LENGTH or not HAS_LETTER.search(piece.text):
        return False
    if piece.flags & (Inside.LINK | Inside.H1) or (pieces.headline and piece.run == pieces.headline.run):
        return False
    return is_marked(pieces, piece) or (piece.is_repeated and stands_as_label(pieces, piece))


def is_marked(pieces: Pieces, piece: Piece) -> bool:
    """Tell whether punctuation or a tag makes a piece a label, even in a row that few pages have."""
    following = pieces.after(piece)
    has_colon = piece.text.endswith(COLONS) or (following is not None and following.text.startswith(":"))
    return len(piece.text) <= MAX_LABEL_LENGTH and (has_colon or opens_label_cell(pieces, piece))


def opens_label_cell(pieces: Pieces, piece: Piece) -> bool:
    """Tell whether a piece opens a header cell, a term, or the first of a row's two cells."""
    page, previous = pieces.page, pieces.before(piece)
    if previous and previous.block == piece.block:
        return False
    cell = page.blocks[piece.block].node
    tag, row = page.outline.tags[cell], page.outline.parents[cell]
    return tag in ("th", "dt") or (tag == "td" and cell == row + 1 and len(page.blocks_of(row)) == 2)


def stands_as_label(pieces: Pieces, piece: Piece) -> bool:
    """Tell whether a repeated piece opens a small element with a value, or precedes varying text."""
    page, outline, value = pieces.page, pieces.page.outline, pieces.all[piece.index + 1]
    row = page.common_ancestor(piece.node, value.node)
    opens_row = outline.starts[row] == piece.run
    is_pair = opens_row and outline.stops[row] - outline.starts[row] == 2
    if is_pair and not outline.flags[row] & Inside.LINK:
        return page.looks[piece.node] != page.looks[value.node] or value.count < piece.count
    is_beside = opens_row or outline.depths[piece.node] - outline.depths[row] <= 1
    return is_beside and piece.is_constant and not value.is_constant and not value.flags & Inside.H1


def value_after(pieces: Pieces, label: Piece, depth_threshold: int | None) -> list[Piece]:
    """Return the pieces from the label to the end of its line, or of the element beside it."""
    page, outline = pieces.page, pieces.page.outline
    first = pieces.all[label.index + 1]
    if first.text in COLONS:
        first = pieces.after(first) or first
    row = page.common_ancestor(label.node, first.node)
    if depth_threshold is not None and outline.depths[first.node] - outline.depths[row] > depth_threshold:
        return []
    is_inline = first.block == label.block
    stop = page.blocks[label.block].stop if is_inline else outline.stops[page.child_holding(row, first.node)]
    value: list[Piece] = []
    for piece in pieces.all[first.index : first.index + MAX_VALUE_PIECES]:
        if piece.run >= stop or ends_value(pieces, piece, value, is_inline=is_inline):
            break
        value.append(piece)
    # The same link after every page's value, such as "more", is no part of it.
    while len(value) > 1 and value[-1].is_constant and value[-1].is_link:
        value.pop()
    return value


def ends_value(pieces: Pieces, piece: Piece, so_far: list[Piece], *, is_inline: bool) -> bool:
    """Tell whether a piece begins a new line or the next label."""
    if not piece.is_usable:
        return True
    if is_inline and so_far and piece.run in pieces.page.broken_runs and piece.run != so_far[-1].run:
        return True
    opens_element = not is_inline and not so_far
    return (piece.is_repeated or opens_element) and is_marked(pieces, piece)


def value_texts(pieces: Pieces, value: list[Piece]) -> list[str]:
    """Return a value's text or, for links that a word of the template joins ("A and B"), each link's."""
    links, joints = value[::2], value[1::2]
    is_list = len(links) > len(joints) > 0 and all(link.is_link for link in links)
    if is_list and all(joint.is_repeated and joint.text.isalpha() for joint in joints):
        return [text_of(pieces, [link]) for link in links]
    return [text_of(pieces, value)] if value else []


def text_of(pieces: Pieces, value: list[Piece]) -> str:
    runs, first_run = pieces.page.outline.runs, value[0].run
    # The first run may hold the label too.
    opening = " ".join(piece.text for piece in value if piece.run == first_run)
    gap = " " if runs[first_run][-1].isspace() else ""
    rest = "".join(runs[first_run + 1 : value[-1].run + 1])
    return " ".join((opening + gap + rest).split()).strip(" :：|,")
