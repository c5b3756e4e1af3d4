"""The posts of a thread: the elements of one look that hold prose, each with a byline beside it."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import fmean, median

import numpy as np
from numpy.typing import NDArray

from caes_spiders.content.comments import name_of, says
from caes_spiders.content.writing.node_search import outermost
from caes_spiders.fields.posts.bodies import BYLINE_REACH, Body, read_body
from caes_spiders.fields.posts.bylines import Bylines
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.scoring.predictors import Floats

# The looks with the most prose are examined, each on a few of its elements.
MAX_LOOKS, SAMPLE = 24, 6
# What a block costs that is a link, a button, or a label that stands on the page this often.
BLOCK_COST, LABEL_REPEATS = 12, 3
# What prose costs, as a share of its length, where the content model is sure that it is noise.
DOUBT_COST = 1.05
# What multiplies a look's merit where the markup calls it a body, and where it has one element only.
NAMED_MERIT, LONE_MERIT = 1.25, 0.6
LEAST_LIKENESS = 0.35
# An element that stands apart from the other posts is one of them only with this share of its prose as gain.
LEAST_STRAY_GAIN = 0.25
# A block with this share of digits is a date or a count.
DATE_DIGITS = 0.2
DIGITS = re.compile(r"\d+")


class Thread:
    """Finds posts in the region of the bylines. `scores` say how likely each block is to be content."""

    def __init__(self, bylines: Bylines, scores: Floats | float) -> None:
        self.bylines, self.page = bylines, bylines.page
        measures, is_open = self.page.measures, bylines.region
        self.nodes = np.flatnonzero(measures.node_sums(is_open) > 0).tolist()
        is_beside = (measures.covering(self.beside()) > 0) | (
            measures.share(Inside.CONTROL | FURNITURE) > 0.5
        )
        self.is_open = is_open & ~is_beside
        self.prose = measures.lengths * (1 - measures.share(Inside.LINK)) * ~label_blocks(self.page)
        self.prose[measures.kinds["digit"] > DATE_DIGITS * measures.characters] = 0
        costs = BLOCK_COST * (self.prose < BLOCK_COST) + self.prose * DOUBT_COST * (1 - scores)
        self.gains = np.where(self.is_open, self.prose - costs, 0)

    def beside(self) -> list[int]:
        """Return the signatures, and the toolbars and forms that hold no body."""
        page, outline = self.page, self.page.outline
        names = {node: name_of(page, node) for node in self.nodes}
        bodies = [node for node, name in names.items() if outline.tags[node] == "div" and says("body", name)]
        nodes = [node for node, name in names.items() if says("signature", name)]
        nodes += [
            node
            for node, name in names.items()
            if says("beside", name) and bisect_left(bodies, node) == bisect_left(bodies, outline.ends[node])
        ]
        sized = ((node, page.blocks_of(node)) for node in nodes)
        return [node for node, own in sized if len(own) <= BYLINE_REACH and page.blocks[own[0]].node >= node]

    def bodies(self) -> list[Body]:
        nodes = self.best_look()
        bodies = [read_body(self.bylines, self.is_open, nodes, place) for place in range(len(nodes))]
        least = median([body.likeness for body in bodies] or [0]) / 2
        bodies = [
            body for body in bodies if body.likeness > least or (body.likeness and body.byline.is_dated)
        ]
        return [body for body in bodies if not self.is_stray(body, bodies)]

    def is_stray(self, body: Body, bodies: list[Body]) -> bool:
        """Tell whether the first or last element is no post, but a teaser or a sidebar of the same look."""
        if len(bodies) < 3 or body.node not in (bodies[0].node, bodies[-1].node):
            return False
        others = [other.node for other in bodies if other is not body]
        holder = self.page.common_ancestor(others[0], others[-1])
        is_apart = not holder <= body.node < self.page.outline.ends[holder]
        return is_apart and bool(
            self.gains[body.blocks].sum() < LEAST_STRAY_GAIN * self.prose[body.blocks].sum()
        )

    def best_look(self) -> list[int]:
        gains = self.page.measures.node_sums(self.gains)
        looks = sorted(self.looks(), key=lambda nodes: -gains[nodes].sum())
        several = [nodes for nodes in looks if len(nodes) > 1]
        lone = [nodes for nodes in looks if len(nodes) == 1 and self.is_named(nodes)]
        best, most = list[int](), 0.0
        for nodes in several[:MAX_LOOKS] + lone[:SAMPLE]:
            # The roots of the gains count as well, so that many posts beat one long text.
            merit = (np.sqrt(gains[nodes].clip(0)).sum() * max(gains[nodes].sum(), 0)) ** 0.5
            merit *= (NAMED_MERIT if self.is_named(nodes) else 1) * (LONE_MERIT if len(nodes) == 1 else 1)
            if merit <= most:
                continue
            places = {number * len(nodes) // SAMPLE for number in range(SAMPLE)}
            likeness = fmean(read_body(self.bylines, self.is_open, nodes, place).likeness for place in places)
            if likeness >= LEAST_LIKENESS and merit * likeness**2 > most:
                best, most = nodes, merit * likeness**2
        return best

    def is_named(self, nodes: list[int]) -> bool:
        name = name_of(self.page, nodes[0])
        return says("body", name) or says("post", name)

    def looks(self) -> Iterator[list[int]]:
        """Yield the nodes of each look that open a block."""
        page, outline = self.page, self.page.outline
        groups = defaultdict(list)
        low = page.measures.node_low.tolist()
        for node in self.nodes:
            if page.blocks[low[node]].start == outline.starts[node]:
                groups[outline.tags[node], look_of(page, node)].append(node)
        for nodes in groups.values():
            # Inside a comment, another is a reply. Inside any other post, it is a quotation.
            may_nest = len(nodes) > 1 and says("section", name_of(page, nodes[0]))
            yield nodes if may_nest else outermost(page, nodes)


def label_blocks(page: Page) -> NDArray[np.bool_]:
    """Return, for each block, whether its text stands on the page again and again, outside quotations."""
    repeats = Counter(
        block.text for block in page.blocks if not page.outline.flags[block.node] & Inside.QUOTE
    )
    return np.array([repeats[block.text] >= LABEL_REPEATS for block in page.blocks])


def look_of(page: Page, node: int) -> object:
    name = page.looks[node] or page.attribute(node, "itemprop") or DIGITS.sub("", page.attribute(node, "id"))
    return name or (page.tag_paths[node], page.looks[page.outline.parents[node]])
