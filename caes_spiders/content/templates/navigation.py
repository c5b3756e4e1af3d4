"""Which of the blocks that a site repeats are its furniture, rather than facts that its products share."""

import numpy as np
from numpy.typing import NDArray

from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.numbering import as_array

# Where a text that the site repeats is no fact about the page.
FRAME = FURNITURE | Inside.HEADER | Inside.ASIDE | Inside.LINK
# A shorter text that is no link may be a label or a value.
NOTICE_LENGTH = 80
# The share of a block that must be in the frame, and the most of a page's prose that may be notices.
FRAMED_SHARE, MAX_NOTICE_SHARE = 0.8, 0.6


def navigation_blocks(page: Page, repeated: NDArray[np.bool_]) -> frozenset[int]:
    """Return the blocks whose every piece repeats, and that are links, notices or in the page's frame."""
    measures, tags = page.measures, page.outline.tags
    blocks = as_array(page.run_blocks).take(as_array(page.pieces.runs))
    whole = np.bincount(blocks, ~repeated, measures.count) == 0
    framing = measures.share(FRAME) > FRAMED_SHARE
    found = np.flatnonzero(
        whole & (framing | (measures.lengths > NOTICE_LENGTH)) & (measures.share(Inside.H1) == 0)
    )
    # Pages that share most of their prose are variants of one product, and that prose is their content.
    prose = measures.lengths * ~framing
    if prose[found].sum() > MAX_NOTICE_SHARE * prose.sum():
        found = found[framing[found]]
    return frozenset(
        index for index in found.tolist() if tags[page.blocks[index].node] not in ("td", "th", "dd", "dt")
    )
