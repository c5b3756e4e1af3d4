"""Which pieces of a page's text are labels."""

import re

from caes_spiders.fields.differential.pieces import Piece, Pieces
from caes_spiders.page import Inside

MAX_LABEL_LENGTH = 50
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
