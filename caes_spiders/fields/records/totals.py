"""How much of anything each record of some regions has. By running totals, that is one subtraction."""

from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.selection import Content
from caes_spiders.fields.records.regions import Region
from caes_spiders.page import Inside, Page
from caes_spiders.page.numbering import as_array

COUNTED_TAGS = ("a", "img", "input")


class RecordRow:
    """The records of some regions in one row. The methods turn a value for each into one a region."""

    def __init__(self, regions: list[Region]) -> None:
        limits = as_array(list(chain.from_iterable(chain.from_iterable(region.spans for region in regions))))
        self.firsts, self.ends = limits[::2], limits[1::2]
        self.counts = as_array([len(region.spans) for region in regions])
        self.starts = self.counts.cumsum() - self.counts
        self.owners = np.repeat(np.arange(len(regions)), self.counts)

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.add.reduceat(values, self.starts, dtype=np.float64)

    def mean(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self.sum(values) / self.counts)

    def beyond_largest(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(self.sum(values) - np.maximum.reduceat(values, self.starts))

    def middle(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(values[np.lexsort((values, self.owners))[self.starts + self.counts // 2]])

    def spread(self, values: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(np.sqrt(self.mean((values - self.mean(values)[self.owners]) ** 2)))

    def alternation(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return how often a record differs from the last in having something, as halves of records do."""
        differs = np.append(False, (values[1:] > 0) != (values[:-1] > 0))
        differs[self.starts] = False
        return np.asarray(self.sum(differs) / np.maximum(self.counts - 1, 1) * (self.counts > 3))


class Totals(RecordRow):
    def __init__(
        self, page: Page, content: Content, priced: NDArray[np.bool_], regions: list[Region]
    ) -> None:
        super().__init__(regions)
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
        self.block_count = measures.count
        # The first block of each node, and of what follows the page.
        blocks = np.append(measures.node_low, measures.count)
        self.low, self.high = blocks[self.firsts], blocks[self.ends]
        running = np.zeros((len(by_block), measures.count + 1))
        np.cumsum(list(by_block.values()), axis=1, out=running[:, 1:])
        self.by_record = dict(zip(by_block, running[:, self.high] - running[:, self.low], strict=True))
        for tag in COUNTED_TAGS:
            nodes = as_array(page.nodes(tag))
            self.by_record[tag] = nodes.searchsorted(self.ends) - nodes.searchsorted(self.firsts)

    def overlaps(self, lengths: NDArray[Any]) -> NDArray[Any]:
        """Return, for each two regions, the length of the blocks that are in a record of both.

        A product of matrices would say this in one line, but it wakes threads that then spin for long.
        """
        width = self.block_count + 1
        rows, size = self.owners * width, len(self.counts) * width
        edges = np.bincount(rows + self.low, minlength=size) - np.bincount(rows + self.high, minlength=size)
        covers = (edges.cumsum() > 0).reshape(-1, width)
        before = np.zeros(covers.shape)
        np.cumsum(covers[:, :-1] * lengths, axis=1, out=before[:, 1:])
        # Each stretch that a region covers has its first block here, and then the one after its last.
        regions, limits = np.diff(covers, prepend=False).nonzero()
        overlaps = np.zeros((len(covers), len(covers)))
        np.add.at(overlaps, regions[::2], (before[:, limits[1::2]] - before[:, limits[::2]]).T)
        return overlaps
