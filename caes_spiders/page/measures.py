"""A page's blocks as arrays of numbers, for the models to read."""

import re
from collections import Counter
from functools import cache, cached_property
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.kernel import compiled
from caes_spiders.page.numbering import as_array, bit_shares
from caes_spiders.page.outline import Outline
from caes_spiders.page.tags import Inside
from caes_spiders.text.urls import site_of_host

Stretches: TypeAlias = tuple[NDArray[np.intp], NDArray[np.intp]]
"""The first block of each stretch, and the one after its last."""

LINK_HOST = re.compile(r"\s*(?:https?:)?//([\w.-]{1,253})", re.IGNORECASE)

CHARACTER_KINDS = ("other", "space", "digit", "capital", "stop", "comma", "money", "wide", "bar")
SIGNS = {
    "space": " ",
    "stop": ".!?。！？।؟",
    "comma": ",;、，،",
    "money": "$€£¥₹₴₽₩円元원",
    "bar": "|:/»›•·©@()",
}
# A Chinese, Japanese or Korean character says about as much as this many Latin ones.
WIDE_LENGTH = 2.5


@cache
def character_table() -> NDArray[np.uint8]:
    table = np.zeros(0x10000, dtype=np.uint8)
    table[0x3040:0xD7B0] = CHARACTER_KINDS.index("wide")
    table[ord("0") : ord("9") + 1] = CHARACTER_KINDS.index("digit")
    table[[code for code in range(0x530) if chr(code).isupper()]] = CHARACTER_KINDS.index("capital")
    for kind, signs in SIGNS.items():
        table[[ord(sign) for sign in signs]] = CHARACTER_KINDS.index(kind)
    return table


@compiled
def count_characters(
    texts: list[str], table: NDArray[np.uint8], kind_count: int
) -> tuple[NDArray[np.intp], NDArray[np.uint8]]:
    """Return, for each kind of character, each text's number of them; and the kind of each text's last."""
    lengths = np.fromiter(map(len, texts), dtype=np.intp)
    kinds = table.take(np.frombuffer("".join(texts).encode("utf-32-le"), dtype=np.uint32), mode="clip")
    cells = np.repeat(np.arange(len(texts)) * kind_count, lengths) + kinds
    counts = np.bincount(cells, minlength=len(texts) * kind_count)
    return counts.reshape(-1, kind_count).T, kinds[lengths.cumsum() - 1]


def stretch_sums(values: NDArray[Any], stretches: Stretches | NDArray[np.intp]) -> NDArray[Any]:
    """Return the sum of a value over each stretch."""
    running = np.zeros(len(values) + 1, np.float64 if values.dtype.kind == "f" else np.intp)
    running[1:] = values.cumsum()
    ends = running.take(stretches)
    sums: NDArray[Any] = ends[1] - ends[0]
    return sums


class Measures:
    """Arrays with one value for each block, or for each node where the name says so."""

    def __init__(self, outline: Outline, link_nodes: list[int], own_sites: set[str | None]) -> None:
        self.outline, self.link_nodes, self.own_sites = outline, link_nodes, own_sites
        self.count = len(outline.blocks)
        self.nodes = as_array([block.node for block in outline.blocks])
        self.first_runs = as_array([block.start for block in outline.blocks])
        # A node's text lies in the blocks from its `low` up to, but not including, its `high`.
        self.node_starts = starts = as_array(outline.starts)
        self.node_stops = stops = as_array(outline.stops)
        blocks_before = np.bincount(self.first_runs + 1, minlength=len(outline.runs) + 2).cumsum()
        self.node_high = blocks_before.take(stops)
        self.node_low = np.where(stops > starts, blocks_before.take(starts + 1) - 1, self.node_high)
        self.node_stretches = np.array((self.node_low, self.node_high))

        self.texts = [block.text for block in outline.blocks]
        counts, self.last_kinds = count_characters(self.texts, character_table(), len(CHARACTER_KINDS))
        self.kinds = dict(zip(CHARACTER_KINDS, counts, strict=True))
        self.characters = counts.sum(axis=0)
        self.lengths = self.characters + (WIDE_LENGTH - 1) * self.kinds["wide"]
        self.words = 1 + self.kinds["space"] + self.kinds["wide"] // 2

    @cached_property
    def node_parents(self) -> NDArray[np.intp]:
        """Each node's parent. The root is its own."""
        return np.maximum(as_array(self.outline.parents), 0)

    @cached_property
    def node_flags(self) -> NDArray[np.intp]:
        return as_array(self.outline.flags)

    @cached_property
    def inside(self) -> NDArray[np.float32]:
        """For each block and each `Inside` bit, the share of the block's text that has the bit."""
        outline, openings = self.outline, self.first_runs.tolist()
        return bit_shares(outline.runs, outline.run_nodes, outline.flags, openings, Inside.COUNT).T

    def share(self, flags: int) -> NDArray[np.float32]:
        """Return the share of each block's text that has an `Inside` bit; of several bits, the largest."""
        if flags.bit_count() == 1:
            return self.inside[:, flags.bit_length() - 1]
        lowest = flags & -flags
        return np.maximum(self.share(lowest), self.share(flags - lowest))

    @cached_property
    def links(self) -> list[tuple[int, str]]:
        """Each link that has text, as its node and its URL as written."""
        starts, stops, urls = self.outline.starts, self.outline.stops, self.outline.values["href"]
        return [(node, urls.get(node, "")) for node in self.link_nodes if stops[node] > starts[node]]

    @cached_property
    def outward_links(self) -> list[tuple[int, str]]:
        """Each link to another site, as its node and that site."""
        links = [
            (node, site_of_host(host[1].lower()))
            for node, url in self.links
            if "//" in url and (host := LINK_HOST.match(url))
        ]
        # A page with no URL is taken to belong to the site that most of its links name.
        if not (own := self.own_sites - {None}):
            usual = Counter(site for _, site in links).most_common(1)
            own = {site for site, count in usual if 2 * count > len(self.links)}
        return [(node, site) for node, site in links if site not in own]

    def covering(self, nodes: list[int]) -> NDArray[Any]:
        """Return, for each block, how many of these nodes hold some of its text."""
        size = self.count + 1
        if not nodes:
            return np.zeros(self.count, dtype=np.intp)
        edges = np.bincount(self.node_low[nodes], minlength=size) - np.bincount(
            self.node_high[nodes], minlength=size
        )
        return np.asarray(edges[:-1].cumsum())

    def node_sums(self, values: NDArray[Any]) -> NDArray[Any]:
        """Return, for each node, the sum of a value over its blocks."""
        return stretch_sums(values, self.node_stretches)
