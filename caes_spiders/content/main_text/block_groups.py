"""The list, table or listing that each block is part of. Such a group is mostly kept or dropped as one."""

from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.main_text.surroundings import Columns
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page.measures import stretch_sums
from caes_spiders.scoring.predictors import Floats, Ints

GROUP_TAGS = ("ul", "ol", "dl", "table", "figure", "blockquote")


class Groups(NamedTuple):
    """For each block, the first block of its innermost group and the one after its last, or else itself."""

    low: Ints
    high: Ints
    columns: Columns

    def verdicts(self, first: Floats, lengths: NDArray[Any]) -> Columns:
        """Return what a first pass made of each block's group, and of the blocks on both sides of that."""
        stretch, padded = (self.low, self.high), np.concatenate((first, [0.0]))
        before, after = padded[self.low - 1], padded[self.high]
        between = np.minimum(before, after)
        return {
            "group": stretch_sums(first * lengths, stretch) / stretch_sums(lengths, stretch),
            "before group": before,
            "after group": after,
            "group between": between,
            "group in the text": between * self.columns["group among siblings"],
        }


def find_groups(notation: Notation) -> Groups:
    page = notation.page
    measures, listings = page.measures, {*notation.listings.values(), *notation.formulas}
    nodes = sorted(listings.union(*map(page.nodes, GROUP_TAGS)))
    holders = np.full(measures.count, -1)
    for node, start, stop in zip(nodes, *measures.node_stretches[:, nodes].tolist(), strict=True):
        holders[start:stop] = node
    index, is_alone = np.arange(measures.count), holders < 0
    low, high = np.where(is_alone, (index, index + 1), measures.node_stretches.take(holders, axis=1))
    holders = np.where(is_alone, measures.nodes, holders)
    parents = np.append(measures.node_parents.take(measures.nodes), -1)
    outer, is_group = measures.node_parents.take(holders), high - low > 1
    last_signs = "".join(map(itemgetter(-1), measures.texts)).replace("：", ":").encode("ascii", "replace")
    columns: Columns = {
        "group blocks": high - low,
        "group among siblings": is_group & (parents[low - 1] == outer) & (parents[high] == outer),
        "group introduced": np.frombuffer(b" " + last_signs, np.uint8).take(low) == ord(":"),
        "in listing": measures.covering(list(listings)) > 0,
    }
    return Groups(low, high, columns)
