"""A manual's page, kept whole. Within its content, a block goes only on good evidence."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.selection import Content
from caes_spiders.content.writing.node_search import nearest
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.text.data import phrase_pattern

# Before the first kept block and after the last, a block needs this score, and a link the second.
LEAST_SCORE, LEAST_LINK_SCORE = 0.03, 0.08
BOX_BLOCKS = 12
# The table of links to the previous and the next page has no more blocks than this, and none is longer.
PAGER_BLOCKS, PAGER_LENGTH = 12, 200


def manual_blocks(content: Content) -> list[int]:
    """Return the blocks of the element that holds the content, less its menus, buttons and pagers."""
    page, scores = content.notation.page, content.scores
    measures, holder = page.measures, holder_of(content)
    is_kept = np.zeros(measures.count, dtype=bool)
    is_kept[content.kept] = True
    is_own = (measures.covering([holder]) > 0) & ~content.is_barred
    own = np.flatnonzero(is_kept & is_own)
    is_likely = scores > np.where(measures.share(Inside.LINK) > 0.8, LEAST_LINK_SCORE, LEAST_SCORE)
    if len(own):
        is_likely[own[0] : own[-1]] = True
    is_beside = (
        measures.share((FURNITURE | Inside.CONTROL) & ~page.outline.flags[holder] or Inside.CONTROL) > 0.5
    )
    is_kept = is_kept | (is_own & is_likely & ~is_beside)
    # A closing box, such as "See also", keeps its links.
    box = page.outline.parents[page.blocks[np.flatnonzero(is_kept)[-1]].node]
    if box > holder and len(page.blocks_of(box)) <= BOX_BLOCKS:
        is_kept |= (measures.covering([box]) > 0) & is_own & ~is_beside
    return np.flatnonzero(is_kept & ~pager_blocks(page)).tolist() or content.kept


def holder_of(content: Content) -> int:
    """Return the `main` or `article` element around the content, or else the element that holds all of it."""
    page = content.notation.page
    for node in (content.node, *page.ancestors(content.node)):
        if page.outline.tags[node] in ("main", "article") or page.attribute(node, "role") == "main":
            return node
    return content.node


def pager_blocks(page: Page) -> NDArray[np.bool_]:
    """Return the lines and small tables that link to the previous page, the next one or the one above."""
    measures, pagers = page.measures, list[int]()
    for link in (link for link, _ in measures.links if turns_page(page, link)):
        for node in filter(None, (nearest(page, link, "table"), page.blocks[measures.node_low[link]].node)):
            lengths = measures.lengths[measures.node_low[node] : measures.node_high[node]]
            if len(lengths) <= PAGER_BLOCKS and lengths.max() <= PAGER_LENGTH:
                pagers.append(node)
    return measures.covering(pagers) > 0


def turns_page(page: Page, link: int) -> bool:
    """A pager's "Next" has a capital and is no code, unlike a link to a function of that name."""
    if page.attribute(link, "rel") in ("prev", "next", "up"):
        return True
    text, flags = page.text_of(link)[:20].strip(" <>«»←→"), page.outline.flags
    is_code = flags[page.outline.run_nodes[page.outline.starts[link]]] & Inside.CODE
    return (
        text[:1].isupper() and not is_code and bool(phrase_pattern("noise", "pager").fullmatch(text.lower()))
    )
