"""The price that the present one replaces."""

import re
from collections.abc import Iterator
from decimal import Decimal
from math import log1p

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.pricing.price import BESIDE
from caes_spiders.fields.pricing.shown_prices import Shown, ShownPrices
from caes_spiders.fields.stated import Chosen, Stated, offer_candidates
from caes_spiders.page.money import NEIGHBOUR_RUNS

MAX_DATA = 10


def former_candidates(
    price: str, prices: ShownPrices, stated: Stated, chosen: list[Chosen]
) -> list[Candidate]:
    """Return the amounts above the price."""
    value, places = Decimal(price), prices.of_value(price)
    unshown = [
        *offer_candidates(chosen, "regular_price"),
        *stale_prices(chosen),
        *data_candidates(price, stated),
    ]
    for candidate in unshown:
        candidate.value = prices.rescaled(candidate.value)
    shown = [
        one.candidate("regular_price", beside(prices, one, places)) for one in prices.all if one.value > value
    ]
    candidates = [one for one in (*shown, *unshown) if Decimal(one.value) > value]
    offered = {
        Decimal(one.price) for statement in stated.statements for one in statement.offers[1:] if one.price
    }
    savings = {one.value for one in prices.all if one.price.kind == "saving" and not one.is_others}
    for candidate in candidates:
        former = Decimal(candidate.value)
        candidate.features |= flags(
            {
                "percentage shown": any(prices.shows_cut(place, former) for place in places[:3]),
                "saving shown": any(abs(former - value - one) < 1 for one in prices.values - {value}),
                "saving worded": former - value in savings,
                "over thrice": former > 3 * value,
                "over tenfold": former > 10 * value,
                "barely more": 50 * (former - value) < former,
                "a variant's price": former in offered,
                "price not shown" if candidate.node is None else "shown without price": not places,
            }
        )
    return candidates


def beside(prices: ShownPrices, shown: Shown, places: list[Shown]) -> Features:
    """Describe how an amount stands to the nearest place that shows the price."""
    if not places:
        return {}
    page, depths = prices.page, prices.page.outline.depths
    place = min(places, key=lambda one: abs(one.price.run - shown.price.run))
    steps = shown.price.run - place.price.run
    ancestor = page.common_ancestor(shown.node, place.node)
    lower = [one for one in prices.neighbours(shown) if one in prices.plain and one.value < shown.value]
    between = "".join(page.outline.runs[place.price.run : shown.price.run + 1][:4])
    return {
        "runs from price": log1p(abs(steps)),
        "levels from price": log1p(depths[shown.node] + depths[place.node] - 2 * depths[ancestor]),
        **flags(
            {
                "next to price": abs(steps) <= NEIGHBOUR_RUNS and shown in prices.neighbours(place)[:2],
                "beside another price": any(one.value != place.value for one in lower[:1]),
                "in a pair": prices.is_a_pair(place, shown),
                "replaced in words": abs(steps) <= NEIGHBOUR_RUNS and place.replaces(shown),
                "before price": -NEIGHBOUR_RUNS <= steps < 0,
                "just before in a card": prices.focus.is_card
                and -BESIDE <= steps < 0
                and not place.price.label,
                "looks like price": page.outline.classes[shown.node] == page.outline.classes[place.node],
                "range": 0 <= steps <= 3
                and re.search(r"\d\D{0,5}(?:[–—~]|\d?-(?=\d)|\s(?:-|to|bis)\s)\D{0,5}\d", between),
                "price is reduced": "named current" in place.features,
                "price is net": place.price.kind == "net",
                "another sign": shown.price.sign
                and place.price.sign
                and shown.price.sign != place.price.sign,
            }
        ),
    }


def stale_prices(chosen: list[Chosen]) -> Iterator[Candidate]:
    """Yield what the markup takes for the price. It often misses a sale."""
    for candidate in offer_candidates(chosen, "price"):
        yield Candidate("regular_price", candidate.value, "stated price", path=candidate.path)


def data_candidates(price: str, stated: Stated) -> list[Candidate]:
    """Return the amounts in scripts. One that stands beside the price in cents is in cents too."""
    candidates = stated.in_data("price", "regular_price")[:MAX_DATA]
    value = Decimal(price)
    prices = [one for one in candidates if Decimal(one.value) in (value, 100 * value)]
    for candidate in (one for one in candidates if one not in prices):
        beside = (one for one in prices if one.path[:-2] == candidate.path[: len(one.path) - 2])
        if own := next(beside, None):
            is_plain = own.path[:-1] == candidate.path[:-1] and str(candidate.path[-1]).lower() == "price"
            candidate.features |= flags(
                {
                    "beside price in data": True,
                    "plain beside reduced": is_plain and "key current" in own.features,
                }
            )
            if Decimal(own.value) != value:
                candidate.value = f"{Decimal(candidate.value).scaleb(-2):f}"
    return [one for one in candidates if one not in prices]
