"""The prices that a page shows, each with what its surroundings say of it."""

from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from caes_spiders.page.document import Page
from caes_spiders.page.money.amount_reader import Amount, AmountReader
from caes_spiders.page.money.element_names import is_named, names_around
from caes_spiders.page.money.joined_runs import JoinedRuns
from caes_spiders.page.tags import Inside
from caes_spiders.text.money.kinds import Kind, Label, read_labels

# The former price stands within this many text runs of the current one.
NEIGHBOUR_RUNS = 8


class Price(NamedTuple):
    amount: str
    value: Decimal
    sign: str | None
    """The currency as written."""
    run: int
    names: str
    """What the markup calls its element and that one's parent."""
    label: str
    """The words that introduce it, or those after it that give its kind."""
    kind: Kind | None
    """What it is, if not a plain price."""
    unknown_after: str
    """Words that directly follow it and that no list has."""
    gross: bool
    """Its words say that it includes tax."""
    struck: bool
    old: bool
    """It is struck out, worded as a former price, or named as one beside a lower price."""


def find_prices(page: Page, start: int = 0, stop: int | None = None) -> list[Price]:
    """Return the prices in a stretch of text runs, in page order."""
    runs = JoinedRuns(page, start, stop)
    amounts = list(AmountReader(runs).amounts())
    led = {later.begin for earlier, later in pairwise(amounts) if has_own_words(runs, earlier, later)}
    labels = read_labels(runs.text, [(amount.begin, amount.end) for amount in amounts], led)
    prices = [described(page, amount, label) for amount, label in zip(amounts, labels, strict=True)]
    return [
        price._replace(old=True) if is_replaced(price, prices[max(n - 2, 0) : n + 3]) else price
        for n, price in enumerate(prices)
    ]


def has_own_words(runs: JoinedRuns, earlier: Amount, later: Amount) -> bool:
    """Tell whether the words between two amounts stand in an element that holds only the later one."""
    outline, between = runs.page.outline, runs.text[earlier.end : later.begin]
    node = outline.run_nodes[runs.run_at(later.begin - len(between.lstrip()))]
    return earlier.run < outline.starts[node] <= later.run < outline.stops[node]


def described(page: Page, amount: Amount, label: Label) -> Price:
    outline, names = page.outline, names_around(page, amount.run, 2)
    struck = bool(outline.flags[outline.run_nodes[amount.run]] & Inside.STRUCK)
    return Price(
        amount=f"{amount.value:f}",
        value=amount.value,
        sign=amount.sign,
        run=amount.run,
        names=" ".join(names),
        label=label.text,
        kind="delivery" if is_named(names[0], "delivery") else label.kind,
        unknown_after=label.unknown_after,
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
    if is_named(price.names, "former"):
        return True
    is_regular = is_named(price.names, "regular") and not is_named(price.names, "reduced")
    return is_regular and any(is_named(other.names, "reduced") for other in successors)
