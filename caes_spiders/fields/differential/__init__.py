"""Within a template, what varies is data, and the constant text before it is its label (thesis 4.3.1).

Labels are matched by their text alone, so rows may be missing, reordered or wrapped differently.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from caes_spiders.classify.view import View
from caes_spiders.fields.differential.label_pieces import is_label, value_after, value_texts
from caes_spiders.fields.differential.template_pieces import Piece, Pieces
from caes_spiders.page import Inside, Page

MAX_FIELDS = 200
HAS_WORD = re.compile(r"\w")


def find_fields(view: View) -> dict[str, str]:
    """Return the page's labelled values, then the varying texts that only their markup names."""
    if view.template is None:
        return {}
    pieces = Pieces(view.page, view.template, view.headline.block)
    labelled, taken = labelled_fields(pieces, view.profile.depth_threshold)
    fields: dict[str, str] = {}
    for label, value in (*labelled, *unlabelled_fields(pieces, taken)):
        if len(fields) < MAX_FIELDS:
            fields.setdefault(label, value)
    return fields


def labelled_fields(pieces: Pieces, depth_threshold: int | None) -> tuple[list[tuple[str, str]], set[Piece]]:
    """Return the labels with their values, and the pieces that those take up."""
    fields = []
    taken: set[Piece] = set()
    for piece in pieces.all[:-1]:
        if piece in taken or not is_label(pieces, piece):
            continue
        value = value_after(pieces, piece, depth_threshold)
        texts = value_texts(pieces, value)
        if texts and all(texts):
            taken.update((piece, *value))
            label = piece.text.strip(" :：")
            fields += [(f"{label} {n}" if n > 1 else label, text) for n, text in enumerate(texts, 1)]
    return fields, taken


def unlabelled_fields(pieces: Pieces, taken: set[Piece]) -> Iterator[tuple[str, str]]:
    """Yield varying blocks by their element's name, unless it is one of many, as among teasers."""
    page = pieces.page
    if pieces.headline:
        yield "title", " ".join(page.outline.runs[pieces.headline.run].split())
    left = (piece for piece in pieces.all if piece not in taken and piece is not pieces.headline)
    varying = (piece for piece in left if piece.is_usable and not piece.is_constant)
    named: dict[str, list[int]] = defaultdict(list)
    for block in dict.fromkeys(piece.block for piece in varying if HAS_WORD.search(piece.text)):
        named[name_of(page, page.blocks[block].node)].append(block)
    for name, blocks in named.items():
        stand_together = blocks[-1] - blocks[0] == len(blocks) - 1
        if stand_together:
            yield name, " ".join(page.blocks[block].text for block in blocks)


def name_of(page: Page, node: int) -> str:
    outline = page.outline
    if outline.flags[node] & Inside.H1:
        return "title"
    return page.looks[node] or f"{page.looks[outline.parents[node]]} {outline.tags[node]}".strip()
