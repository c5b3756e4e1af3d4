"""The part of a page that is about its own product rather than about others."""

from functools import cached_property

from caes_spiders.analysis.view import Reading
from caes_spiders.data import word_pattern
from caes_spiders.page import FURNITURE, Inside

# Blocks before and after the product's name in which its price, stock and button stand.
BEFORE, AFTER = 8, 45
LABEL_LENGTH = 60


class Focus:
    """Where the product is named, and what stands near that."""

    def __init__(self, reading: Reading, name: str) -> None:
        self.page, self.content, self.name = reading.page, reading.content, name
        self.headline = reading.headline.block

    @cached_property
    def related(self) -> int:
        """The first heading after the headline that opens other products, or the end of the page."""
        page, pattern = self.page, word_pattern("shop", "related")
        headings = (page.measures.share(Inside.HEADING) > 0.5).nonzero()[0].tolist()
        found = (
            i
            for i in headings
            if i > self.headline and pattern.search(page.blocks[i].text[:LABEL_LENGTH].lower())
        )
        return int(next(found, len(page.blocks)))

    @cached_property
    def near(self) -> list[int]:
        """The visible blocks around the headline, those after it first."""
        page, headline = self.page, self.headline
        order = (
            *range(headline, min(headline + AFTER, self.related)),
            *range(headline - 1, max(headline - BEFORE, -1), -1),
        )
        hidden = page.measures.share(Inside.HIDDEN)
        return [
            index
            for index in order
            if hidden[index] < 0.5 and not page.outline.flags[page.blocks[index].node] & FURNITURE
        ]

    def is_teaser(self, node: int) -> bool:
        """Tell whether a node stands in one of several like cards that each lead to another page."""
        page, outline = self.page, self.page.outline
        for _ in range(7):
            parent = outline.parents[node]
            if parent < 0 or self.headline in page.blocks_of(node):
                break
            if node in self.cards(parent):
                return True
            node = parent
        return False

    def is_suggested(self, node: int) -> bool:
        """Tell whether a node follows a link in a card of its own, below the heading of other products."""
        links = self.links_before[node + 1]
        while node > 0 and self.links_before[node] == links:
            node = self.page.outline.parents[node]
        return self.page.blocks_of(node).start > self.related

    def cards(self, parent: int) -> set[int]:
        if parent not in self.known_cards:
            outline, looks = self.page.outline, dict[tuple[str, str], list[int]]()
            for child in self.page.children(parent):
                if (
                    self.links_before[outline.ends[child]] > self.links_before[child]
                    and outline.stops[child] - outline.starts[child] > 1
                ):
                    looks.setdefault((outline.tags[child], outline.classes[child][:8]), []).append(child)
            self.known_cards[parent] = {
                child for alike in looks.values() if len(alike) > 2 for child in alike
            }
        return self.known_cards[parent]

    @cached_property
    def known_cards(self) -> dict[int, set[int]]:
        return {}

    @cached_property
    def links_before(self) -> list[int]:
        return self.page.count_before("a")
