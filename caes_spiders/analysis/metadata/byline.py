"""Where a byline can stand."""

from caes_spiders.analysis.content.selection import Content
from caes_spiders.analysis.headline import Headline
from caes_spiders.page import Inside, Page

MAX_BYLINE_LENGTH = 160
# A byline stands within this many blocks before and after the headline.
BEFORE, AFTER = 4, 14


def byline_blocks(page: Page, content: Content, headline: Headline) -> list[int]:
    """Return the short blocks around the headline and the start of the content, nearest first."""
    starts = [*([] if headline.node is None else [headline.block]), *content.kept[:2]]
    near = (start + step for start in starts for step in (*range(AFTER), *range(-1, -BEFORE, -1)))
    return [
        index
        for index in dict.fromkeys(near)
        if 0 <= index < len(page.blocks)
        and len(page.blocks[index].text) <= MAX_BYLINE_LENGTH
        and not page.outline.flags[page.blocks[index].node] & (Inside.NAV | Inside.H1)
    ]
