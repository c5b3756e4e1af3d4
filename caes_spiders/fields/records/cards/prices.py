"""A card's price, and the higher one that it replaces."""

from itertools import pairwise
from math import log, log1p

from caes_spiders.fields.candidates import Candidate, Features, Scorer, flags
from caes_spiders.fields.candidates.features import meanings
from caes_spiders.page import Inside, Page
from caes_spiders.page.money import Price

MAX_PRICES = 12
# Two prices within this many text runs stand side by side.
BESIDE = 3
# A reduction seldom takes a price under this share, and tax seldom adds more than this.
LEAST_SHARE, MOST_TAX = 0.3, 0.28
# A price's line is seldom longer than the first, nor the rest of its own text run than the second.
TAG_LENGTH, WORDS_LENGTH = 40, 12
RANGE_MARKS = ("-", "–", "—", "~", "～")


def find_card_prices(
    page: Page, prices: list[Price], title: range, scorer: Scorer
) -> tuple[Price | None, Price | None]:
    """`title` holds the text runs of the card's title."""
    current = price_candidates(page, prices, title)
    if (chosen := scorer.choose("price", list(current))) is None:
        return None, None
    former = former_candidates(page, prices, current[chosen])
    regular = scorer.choose("regular_price", list(former))
    return current[chosen], former[regular] if regular else None


def price_candidates(page: Page, prices: list[Price], title: range) -> dict[Candidate, Price]:
    prices = prices[:MAX_PRICES]
    reduced = [first for first, second in pairwise(prices) if is_reduction(first, second)]
    taxed = [one for one in prices if any(adds_tax(one, other) for other in prices)]
    plain = [one for one in prices if not (one.kind or one.old or one.run in title or one in reduced + taxed)]
    highest = max((price.value for price in plain), default=0)
    candidates = {}
    for price in prices:
        features = own_features(page, price)
        features |= flags({
            "in title": price.run in title,
            "reduced": price in reduced,
            "has a gross one": price in taxed,
            "first plain": price in plain[:1],
            "no plain one": not plain,
            "only a former one": not plain and price.old and (price.struck or "named old" in features),
            "far under another": price.value < float(highest) * LEAST_SHARE,
            "under an old one": any(other.old and other.value > price.value for other in prices),
        })  # fmt: skip
        candidates[Candidate("price", price.amount, "shown", features)] = price
    return candidates


def is_reduction(first: Price, second: Price) -> bool:
    """Tell whether a lower price directly follows another, which a style may have struck out."""
    is_beside = second.run - first.run <= BESIDE and not (second.label or second.kind or second.old)
    return is_beside and LEAST_SHARE < share(second, first) < 1


def former_candidates(page: Page, prices: list[Price], current: Price) -> dict[Candidate, Price]:
    candidates = {}
    for price in prices[:MAX_PRICES]:
        if price.value > current.value:
            steps = price.run - current.run
            features = own_features(page, price) | flags({
                "just before": -BESIDE <= steps < 0,
                "just after": 0 <= steps <= BESIDE,
                "ends a range": steps >= 0 and is_range(page, current, price),
                "far over": share(current, price) < LEAST_SHARE,
                "current is net": current.net,
            })  # fmt: skip
            features["distance"] = log1p(abs(steps))
            candidates[Candidate("regular_price", price.amount, "shown", features)] = price
    return candidates


def own_features(page: Page, price: Price) -> Features:
    outline = page.outline
    inside, length = (
        outline.flags[outline.run_nodes[price.run]],
        len(page.blocks[page.run_blocks[price.run]].text),
    )
    features = {f"named {meaning}": 1.0 for meaning in meanings(price.names.rpartition("|")[0])}
    features["text around"] = log(max(length / TAG_LENGTH, 1))
    return features | flags({
        f"is {price.kind}": price.kind,
        "aside": price.aside,
        "old": price.old,
        "struck": price.struck,
        "gross": price.gross,
        "no sign": price.sign is None,
        "among words": len(outline.runs[price.run].strip()) > len(price.amount) + WORDS_LENGTH,
        "hidden": inside & Inside.HIDDEN,
        "stressed": inside & (Inside.EMPHASIS | Inside.HEADING),
    })  # fmt: skip


def share(part: Price, whole: Price) -> float:
    return float(part.value / whole.value)


def adds_tax(net: Price, gross: Price) -> bool:
    return gross.gross and not net.gross and 1 < share(gross, net) < 1 + MOST_TAX


def is_range(page: Page, low: Price, high: Price) -> bool:
    """Tell whether a dash or a word such as "to" joins two prices, and nothing marks the higher as former."""
    text = "".join(page.outline.runs[low.run : high.run + 1])
    return not high.old and (low.run == high.run or any(mark in text for mark in RANGE_MARKS))
