"""What a product page or a card shows of its stock: in its text, or in a picture's or a control's label."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import log1p

from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.pricing.buttons import Button, is_disabled
from caes_spiders.fields.pricing.choices import Option, choice_at
from caes_spiders.fields.pricing.focus import Focus, Line
from caes_spiders.page import Inside
from caes_spiders.text.stock import availability_of, is_channel, is_promise, opens_with_label, stock_status

MAX_NOTICES, MAX_NAMED, MAX_LABELLED = 8, 6, 30
# A notice or a control is by the price within this many blocks of it.
PRICE_REACH, CONTROL_REACH, CHANNEL_REACH = 4, 25, 7
DOUBTS = (
    "hidden", "named unseen", "around unseen", "named spoken", "named overlay", "around overlay",
    "named store", "around store", "suggested", "on a label", "on a buy button", "a promise", "later notice",
    "at another price", "of one place", "out everywhere", "of other sellers", "of one channel",
    "among options",
)  # fmt: skip
# A size or a colour is one of several like elements, of which some have no longer a text than this.
CHOICE_LENGTH, CHOICE_LEVELS, MAX_CHOICES = 8, 3, 12
AT_A_PLACE = re.compile(r"[a-z] (?:at|near) [A-Z]")


class Notices:
    def __init__(self, focus: Focus, buttons: list[Button], places: list[int], options: list[Option]) -> None:
        """`places` are the blocks that show the price."""
        self.focus, self.page, self.places = focus, focus.page, places
        self.options = options
        self.buying = {one.block for one in buttons if one.kind == "buy" and one.is_open}

    def candidates(self) -> Iterator[Candidate]:
        by_block: dict[int, Line] = {}
        by_price = (index for place in self.places[:1] for index in range(place, place + CONTROL_REACH))
        blocks = (
            index for index in dict.fromkeys((*self.focus.near, *by_price)) if index < len(self.page.blocks)
        )
        for notice in (*self.focus.lines(stock_status, blocks), *self.in_elements()):
            if not self.focus.is_teaser(notice.node):
                by_block.setdefault(notice.block, notice)
        seen = 0
        for notice in list(by_block.values())[:MAX_NOTICES]:
            candidate = self.described(notice)
            is_in_row = sum(abs(notice.block - other) <= 3 for other in by_block) > 2
            candidate.features |= flags({"later notice": seen, "in a row": is_in_row})
            seen += candidate.features.keys().isdisjoint(DOUBTS)
            yield candidate

    def in_elements(self) -> Iterator[Line]:
        """Yield the notices in elements named for stock, and in the labels of pictures and buttons."""
        page, focus, outline = self.page, self.focus, self.page.outline
        short = [node for node in focus.named("stock") if 0 < outline.stops[node] - outline.starts[node] < 3]
        texts = {node: page.text_of(node) for node in short[:MAX_NAMED]}
        last = max((*self.places[:1], focus.headline)) + CONTROL_REACH
        end = min(focus.node_of(last), focus.span.stop) if last < len(page.blocks) else focus.span.stop
        for tag, attribute in (("input", "value"), ("img", "alt")):
            for node in page.within(tag, focus.anchor, end)[:MAX_LABELLED]:
                if tag == "img" or page.attribute(node, "type").lower() in ("submit", "button"):
                    texts[node] = page.attribute(node, attribute)
        for node, text in texts.items():
            if status := stock_status(text):
                yield Line(node, focus.nodes.block_at(node), text, status)

    def described(self, notice: Line) -> Candidate:
        page, (node, block, text, status) = self.page, notice
        in_control = (
            page.outline.flags[node] & (Inside.CONTROL | Inside.LINK) or page.outline.tags[node] == "input"
        )
        around = [page.outline.tags[one] for one in (node, *page.ancestors(node))[:CHOICE_LEVELS]]
        is_gone = availability_of(status) == "OutOfStock"
        features = self.focus.features(node) | {"notice length": log1p(len(text) / 20)}
        # Themes put "sold out" beside every button or into every price's box, for a style to show.
        is_spare = self.buying or (self.places and ("around price" in features or "named price" in features))
        before = page.blocks[block - 1].text if 0 < block <= len(page.blocks) else ""
        features |= flags(
            {
                "by price": any(abs(block - place) <= PRICE_REACH for place in self.places),
                "on a buy button": "button" in around and block in self.buying and is_gone,
                "on a disabled control": in_control and is_disabled(page, node),
                "on a label": "label" in around
                or choice_at(page, self.options, node)
                or self.is_a_choice(node),
                "out everywhere": is_gone and self.focus.is_everywhere(node) and is_spare,
                "of one channel": is_gone
                and self.buying
                and is_channel(before)
                and self.has_other_channel(block),
                "a badge by an open button": self.buying
                and "named badge" in features
                and not self.focus.is_card,
                "among options": is_gone
                and self.buying
                and "around option" in features
                and "named stock" not in features,
                "a promise": is_promise(text),
                "after its label": any(
                    opens_with_label(one.text) for one in page.blocks[max(block - 1, 0) : block + 1]
                ),
                "of one place": is_gone and AT_A_PLACE.search(text),
            }
        )
        return Candidate("availability", status, "notice", features, node)

    def has_other_channel(self, block: int) -> bool:
        """Tell whether another way to get the product stands near a notice, and is not sold out."""
        lines = [one.text for one in self.page.blocks[max(block - CHANNEL_REACH, 0) : block + CHANNEL_REACH]]
        return any(
            is_channel(heading) and availability_of(stock_status(line)) != "OutOfStock"
            for heading, line in pairwise(lines)
        )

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
