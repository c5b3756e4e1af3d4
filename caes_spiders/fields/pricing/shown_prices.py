"""The amounts that a product page or a card shows, described once for all the kinds of price."""

import re
from dataclasses import dataclass
from decimal import Decimal
from math import log, log1p

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.pricing.choices import Option, choice_at
from caes_spiders.fields.pricing.focus import BACKWARD_COST, Focus
from caes_spiders.page import Inside
from caes_spiders.page.money import NEIGHBOUR_RUNS, Price
from caes_spiders.text.money.currencies import currency_signs
from caes_spiders.text.money.kinds import LABEL_LENGTH
from caes_spiders.text.wording import Wording, plain_form

LABELS = Wording("product", ("bid", "price_label", "from", "total"))
CURRENT, FORMER = Wording("prices", ("current",)), Wording("prices", ("former",))
# The words that leave an amount the plain price.
PLAIN_WORDS = (
    Wording("prices", ("current", "gross", "gross_after", "former", "plain", "saving", "saving_after")),
    Wording("product", ("price_label", "bid", "buy")),
    Wording("stock", ("in_stock", "pieces")),
)
MAX_PRICES, RIVAL_REACH = 24, 12
# A reduction seldom takes a price under this share of what it was.
LEAST_SHARE = Decimal("0.25")
WORD = re.compile(r"[^\W\d_]+")
PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d\d?)? ?%|% ?(\d\d?)\b")
# A percentage stands within this many blocks of the price.
PERCENTAGE_REACH = 5
AMOUNT_OR_CUT = re.compile(r"[-−(]?\d\d? ?%\)?|[\d.,*]+")


@dataclass(eq=False)
class Shown:
    price: Price
    node: int
    block: int
    features: Features

    @property
    def value(self) -> Decimal:
        return self.price.value

    @property
    def is_former(self) -> bool:
        return "former" in self.features

    @property
    def is_qualified(self) -> bool:
        return "in unknown words" in self.features

    @property
    def is_others(self) -> bool:
        return not self.features.keys().isdisjoint(("teaser", "suggested", "in title", "of other sellers"))

    def is_reduction_of(self, higher: "Shown") -> bool:
        return higher.value * LEAST_SHARE < self.value < higher.value and not self.is_former

    def replaces(self, higher: "Shown") -> bool:
        """Tell whether words say so, as those of "€40 Now €30" do."""
        return self.is_reduction_of(higher) and self.is_worded_current and not higher.is_worded_current

    @property
    def is_worded_current(self) -> bool:
        return bool(CURRENT.lists_in(plain_form(self.price.label)))

    def candidate(self, field: str, features: Features) -> Candidate:
        return Candidate(field, self.price.amount, "text", self.features | features, self.node)


class ShownPrices:
    """The prices nearest to the headline, in page order."""

    def __init__(self, focus: Focus, options: list[Option]) -> None:
        self.focus, self.page, self.options = focus, focus.page, options
        outline, prices = self.page.outline, focus.prices
        if outline.boxes:
            prices = [one for one in prices if not outline.flags[outline.run_nodes[one.run]] & Inside.HIDDEN]
        nearest = sorted(prices, key=self.distance)[:MAX_PRICES]
        self.all = [self.described(price) for price in sorted(nearest, key=lambda price: price.run)]
        self.values = {one.value for one in self.all}
        for one in self.all:
            # Themes keep "Regular price" before a price that nothing replaces.
            if one.is_former and "struck" not in one.features and not self.has_successor(one):
                one.features["lone former"] = one.features.pop("former")
                one.features |= flags({"lone and named old": "named old" in one.features})
        self.plain = [one for one in self.all if not (one.is_former or one.price.kind or one.is_others)]

    def distance(self, price: Price) -> int:
        steps = self.page.run_blocks[price.run] - self.focus.headline
        return max(steps, -BACKWARD_COST * steps)

    def described(self, price: Price) -> Shown:
        page = self.page
        node, block = page.outline.run_nodes[price.run], page.run_blocks[price.run]
        text = next(line for run, line in reversed(page.lines_of(page.blocks[block])) if run <= price.run)
        features = self.focus.features(node)
        is_struck = price.struck or self.is_styled_struck(node)
        words = f"{price.label} {text}" if len(text) < 60 else price.label
        features |= {f"worded {name}": 1.0 for name in LABELS.lists_in(plain_form(words))}
        features |= flags(
            {
                "struck": is_struck,
                "former": price.old or is_struck or self.is_announced_former(node),
                f"kind {price.kind}": price.kind,
                "gross": price.gross,
                "small bare number": price.sign is None and price.amount.isdecimal() and price.value < 11,
                "per something unknown": price.unknown_after.startswith("/"),
                "in unknown words": not price.kind and has_unknown_words(price, text),
                "in title": price.run in self.focus.title_runs,
                "no sign": price.sign is None,
                "round": not price.value % 5,
                "in prose": len(text) > 60,
                "in a sentence": len(text) > 60 and "named price" not in features and not price.old,
            }
        )
        if choice := choice_at(page, self.options, node):
            features["of the chosen option" if choice.is_chosen else "of another option"] = 1.0
        features["text around"] = log1p(max(len(text) - len(price.amount), 0) / 15)
        if page.outline.boxes and (height := page.outline.boxes[node].height):
            features["drawn size"] = log(min(height, 48) / 20)
        return Shown(price, node, block, features)

    def is_styled_struck(self, node: int) -> bool:
        outline = self.page.outline
        names = f"{outline.classes[node]} {outline.classes[outline.parents[node]]}"
        return not self.focus.nodes.striking_classes.isdisjoint(names[:400].split())

    def is_announced_former(self, node: int) -> bool:
        """Tell whether an amount's own attributes call it a former price, for a style or a screen reader."""
        marks = (
            self.page.outline.attributes[node] | self.page.outline.attributes[self.page.outline.parents[node]]
        )
        is_marked = any("strike" in name and value != "false" for name, value in marks.items())
        spoken = self.page.attribute(node, "aria-label")[:LABEL_LENGTH]
        return is_marked or (bool(spoken) and FORMER.list_opening(plain_form(spoken)) is not None)

    def neighbours(self, shown: Shown) -> list[Shown]:
        """Return the other amounts that stand beside one, nearest first."""
        near = (one for one in self.all if abs(one.price.run - shown.price.run) <= NEIGHBOUR_RUNS)
        others = (one for one in near if one.value != shown.value)
        return sorted(others, key=lambda one: abs(one.price.run - shown.price.run))

    def is_a_pair(self, lower: Shown, higher: Shown) -> bool:
        """Tell whether two amounts have a box to themselves, as a price and its former price do."""
        page = self.page
        if abs(lower.price.run - higher.price.run) > NEIGHBOUR_RUNS or not lower.is_reduction_of(higher):
            return False
        box = page.common_ancestor(lower.node, higher.node)
        if lower.node == higher.node or lower.price.kind or higher.price.kind or len(page.blocks_of(box)) > 3:
            return False
        rest = AMOUNT_OR_CUT.sub("", page.text_of(box).replace(lower.price.sign or "", ""))
        return not rest.strip() and sum(box <= one.node < page.outline.ends[box] for one in self.all) == 2

    def shows_cut(self, shown: Shown, former: Decimal) -> bool:
        """Tell whether a percentage near an amount is what it takes off a higher one."""
        start, cut = max(shown.block - PERCENTAGE_REACH, 0), 100 * (former - shown.value) / former
        near = self.page.blocks[start : start + 2 * PERCENTAGE_REACH]
        found = (pair for block in near if "%" in block.text for pair in PERCENTAGE.findall(block.text[:200]))
        return any(abs(cut - int(before or after)) <= 1 for before, after in found)

    def has_successor(self, shown: Shown) -> bool:
        return any(one.value < shown.value and not one.price.kind for one in self.neighbours(shown))

    def is_rivalled(self, shown: Shown) -> bool:
        """Tell whether a plain price of another amount stands near one."""
        return any(
            abs(one.block - shown.block) <= RIVAL_REACH and one.value != shown.value for one in self.plain
        )

    def has_plain_rival(self, shown: Shown) -> bool:
        """Tell whether another amount stands right beside one, and nothing rules it out as the price."""
        near = (one for one in self.neighbours(shown) if one in self.plain)
        return any(
            one.features.keys().isdisjoint(("hidden", "of another option", "named old")) for one in near
        )

    def other_readings(self, places: list[Shown]) -> list[Shown]:
        """Return the amounts that could be the price, if unknown words qualify one wherever it stands."""
        if not (places and all(one.is_qualified for one in places)):
            return []
        return [
            one
            for one in self.plain
            if abs(one.block - places[0].block) <= 2 * RIVAL_REACH
            and one.value != places[0].value
            and one.features.keys().isdisjoint(("hidden", "in prose", "in header", "in footer", "in nav"))
        ]

    def of_value(self, amount: str) -> list[Shown]:
        """Return the places that show an amount, but not for another product."""
        value = Decimal(amount)
        return [one for one in self.all if one.value == value and not one.is_others]

    def rescaled(self, amount: str) -> str:
        """Return a stated amount as the page shows it, where it is in cents or has its point misplaced."""
        value = Decimal(amount)
        if value not in self.values:
            for shown in self.all:
                if not shown.is_others and shown.value in (value / 100, value * 1000):
                    return shown.price.amount
        return amount


def has_unknown_words(price: Price, line: str) -> bool:
    """Tell whether words that no list has stand by an amount on its line, as in "€0.21 a wash"."""
    rest = plain_form(f"{price.label if price.label in line else ''} {price.unknown_after}")
    if not any(map(str.isalpha, rest)):
        return False
    for words in PLAIN_WORDS:
        rest = words.without(rest)
    return any(word.upper() not in currency_signs() for word in WORD.findall(rest))
