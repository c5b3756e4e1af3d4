"""The part of a page that is about one product rather than about others."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from caes_spiders.content.main_text.consent import consent_blocks
from caes_spiders.fields.candidates import Features, flags
from caes_spiders.fields.candidates.features import NodeFeatures
from caes_spiders.fields.pricing.shop_evidence import ShopEvidence
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.page.money import Price, find_prices
from caes_spiders.text.stems import Stems
from caes_spiders.text.wording import Wording, plain_form

HEADINGS = Wording("product", ("related", "other_sellers"))
# Blocks before and after the product's name in which its stock, rating and button stand.
BEFORE, AFTER = 12, 90
# Blocks before and after it in which prices are read.
PRICES_BEFORE, PRICES_AFTER = 80, 400
# Nodes around it whose names are read.
NODES_BEFORE, NODES_AFTER = 200, 1500
HEADING_LENGTH = 70
# A card is found within this many ancestors, and holds at most this many blocks and texts.
CARD_LEVELS, CARD_BLOCKS, CARD_TEXTS = 8, 25, 40
LEAST_CARDS = 3
# What belongs to the product mostly follows its name, so a step back counts as several forward.
BACKWARD_COST = 3
# Each name that a field looks for holds one of these. Testing for them spares reading all other names.
NAME_STEMS = Stems((
    "add", "buy", "compra", "brand", "manufact", "vendor", "designer", "marc", "mark", "marq", "desc",
    "beschr", "opis", "rating", "star", "sku", "code", "codi", "num", "ref", "artic", "artik", "mpn", "model",
    "gtin", "ean", "upc", "isbn", "stock", "availab", "size", "swatch", "varia", "colo", "option",
))  # fmt: skip
OTHER_PAGE = re.compile(r"(?!#|javascript:|mailto:|tel:|$)", re.IGNORECASE)
HEAD_TAGS = ("description", "og:description", "og:title", "twitter:data1")


class Line(NamedTuple):
    """A short text that means something, such as a stock notice or a button's label."""

    node: int
    block: int
    text: str
    meaning: str


class Focus:
    """Where a product page names its product, and what stands near that. A card has a `CardFocus`."""

    is_card = False

    def __init__(self, nodes: NodeFeatures, name: str, anchor: int) -> None:
        self.page: Page = nodes.page
        self.nodes, self.name, self.anchor = nodes, name, anchor
        self.headline = min(nodes.block_at(anchor), max(len(self.page.blocks) - 1, 0))
        self.span = range(len(self.page.outline.tags))
        """The nodes that may be about the product."""
        self.title_runs = range(0)
        self.shop: ShopEvidence | None = None
        self.known_cards: dict[int, set[int]] = {}
        self.known_features: dict[int, Features] = {}

    def features(self, node: int) -> Features:
        """Describe a node, and where it stands in relation to the product and to other products."""
        if node not in self.known_features:
            is_below = self.nodes.block_at(node) > self.related
            is_linked = self.is_beside_link(node)
            self.known_features[node] = (
                self.nodes.of(node, self.anchor)
                | self.nodes.between(node, self.anchor)
                | flags(
                    {
                        "shown": True,
                        "teaser": self.is_teaser(node),
                        "below related": is_below,
                        "beside link": is_linked,
                        "suggested": is_below and is_linked,
                        "of other sellers": node in self.other_sellers,
                    }
                )
            )
        return self.known_features[node].copy()

    @cached_property
    def prices(self) -> list[Price]:
        blocks = self.page.blocks[max(self.headline - PRICES_BEFORE, 0) : self.headline + PRICES_AFTER]
        return find_prices(self.page, blocks[0].start, blocks[-1].stop) if blocks else []

    @cached_property
    def head(self) -> str:
        """The page's title and summaries."""
        declared = self.page.declared
        return " ".join((declared.title, *(declared.meta.get(name, "")[:300] for name in HEAD_TAGS)))

    @cached_property
    def is_consent(self) -> list[bool]:
        """For each block, whether it is part of a request for consent to cookies."""
        return list(consent_blocks(self.page).tolist())

    def lines(self, read: Callable[[str], str | None], blocks: Iterable[int]) -> Iterator[Line]:
        """Yield the blocks to which `read` gives a meaning, each with the element that holds the words."""
        outline = self.page.outline
        for index in blocks:
            block = self.page.blocks[index]
            if meaning := read(block.text):
                # Of a line's elements, only the one with the words may be hidden, or named for them.
                runs = range(block.start, block.stop)
                run = next((run for run in runs if read(outline.runs[run].strip()) == meaning), runs[0])
                yield Line(outline.run_nodes[run], index, block.text, meaning)

    def is_everywhere(self, node: int) -> bool:
        """Tell whether a node's text also stands there with all the shop's other products."""
        return self.shop is not None and self.shop.is_everywhere(self.anchor, node)

    def node_of(self, block: int) -> int:
        """Return the node that holds a block's first text."""
        return self.page.outline.run_nodes[self.page.blocks[block].start]

    @cached_property
    def headings(self) -> dict[str, int]:
        """The first heading after the headline that opens other products, and that over other sellers."""
        page, found = self.page, dict[str, int]()
        priced = (page.run_blocks[one.run] for one in self.prices)
        first_price = next((block for block in priced if block >= self.headline), len(page.blocks))
        for index in range(self.headline + 1, len(page.blocks)):
            block = page.blocks[index]
            if len(block.text) <= HEADING_LENGTH:
                place = page.outline.flags[node := self.node_of(index)]
                is_heading = place & Inside.HEADING or "title" in page.outline.classes[node]
                # Where classes are generated, only its place below the price marks the sellers' heading.
                may_head_sellers = first_price < index < self.headline + AFTER
                if (is_heading or may_head_sellers) and not place & (Inside.LINK | Inside.HIDDEN | FURNITURE):
                    said = HEADINGS.lists_in(plain_form(block.text))
                    found = {name: index for name in said if is_heading or name == "other_sellers"} | found
                if "related" in found and (len(found) > 1 or index > self.headline + PRICES_AFTER):
                    break
        return found

    @property
    def related(self) -> int:
        return self.headings.get("related", len(self.page.blocks))

    @cached_property
    def other_sellers(self) -> range:
        """The nodes from the heading over other sellers' offers to the end of its section."""
        if (heading := self.headings.get("other_sellers")) is None:
            return range(0)
        page, start = self.page, self.page.blocks[heading].node
        prices = (
            page.outline.run_nodes[one.run] for one in self.prices if page.run_blocks[one.run] > heading
        )
        box = page.common_ancestor(start, next(prices, start))
        if not box <= self.anchor < page.outline.ends[box]:
            return range(start, page.outline.ends[box])
        following = page.within(page.outline.tags[start], start + 1, page.outline.ends[box])
        return range(start, next(iter(following), page.outline.ends[box]))

    @cached_property
    def near(self) -> list[int]:
        """The blocks around the headline, those after it first."""
        page, headline = self.page, self.headline
        after = range(headline, min(headline + AFTER, len(page.blocks)))
        before = range(headline - 1, max(headline - BEFORE, -1), -1)
        return [
            index
            for index in (*after, *before)
            if not page.outline.flags[page.blocks[index].node] & FURNITURE
        ]

    def boxes_around(self, node: int) -> list[int]:
        """Return a node and its nearest ancestors, as far as they leave the headline out."""
        outline, boxes = self.page.outline, list[int]()
        while node > 0 and len(boxes) < CARD_LEVELS and not node <= self.anchor < outline.ends[node]:
            boxes.append(node)
            node = outline.parents[node]
        return boxes

    def is_teaser(self, node: int) -> bool:
        """Tell whether a node stands in one of several like cards that each lead to another page."""
        parents = self.page.outline.parents
        return any(box in self.cards(parents[box]) for box in self.boxes_around(node))

    def is_beside_link(self, node: int) -> bool:
        """Tell whether a node shares a small box with an earlier link that has a picture or a heading."""
        page, ends = self.page, self.page.outline.ends
        small = [box for box in self.boxes_around(node) if len(page.blocks_of(box)) <= CARD_BLOCKS]
        links = page.within("a", small[-1], node + 1)[:CARD_BLOCKS] if small else ()
        return any(
            OTHER_PAGE.match(page.attribute(link, "href"))
            and (
                page.within("img", link, ends[link])
                or any(
                    place & Inside.HEADING for place in page.outline.flags[link : min(ends[link], link + 4)]
                )
            )
            for link in links
        )

    def cards(self, parent: int) -> set[int]:
        """Return a node's children that are several alike, each with a link and more than one text."""
        if parent not in self.known_cards:
            page, outline = self.page, self.page.outline
            looks: dict[tuple[str, ...], list[int]] = {}
            for child in page.children(parent):
                if 1 < outline.stops[child] - outline.starts[child] <= CARD_TEXTS and self.leads_away(child):
                    look = (
                        outline.tags[child],
                        outline.classes[child][:8],
                        *outline.tags[child + 1 : child + 2],
                    )
                    looks.setdefault(look, []).append(child)
            groups = (alike for alike in looks.values() if len(alike) >= LEAST_CARDS)
            self.known_cards[parent] = {child for alike in groups for child in alike}
        return self.known_cards[parent]

    def leads_away(self, node: int) -> bool:
        links = self.page.within("a", node, self.page.outline.ends[node])[:3]
        return any(OTHER_PAGE.match(self.page.attribute(link, "href")) for link in links)

    def named(self, meaning: str) -> list[int]:
        """Return the nodes whose class or id has a meaning, nearest to the headline first."""
        nodes = (node for node in self.by_meaning[meaning] if not self.page.outline.flags[node] & FURNITURE)
        return sorted(nodes, key=lambda node: max(node - self.anchor, BACKWARD_COST * (self.anchor - node)))

    @cached_property
    def by_meaning(self) -> dict[str, list[int]]:
        first, end = (
            max(self.anchor - NODES_BEFORE, self.span.start),
            min(self.anchor + NODES_AFTER, self.span.stop),
        )
        return self.nodes.by_meaning(range(first, end), NAME_STEMS)
