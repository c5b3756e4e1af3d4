"""Blocks as plain text."""

from collections.abc import Sequence
from operator import itemgetter

from caes_spiders.content.writing.notation import Notation
from caes_spiders.page import Block, Page


def as_text(notation: Notation, blocks: Sequence[int]) -> str:
    """Return a line for each block or table row, with tabs between cells. Code keeps its own lines."""
    page, pieces = notation.page, []
    formulas = [(block, str(formula)) for block, _, formula in notation.formulas_among(blocks)]
    previous_row = previous_listing = None
    for index in blocks:
        block, listing = page.blocks[index], notation.listings.get(index)
        if listing is not None and listing == previous_listing:
            continue
        text = notation.text_of(index) if listing is None else notation.code_of(listing)
        row = page.outline.parents[block.node] if is_whole_cell(page, block) else None
        if text:
            pieces.append((index, ("\t" if row is not None and row == previous_row else "\n") + text))
        previous_row, previous_listing = row, listing
    if formulas:
        pieces = sorted([*((index, f"\n{text}") for index, text in formulas), *pieces], key=itemgetter(0))
    return "".join([text for _, text in pieces])[1:]


def is_whole_cell(page: Page, block: Block) -> bool:
    return page.outline.tags[block.node] in ("td", "th") and len(page.blocks_of(block.node)) == 1
