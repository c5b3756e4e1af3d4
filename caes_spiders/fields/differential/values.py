"""The value that follows a label."""

from caes_spiders.fields.differential.labels import COLONS, is_marked
from caes_spiders.fields.differential.pieces import Piece, Pieces

MAX_VALUE_PIECES = 30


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
