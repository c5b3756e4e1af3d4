"""A list's card as a small product page, so that its price and stock are found in the same way."""

from collections.abc import Callable, Container, Iterable, Iterator
from math import log1p

from caes_spiders.fields.candidates import Features
from caes_spiders.fields.candidates.features import NodeFeatures
from caes_spiders.fields.pricing.focus import Focus, Line
from caes_spiders.page.money import Price


class CardFocus(Focus):
    is_card = True

    def __init__(
        self,
        nodes: NodeFeatures,
        span: range,
        title_runs: range,
        prices: list[Price],
        shared: Container[tuple[str, str]],
    ) -> None:
        """`shared` are the elements that every card of the list has, by their classes and texts."""
        page = nodes.page
        name = "".join(page.outline.runs[title_runs.start : title_runs.stop])[:300]
        super().__init__(nodes, name, page.outline.run_nodes[title_runs.start] if title_runs else span.start)
        self.span, self.title_runs, self.prices, self.shared, self.head = span, title_runs, prices, shared, ""
        self.runs = page.runs_of(span.start, span.stop)
        self.near = list(dict.fromkeys(page.run_blocks[self.runs.start : self.runs.stop]))

    def features(self, node: int) -> Features:
        own = self.nodes.of(node, self.anchor, self.span.start) | self.nodes.between(node, self.anchor)
        # A card that spans several rows shares their parent with the whole list.
        own["shared blocks"] = min(own["shared blocks"], log1p(len(self.near)) / 2)
        return own | {"shown": 1.0, "in card": 1.0}

    def lines(self, read: Callable[[str], str | None], blocks: Iterable[int]) -> Iterator[Line]:
        """A card's badge often shares a line with its title or price, so each text is also read by itself."""
        outline = self.page.outline
        for index in filter(self.near.__contains__, blocks):
            block = self.page.blocks[index]
            runs = [
                run
                for run in range(block.start, block.stop)
                if run in self.runs and run not in self.title_runs
            ]
            if len(runs) == block.stop - block.start and read(block.text):
                yield from super().lines(read, [index])
                continue
            for run in runs:
                if meaning := read(text := outline.runs[run].strip()):
                    yield Line(outline.run_nodes[run], index, text, meaning)

    def is_everywhere(self, node: int) -> bool:
        return (self.page.outline.classes[node], self.page.text_of(node)) in self.shared

    def is_teaser(self, node: int) -> bool:
        return False
