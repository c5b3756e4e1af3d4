"""Running totals over a page, so that any record's share of anything is one subtraction."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.selection import Content
from caes_spiders.fields.records.regions import Region
from caes_spiders.page import Inside, Page

COUNTED_TAGS = ("a", "img", "input")


class Totals:
    def __init__(self, page: Page, content: Content, priced: NDArray[np.bool_]) -> None:
        measures, lengths = page.measures, page.measures.lengths
        by_block = {
            "blocks": np.ones(measures.count),
            "length": lengths,
            "content": lengths * content.scores,
            "link": lengths * measures.share(Inside.LINK),
            "hidden": lengths * measures.share(Inside.HIDDEN),
            "furniture": lengths * measures.share(Inside.FOOTER | Inside.ASIDE | Inside.HEADER),
            "heading": measures.share(Inside.HEADING),
            "money": priced,
            "digit": measures.kinds["digit"],
        }
        self.names = (*by_block, *COUNTED_TAGS)
        self.block_count = measures.count
        # The first block of each node, and of what follows the page.
        self.low = np.append(measures.node_low, measures.count)
        running = np.pad(np.cumsum(list(by_block.values()), axis=1), ((0, 0), (1, 0)))
        tags = [np.searchsorted(page.nodes(tag), np.arange(len(self.low))) for tag in COUNTED_TAGS]
        self.before = np.vstack([running[:, self.low], *tags])

    def by_record(self, region: Region) -> dict[str, NDArray[Any]]:
        firsts, ends = np.array(region.spans).T
        return dict(zip(self.names, self.before[:, ends] - self.before[:, firsts], strict=True))

    def covered(self, region: Region) -> NDArray[Any]:
        """Return, for each block, whether it is in one of the region's records."""
        low, high = self.low[np.array(region.spans).T]
        size = self.block_count + 1
        return np.cumsum(np.bincount(low, minlength=size) - np.bincount(high, minlength=size))[:-1] > 0


def middle(values: NDArray[Any]) -> float:
    return float(np.sort(values)[len(values) // 2])
