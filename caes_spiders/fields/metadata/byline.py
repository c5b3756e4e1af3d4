"""Where a byline can stand."""

from collections.abc import Iterable

from caes_spiders.content.headline import Headline
from caes_spiders.content.main_text.selection import Content
from caes_spiders.page import Inside, Page

MAX_BYLINE_LENGTH = 160
# A byline stands within this many blocks before and after the headline.
BEFORE, AFTER = 4, 14
# A signature or an author's box stands within this many blocks before and after the content's end.
BEFORE_END, AFTER_END = 3, 10


def byline_blocks(page: Page, content: Content, headline: Headline) -> list[int]:
    """Return the short blocks around the headline and the start of the content, nearest first."""
    starts = [*([] if headline.node is None else [headline.block]), *content.kept[:2]]
    near = (start + step for start in starts for step in (*range(AFTER), *range(-1, -BEFORE, -1)))
    return short_blocks(page, dict.fromkeys(near))


def closing_blocks(page: Page, content: Content) -> list[int]:
    """Return the short blocks around the end of the content."""
    return short_blocks(
        page, (end + step for end in content.kept[-1:] for step in range(-BEFORE_END, AFTER_END))
    )


def short_blocks(page: Page, indexes: Iterable[int]) -> list[int]:
    return [
        index
        for index in indexes
        if 0 <= index < len(page.blocks)
        and len(page.blocks[index].text) <= MAX_BYLINE_LENGTH
        and not page.outline.flags[page.blocks[index].node] & (Inside.NAV | Inside.H1)
    ]
