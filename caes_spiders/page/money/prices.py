"""The prices that a page shows, each with what its surroundings say of it."""

import re
from decimal import Decimal
from typing import NamedTuple

from caes_spiders.page.document import Page
from caes_spiders.page.money.labels import Kind, Label, read_labels
from caes_spiders.page.money.names import DELIVERY_NAME, FORMER_NAME, REDUCED_NAME, REGULAR_NAME, names_around
from caes_spiders.page.money.reading import Amount, AmountReader
from caes_spiders.page.money.text import JoinedRuns
from caes_spiders.page.tags import Inside

# The former price stands within this many text runs of the current one.
NEIGHBOUR_RUNS = 8


class Price(NamedTuple):
    amount: str
    value: Decimal
    sign: str | None
    """The currency as written."""
    run: int
    names: str
    """What the markup calls the three nearest elements around it, with "|" between them."""
    label: str
    """The words that introduce it, or those after it that give its kind."""
    kind: Kind | None
    """What it is, if not a plain price."""
    gross: bool
    """Its words say that it includes tax."""
    struck: bool
    old: bool
    """It is struck out, worded as a former price, or named as one beside a lower price."""

    @property
    def net(self) -> bool:
        return self.kind == "net"

    @property
    def aside(self) -> bool:
        """Whether it is a delivery charge, a saving, an instalment, a members' price or the like."""
        return self.kind not in (None, "net")


def find_prices(page: Page, start: int = 0, stop: int | None = None) -> list[Price]:
    """Return the prices in a stretch of text runs, in page order."""
    runs = JoinedRuns(page, start, stop)
    amounts = list(AmountReader(runs).amounts())
    labels = read_labels(runs.text, [(amount.begin, amount.end) for amount in amounts])
    prices = [described(page, amount, label) for amount, label in zip(amounts, labels, strict=True)]
    return [
        price._replace(old=True) if is_replaced(price, prices[max(n - 2, 0) : n + 3]) else price
        for n, price in enumerate(prices)
    ]


def described(page: Page, amount: Amount, label: Label) -> Price:
    outline, names = page.outline, names_around(page, amount.run, 3)
    struck = bool(outline.flags[outline.run_nodes[amount.run]] & Inside.STRUCK)
    return Price(
        amount=f"{amount.value:f}",
        value=amount.value,
        sign=amount.sign,
        run=amount.run,
        names=" | ".join(names),
        label=label.text,
        kind="delivery" if DELIVERY_NAME.search(names[0]) else label.kind,
        gross=label.is_gross,
        struck=struck,
        old=struck or label.is_former,
    )


def is_replaced(price: Price, around: list[Price]) -> bool:
    """Tell whether a price is named as a former one and has a successor. Themes name a lone price so, too."""
    successors = [
        other
        for other in around
        if other.value < price.value and not other.kind and abs(other.run - price.run) <= NEIGHBOUR_RUNS
    ]
    if not successors:
        return False
    if is_named(price, FORMER_NAME):
        return True
    is_regular = is_named(price, REGULAR_NAME) and not is_named(price, REDUCED_NAME)
    return is_regular and any(is_named(other, REDUCED_NAME) for other in successors)


def is_named(price: Price, name: re.Pattern[str]) -> bool:
    """Tell whether a price's element, or its parent, has such a name."""
    return name.search(price.names.rsplit("|", 1)[0]) is not None
