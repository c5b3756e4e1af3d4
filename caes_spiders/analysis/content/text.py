"""The kept blocks as plain text."""

from caes_spiders.analysis.content.selection import Content
from caes_spiders.page import Block, Inside, Page


def as_text(page: Page, content: Content) -> str | None:
    """Return the main content: a line for each block or table row, with tabs between cells."""
    outline = page.outline
    pieces, previous_row = [], None
    for block in (page.blocks[index] for index in content.kept):
        row = outline.parents[block.node] if is_whole_cell(page, block) else None
        pieces.append("\t" if row is not None and row == previous_row else "\n")
        pieces.append(preformatted(page, block) if outline.flags[block.node] & Inside.PRE else block.text)
        previous_row = row
    return "".join(pieces[1:]) or None


def is_whole_cell(page: Page, block: Block) -> bool:
    return page.outline.tags[block.node] in ("td", "th") and len(page.blocks_of(block.node)) == 1


def preformatted(page: Page, block: Block) -> str:
    """Return a block's text with its own line breaks and indentation."""
    return "".join(page.outline.runs[block.start : block.stop]).strip("\r\n").rstrip()
