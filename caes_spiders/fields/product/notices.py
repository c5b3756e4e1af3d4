"""What a product page shows of its stock: in its text, or in a picture's or a control's label."""

import re
from collections.abc import Iterator
from math import log1p
from typing import NamedTuple

from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.product.buttons import Button, is_disabled
from caes_spiders.fields.product.focus import Focus
from caes_spiders.page import Inside
from caes_spiders.text.stock import availability_of, is_promise, opens_with_label, stock_status

MAX_NOTICES, MAX_NAMED, MAX_LABELLED = 8, 6, 30
# A notice or a control is by the price within this many blocks of it.
PRICE_REACH, CONTROL_REACH = 4, 25
DOUBTS = (
    "hidden", "named unseen", "around unseen", "named spoken", "around overlay", "around store", "suggested",
    "on a label", "on a buy button", "a promise", "later notice", "at another price", "of one place",
)  # fmt: skip
# A size or a colour is one of several like elements, of which some have no longer a text than this.
CHOICE_LENGTH, CHOICE_LEVELS, MAX_CHOICES = 8, 3, 12
AT_A_PLACE = re.compile(r"[a-z] (?:at|near) [A-Z]")


class Notice(NamedTuple):
    node: int
    block: int
    text: str
    status: str | None


class Notices:
    def __init__(self, focus: Focus, buttons: list[Button], places: list[int]) -> None:
        """`places` are the blocks that show the price."""
        self.focus, self.page, self.places = focus, focus.page, places
        self.buying = {one.block for one in buttons if one.kind == "buy" and one.is_open}

    def candidates(self) -> Iterator[Candidate]:
        by_block: dict[int, Notice] = {}
        for notice in (*self.in_blocks(), *self.in_named(), *self.in_labels()):
            if notice.status and not self.focus.is_teaser(notice.node):
                by_block.setdefault(notice.block, notice)
        seen = 0
        for notice in list(by_block.values())[:MAX_NOTICES]:
            candidate = self.described(notice)
            is_in_row = sum(abs(notice.block - other) <= 3 for other in by_block) > 2
            candidate.features |= flags({"later notice": seen, "in a row": is_in_row})
            seen += candidate.features.keys().isdisjoint(DOUBTS)
            yield candidate

    def in_blocks(self) -> Iterator[Notice]:
        page, outline = self.page, self.page.outline
        blocks = range(len(page.blocks))
        by_price = (index for place in self.places[:1] for index in blocks[place : place + CONTROL_REACH])
        for index in dict.fromkeys((*self.focus.near, *by_price)):
            block = page.blocks[index]
            if status := stock_status(block.text):
                # Of a line's elements, only the one with the words may be hidden, or named for them.
                runs = range(block.start, block.stop)
                run = next(
                    (run for run in runs if stock_status(outline.runs[run].strip()) == status), runs[0]
                )
                yield Notice(outline.run_nodes[run], index, block.text, status)

    def in_named(self) -> Iterator[Notice]:
        """Yield the stock lines that stand far from the headline, or within a longer text."""
        outline = self.page.outline
        nodes = (
            node for node in self.focus.named("stock") if 0 < outline.stops[node] - outline.starts[node] < 3
        )
        for node in list(nodes)[:MAX_NAMED]:
            text = self.page.text_of(node)
            yield Notice(node, self.focus.nodes.block_at(node), text, stock_status(text))

    def in_labels(self) -> Iterator[Notice]:
        """Yield what the pictures and the `input` buttons after the headline are labelled with."""
        page, anchor = self.page, self.focus.anchor
        last = max((*self.places[:1], self.focus.headline)) + CONTROL_REACH
        end = self.focus.node_of(last) if last < len(page.blocks) else len(page.outline.tags)
        for tag, attribute in (("input", "value"), ("img", "alt")):
            for node in page.within(tag, anchor, end)[:MAX_LABELLED]:
                if tag == "img" or page.attribute(node, "type").lower() in ("submit", "button"):
                    text = page.attribute(node, attribute)
                    yield Notice(node, self.focus.nodes.block_at(node), text, stock_status(text))

    def described(self, notice: Notice) -> Candidate:
        page, (node, block, text, status) = self.page, notice
        in_control = (
            page.outline.flags[node] & (Inside.CONTROL | Inside.LINK) or page.outline.tags[node] == "input"
        )
        around = [page.outline.tags[one] for one in (node, *page.ancestors(node))[:CHOICE_LEVELS]]
        is_gone = availability_of(status) == "OutOfStock"
        features = self.focus.features(node) | {"notice length": log1p(len(text) / 20)}
        features |= flags(
            {
                "by price": any(abs(block - place) <= PRICE_REACH for place in self.places),
                "on a buy button": "button" in around and block in self.buying and is_gone,
                "on a disabled control": in_control and is_disabled(page, node),
                "on a label": "label" in around or self.is_a_choice(node),
                "a promise": is_promise(text),
                "after its label": any(
                    opens_with_label(one.text) for one in page.blocks[max(block - 1, 0) : block + 1]
                ),
                "of one place": is_gone and AT_A_PLACE.search(text),
            }
        )
        return Candidate("availability", status or "", "notice", features, node)

    def is_a_choice(self, node: int) -> bool:
        """Tell whether a node stands in one of a row of sizes or colours."""
        page, outline = self.page, self.page.outline
        for box in self.focus.boxes_around(node)[:CHOICE_LEVELS]:
            if outline.tags[box] in ("li", "button", "a") and len(page.blocks_of(box)) <= 2:
                siblings = list(page.children(outline.parents[box]))[:MAX_CHOICES]
                alike = (one for one in siblings if one != box and outline.tags[one] == outline.tags[box])
                if (
                    sum(
                        len(text) <= CHOICE_LENGTH and text[:1].isalnum() for text in map(page.text_of, alike)
                    )
                    > 1
                ):
                    return True
        return False
