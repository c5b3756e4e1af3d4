"""Whether the product can be bought: by what the page states, its notices, and its button."""

from collections.abc import Iterator
from math import log1p

from caes_spiders.analysis.candidates import Candidate, Features, Scorer, flags
from caes_spiders.extractors.product.buttons import Button, is_disabled
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.extractors.product.stated import Chosen, Stated, offer_candidates
from caes_spiders.page import Inside
from caes_spiders.page.stock import availability_of, stock_status

MAX_NOTICES, MAX_DATA, CLASS_LEVELS = 8, 6, 12
# A notice or a control is by the price within this many blocks of it.
PRICE_REACH, CONTROL_REACH = 4, 25
PLAIN_STATUSES = ("InStock", "OutOfStock")
UNSEEN = ("hidden", "named unseen", "around unseen", "named spoken")
CLASS_STATUSES = {
    "instock": "InStock",
    "onbackorder": "BackOrder",
    "outofstock": "OutOfStock",
    "soldout": "OutOfStock",
}


class Stock:
    def __init__(self, focus: Focus, buttons: list[Button], price: str | None, places: list[int]) -> None:
        """`places` are the blocks that show the price."""
        self.focus, self.page, self.buttons, self.price = focus, focus.page, buttons, price
        self.places = places[:3]

    def find(self, stated: Stated, chosen: list[Chosen], scorer: Scorer) -> tuple[str | None, str | None]:
        """Return the availability, and schema.org's finer value for it."""
        candidates = [
            *offer_candidates(chosen, "stock_status"),
            *stated.in_data("stock")[:MAX_DATA],
            *self.notices(),
            *self.in_classes(),
            *map(self.of_button, self.buttons),
            *self.other_control(),
        ]
        statuses = {candidate: candidate.value for candidate in candidates}
        for candidate in candidates:
            candidate.field, candidate.value = "availability", availability_of(candidate.value) or ""
            # A source means one thing where it says "in stock", and another where it says "sold out".
            candidate.source += " out" if candidate.value == "OutOfStock" else " in"
        case = self.case_against(candidates)
        for candidate in candidates:
            candidate.features |= case if candidate.value == "OutOfStock" else {}
        availability = scorer.value("availability", candidates)
        agreeing = [one for one in candidates if one.value == availability and is_plain(one)]
        finer = (statuses[one] for one in agreeing if statuses[one] not in PLAIN_STATUSES)
        return availability, next(finer, availability)

    def case_against(self, candidates: list[Candidate]) -> Features:
        """Describe all that the page plainly shows, for the candidates that say it is sold out."""
        plain = {one.source for one in candidates if is_plain(one)}
        notices = [one for one in candidates if one.source == "notice out" and is_plain(one)]
        is_stated = not plain.isdisjoint(("markup out", "meta out", "platform out"))
        is_uncontested = plain.isdisjoint(("notice in", "markup in"))
        is_undenied = is_stated and is_uncontested
        # With no price on show, the notice stands in its place.
        is_by_price = any(
            (self.price is None or "by price" in one.features) and "in a row" not in one.features
            for one in notices
        )
        return flags(
            {
                "out with a button": "button in" in plain and not is_undenied,
                "out with no price": self.price is None,
                "out in a notice": "notice out" in plain,
                "out in the stock line": any("named stock" in one.features for one in notices),
                "out against a notice": "notice in" in plain,
                "out stated and not denied": is_undenied,
                "out by the price and not denied": is_by_price and is_uncontested and not is_stated,
                "out shown and stated": is_stated and "notice out" in plain,
                "out shown and no button": "notice out" in plain and "button in" not in plain,
            }
        )

    def notices(self) -> Iterator[Candidate]:
        focus, page = self.focus, self.page
        by_price = (
            index
            for place in self.places[:1]
            for index in range(len(page.blocks))[place : place + CONTROL_REACH]
        )
        statuses = (
            (index, stock_status(page.blocks[index].text))
            for index in dict.fromkeys((*focus.near, *by_price))
        )
        found = [
            (index, status)
            for index, status in statuses
            if status and not focus.is_teaser(focus.node_of(index))
        ]
        seen = 0
        for index, status in found[:MAX_NOTICES]:
            node, block = focus.node_of(index), page.blocks[index]
            in_control = page.outline.flags[node] & Inside.CONTROL
            features = focus.features(node)
            features["notice length"] = log1p(len(block.text) / 20)
            features |= flags(
                {
                    "later notice": seen,
                    "by price": any(abs(index - place) <= PRICE_REACH for place in self.places),
                    "on a disabled control": in_control and is_disabled(page, node),
                    "on a label": in_control and page.outline.tags[block.node] != "button",
                    "in a row": sum(abs(index - other) <= 3 for other, _ in found) > 2,
                }
            )
            seen += features.keys().isdisjoint(UNSEEN)
            yield Candidate("availability", status, "notice", features, node)

    def in_classes(self) -> Iterator[Candidate]:
        """Yield what the classes around the headline say, such as WooCommerce's `outofstock`."""
        page, anchor = self.page, self.focus.anchor
        for node in (anchor, *page.ancestors(anchor))[:CLASS_LEVELS]:
            for name in page.outline.classes[node][:1000].lower().replace("-", "").replace("_", "").split():
                if status := CLASS_STATUSES.get(name.removeprefix("product").removeprefix("is")):
                    yield Candidate("availability", status, "class", node=node)

    def of_button(self, button: Button) -> Candidate:
        features = self.focus.features(button.node) | {f"{button.kind} button": 1.0}
        return Candidate(
            "availability", "InStock" if button.is_open else "OutOfStock", "button", features, button.node
        )

    def other_control(self) -> Iterator[Candidate]:
        """Yield a weak sign of stock: a price, with some control after it whose words are not known."""
        if self.price is None:
            return
        page, first = self.page, self.places[0] if self.places else self.focus.headline
        blocks = page.blocks[first : first + CONTROL_REACH]
        start, end = (blocks[0].node, page.outline.ends[blocks[-1].node]) if blocks else (0, 0)
        links = page.within("a", start, end)[:CONTROL_REACH]
        has_button = any(
            word in page.outline.classes[link].lower() for link in links for word in ("btn", "button")
        )
        if has_button or any(page.within(tag, start, end) for tag in ("button", "form", "input")):
            yield Candidate("availability", "InStock", "control")


def is_plain(candidate: Candidate) -> bool:
    """Tell whether a candidate is surely about this product, and not kept unseen for a script to show."""
    doubts = (*UNSEEN, "later notice", "suggested", "on a label", "around overlay", "at another price")
    return candidate.features.keys().isdisjoint(doubts) and not candidate.source.startswith("script")
