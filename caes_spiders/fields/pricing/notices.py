"""What a product page or a card shows of its stock: in its text, or in a picture's or a control's label."""

import re
from collections.abc import Iterator
from itertools import pairwise
from math import log1p

from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.pricing.buttons import Button, is_disabled
from caes_spiders.fields.pricing.choices import GONE_CLASS, Option, choice_at
from caes_spiders.fields.pricing.focus import Focus, Line
from caes_spiders.page import Inside
from caes_spiders.text.stock import (
    availability_of,
    is_channel,
    is_promise,
    opening_status,
    opens_with_label,
    says_more,
    stock_status,
)

MAX_NOTICES, MAX_NAMED, MAX_LABELLED = 8, 6, 30
# A notice or a control is by the price within this many blocks of it.
PRICE_REACH, CONTROL_REACH, CHANNEL_REACH = 4, 25, 7
DOUBTS = (
    "hidden", "named unseen", "around unseen", "named spoken", "named overlay", "around overlay",
    "named store", "around store", "suggested", "on a label", "on a buy button", "a promise", "later notice",
    "at another price", "of one place", "out everywhere", "of other sellers", "of one channel",
    "among options", "more said by an open button", "up to a script", "in a table", "one of several alike",
    "a badge by an open button",
)  # fmt: skip
# A size or a colour is one of several like elements, of which some have no longer a text than this.
CHOICE_LENGTH, CHOICE_LEVELS, MAX_CHOICES = 8, 3, 12
PROSE_REACH = 8
# A template shows an element that has one of these only where some condition holds.
CONDITION = re.compile(r"(?:data-)?(?:v|x|ng)-(?:if|else|else-if|show|hide|cloak)|data-bind")
AT_A_PLACE = re.compile(r"[a-z] (?:at|near) [A-Z]")


class Notices:
    def __init__(self, focus: Focus, buttons: list[Button], places: list[int], options: list[Option]) -> None:
        """`places` are the blocks that show the price."""
        self.focus, self.page, self.places = focus, focus.page, places
        self.options = options
        worded = (one for one in buttons if one.kind == "buy" and one.is_open)
        self.buying = {one.block for one in worded if focus.features(one.node).keys().isdisjoint(DOUBTS)}

    def candidates(self) -> Iterator[Candidate]:
        by_block: dict[int, Line] = {}
        by_price = (index for place in self.places[:1] for index in range(place, place + CONTROL_REACH))
        blocks = (
            index for index in dict.fromkeys((*self.focus.near, *by_price)) if index < len(self.page.blocks)
        )
        for notice in (
            *self.focus.lines(stock_status, blocks),
            *self.in_elements(),
            *self.in_counts(),
            *self.in_longer_texts(),
        ):
            inside = range(notice.node + 1, self.page.outline.ends[notice.node])
            is_read = any(one.node in inside for one in by_block.values())
            if not (is_read or self.focus.is_teaser(notice.node)):
                by_block.setdefault(notice.block, notice)
        seen = 0
        for notice in list(by_block.values())[:MAX_NOTICES]:
            candidate = self.described(notice)
            is_in_row = sum(abs(notice.block - other) <= 3 for other in by_block) > 2
            is_repeated = self.buying and any(self.are_alike(notice, one) for one in by_block.values())
            candidate.features |= flags(
                {"later notice": seen, "in a row": is_in_row, "one of several alike": is_repeated}
            )
            seen += candidate.features.keys().isdisjoint(DOUBTS)
            yield candidate

    def are_alike(self, first: Line, second: Line) -> bool:
        """Tell whether two notices are rows of one list, as those of branches, sellers or variants are."""
        outline = self.page.outline
        return (
            0 < abs(first.block - second.block) <= PRICE_REACH
            and outline.parents[first.node] != outline.parents[second.node]
            and all(
                one[first.node] == one[second.node] for one in (outline.tags, outline.classes, outline.depths)
            )
        )

    def in_counts(self) -> Iterator[Line]:
        """Yield a number that answers a label in the block before it, as in a table's "Stock | 0"."""
        blocks = self.page.blocks
        for index in self.focus.near:
            if index and (count := blocks[index].text).isdecimal():
                label = blocks[index - 1].text.rstrip(": ")
                if opens_with_label(label) and (status := stock_status(f"{label}: {count}")):
                    yield Line(self.focus.node_of(index), index, count, status)

    def in_longer_texts(self) -> Iterator[Line]:
        """Yield the notices that open a paragraph, or a line of one, by the headline or the price."""
        page, focus = self.page, self.focus
        centres = () if focus.is_card else (focus.headline, *self.places[:1])
        for index in focus.near:
            if any(-PRICE_REACH <= index - centre <= PROSE_REACH for centre in centres):
                for run, line in page.lines_of(page.blocks[index])[:PROSE_REACH]:
                    status = stock_status(line) if self.buying else opening_status(line)
                    if availability_of(status) == "OutOfStock":
                        yield Line(page.outline.run_nodes[run], index, line, status or "")

    def in_names(self) -> Iterator[Candidate]:
        """Yield an element or a picture that is named for being sold out, whatever its words are."""
        page, focus = self.page, self.focus
        pictures = page.within("img", focus.anchor, self.end())[:MAX_LABELLED]
        names = {
            node: focus.nodes.names[node] for node in focus.named("stock")[:MAX_NAMED] if page.text_of(node)
        }
        names |= {node: page.attribute(node, "src").rpartition("/")[2][:80] for node in pictures}
        for node, name in names.items():
            is_near = focus.anchor < node < self.end() and len(page.blocks_of(node)) <= PRICE_REACH
            if is_near and GONE_CLASS.search(name) and not focus.is_teaser(node):
                features = focus.features(node) | flags({"on a label": choice_at(page, self.options, node)})
                yield Candidate("availability", "OutOfStock", "named", features, node)

    def end(self) -> int:
        """Return the first node that is too far below the price to be about the product."""
        focus = self.focus
        last = max((*self.places[:1], focus.headline)) + CONTROL_REACH
        return min(focus.node_of(last), focus.span.stop) if last < len(self.page.blocks) else focus.span.stop

    def in_elements(self) -> Iterator[Line]:
        """Yield the notices in elements named for stock, and in the labels of pictures and buttons."""
        page, focus, outline = self.page, self.focus, self.page.outline
        short = [node for node in focus.named("stock") if 0 < outline.stops[node] - outline.starts[node] < 3]
        texts = {node: page.text_of(node) for node in short[:MAX_NAMED]}
        for tag, attribute in (("input", "value"), ("img", "alt")):
            for node in page.within(tag, focus.anchor, self.end())[:MAX_LABELLED]:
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
        is_labelled = opens_with_label(before) or any(map(opens_with_label, self.lines_at(block)))
        is_contested = is_gone and self.buying and not is_labelled
        is_shut = in_control and is_disabled(page, node)
        features |= flags(
            {
                "more said by an open button": is_contested and says_more(text),
                "up to a script": is_gone and self.buying and self.is_conditional(node),
                "in a table": is_gone and not is_labelled and self.answers_a_row(node, block),
                "after an open button": is_contested and block > min(self.buying),
                "in the first button's place": is_shut and all(block < one for one in self.buying),
                "by price": any(abs(block - place) <= PRICE_REACH for place in self.places),
                "on a buy button": "button" in around and block in self.buying and is_gone,
                "on a disabled control": is_shut,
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
                "after its label": is_labelled,
                "of one place": is_gone and AT_A_PLACE.search(text),
            }
        )
        return Candidate("availability", status, "notice", features, node)

    def lines_at(self, block: int) -> list[str]:
        return [line for one in self.page.blocks[block : block + 1] for _, line in self.page.lines_of(one)]

    def is_conditional(self, node: int) -> bool:
        """Tell whether a node is folded away, or is shown only when a script says so."""
        outline, nodes = self.page.outline, self.focus.nodes
        for box in self.focus.boxes_around(node)[:CHOICE_LEVELS]:
            marks, classes = outline.attributes[box], outline.classes[box][:200].split()
            if (
                any(map(CONDITION.fullmatch, marks))
                or marks.get("aria-hidden") == "true"
                or (outline.tags[box] in ("dialog", "details") and "open" not in marks)
                or ("collapse" in classes and {"show", "in"}.isdisjoint(classes))
                or not nodes.hiding_classes.isdisjoint(classes)
            ):
                return True
        return False

    def answers_a_row(self, node: int, block: int) -> bool:
        """Tell whether a notice answers a row's label, as in "Bluetooth: not available"."""
        page, focus = self.page, self.focus
        cells = (box for box in focus.boxes_around(node)[:2] if page.outline.tags[box] in ("td", "dd"))
        row = page.outline.parents[next(cells, 0)]
        label = focus.node_of(block - 1) if 0 < block <= len(page.blocks) else 0
        return row > focus.anchor and row < label and block - 1 not in self.places and not focus.is_card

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
                if sum(map(self.is_choice_like, alike)) > 1:
                    return True
        return False

    def is_choice_like(self, node: int) -> bool:
        page, text = self.page, self.page.text_of(node)
        is_short = len(text) <= CHOICE_LENGTH and text[:1].isalnum()
        return is_short or (
            page.outline.tags[node] == "li" and bool(page.within("img", node, page.outline.ends[node]))
        )
