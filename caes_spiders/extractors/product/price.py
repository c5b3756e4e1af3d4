"""What a buyer pays now: every amount on the page is a candidate, and a learned score ranks them."""

import math
import re
from collections import Counter, defaultdict
from decimal import Decimal

from caes_spiders.analysis.ranking import Features, chances
from caes_spiders.data import phrase_pattern, word_pattern
from caes_spiders.extractors.product.focus import LABEL_LENGTH, Focus
from caes_spiders.extractors.product.state import State
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.page.money import (
    NEIGHBOUR_RUNS,
    PRICE_NAME,
    Price,
    find_prices,
    page_currency,
    stated_amount,
)
from caes_spiders.profile import Profile
from caes_spiders.schema.result import Product

CURRENT_NAME = re.compile(r"sale|special|final|current|now|new|actual|main|offer|promo|our", re.IGNORECASE)
OTHER_NAME = re.compile(
    r"ship|deliver|sav(?:e|ing)|month|instal|cart|basket|total|unit|tax|related|recom", re.IGNORECASE
)
# No price is better than a wrong one.
LEAST_CHANCE = 0.3
MAX_CANDIDATES = 60


def find_price(
    focus: Focus, declared: Product, state: State, profile: Profile
) -> tuple[str | None, str | None, str | None]:
    """Return the price, the regular price and the currency."""
    prices = candidate_prices(focus)
    stated = Decimal(declared["price"]) if declared["price"] else None
    odds = chances("price", price_features(focus, prices, stated, state), profile.models)
    shown = best_price(focus, prices, odds)
    if bid := running_bid(focus, prices):
        shown = bid
    elif stated is not None and not (shown and overrules(shown, stated, prices)):
        same = [(chance, price) for chance, price in zip(odds, prices, strict=True) if price.value == stated]
        shown = max(same, key=lambda pair: pair[0])[1] if same else None
    amount = shown.amount if shown else declared["price"]
    if (
        amount is None
        and not prices
        and len(scripted := set(map(stated_amount, state["price"])) - {None}) == 1
    ):
        amount = scripted.pop()
    if amount is None:
        return None, None, None
    former = [price.amount for price in neighbours(shown, prices) if price.old] if shown else []
    regular = next(
        (one for one in (*former, declared["regular_price"]) if one and Decimal(one) > Decimal(amount)), None
    )
    sign = (shown and shown.sign) or next((price.sign for price in prices if price.sign), None)
    sign = sign or next(iter(state["currency"]), None)
    return amount, regular, declared["currency"] or page_currency(focus.page, sign)


def candidate_prices(focus: Focus) -> list[Price]:
    """Return the prices that are nearest to the headline, in page order."""
    page = focus.page
    prices = find_prices(page)
    if page.outline.boxes:
        prices = [p for p in prices if not page.outline.flags[page.outline.run_nodes[p.run]] & Inside.HIDDEN]
    nearest = sorted(prices, key=lambda price: abs(page.run_blocks[price.run] - focus.headline - 10))
    return sorted(nearest[:MAX_CANDIDATES], key=lambda price: price.run)


def best_price(focus: Focus, prices: list[Price], odds: list[float]) -> Price | None:
    totals: dict[Decimal, float] = defaultdict(float)
    for price, chance in zip(prices, odds, strict=True):
        if not focus.is_suggested(focus.page.outline.run_nodes[price.run]):
            totals[price.value] += chance
    ranked = sorted(zip(prices, odds, strict=True), key=lambda pair: (totals[pair[0].value], pair[1]))
    return ranked[-1][0] if ranked and totals[ranked[-1][0].value] >= LEAST_CHANCE else None


def running_bid(focus: Focus, prices: list[Price]) -> Price | None:
    """Return the sum that an auction has reached. Its markup often keeps the opening price."""
    page, words = focus.page, word_pattern("shop", "bid")
    for price in prices:
        block = page.blocks[index := page.run_blocks[price.run]]
        is_own = index in focus.near and not price.aside and len(block.text) <= LABEL_LENGTH
        if is_own and words.search(block.text.lower()) and not focus.is_teaser(block.node):
            return price
    return None


def overrules(shown: Price, stated: Decimal, prices: list[Price]) -> bool:
    """Tell whether the markup's price is the former one, lacks tax, or has its point misplaced."""
    beside = any(
        price.value == stated and (price.old if stated > shown.value else price.net)
        for price in neighbours(shown, prices)
    )
    return (beside and not shown.old) or shown.value in (stated * 1000, stated / 100)


def neighbours(price: Price, prices: list[Price]) -> list[Price]:
    near = (
        other
        for other in prices
        if other.value != price.value and abs(other.run - price.run) <= NEIGHBOUR_RUNS
    )
    return sorted(near, key=lambda other: abs(other.run - price.run))


def price_features(focus: Focus, prices: list[Price], stated: Decimal | None, state: State) -> list[Features]:
    page, outline = focus.page, focus.page.outline
    if not prices:
        return []
    headline_node = page.blocks[focus.headline].node
    buy = phrase_pattern("page_types", "buy")
    buttons = [
        index
        for index in focus.near
        if len(text := page.blocks[index].text) < 40 and buy.search(text.lower())
    ]
    scripted = [Decimal(amount) for amount in map(stated_amount, state["price"]) if amount]
    meta = page.markup.meta
    heads = f"{page.markup.title} {meta.get('description', '')} {meta.get('twitter:data1', '')}"
    repeats = Counter(price.value for price in prices)
    teasers = [focus.is_teaser(outline.run_nodes[price.run]) for price in prices]
    clean = [
        price for price, teaser in zip(prices, teasers, strict=True)
        if not (price.old or price.aside or price.net or teaser)
        and page.run_blocks[price.run] <= focus.related
    ]  # fmt: skip
    # Prices mostly follow the name, so a step back counts as several forward.
    clean.sort(key=lambda price: max(steps := page.run_blocks[price.run] - focus.headline, -4 * steps))
    rows = []
    for price, teaser in zip(prices, teasers, strict=True):
        node, block = outline.run_nodes[price.run], page.run_blocks[price.run]
        flags, steps = outline.flags[node], block - focus.headline
        shared = len(page.blocks_of(page.common_ancestor(node, headline_node)))
        beside = [other for other in neighbours(price, prices) if not other.aside and not other.net]
        rows.append({
            "any": 1.0,
            "stated": price.value == stated,
            "scripted": price.value in scripted or price.value * 100 in scripted,
            "scripted first": price.value in scripted[:1],
            "in head": price.amount in heads,
            "old": price.old,
            "aside": price.aside,
            "net": price.net,
            "no sign": price.sign is None,
            "named price": PRICE_NAME.search(price.names) is not None,
            "named current": CURRENT_NAME.search(price.names) is not None,
            "named other": OTHER_NAME.search(price.names) is not None,
            "in link": bool(flags & Inside.LINK),
            "hidden": bool(flags & Inside.HIDDEN),
            "furniture": bool(flags & FURNITURE),
            "stressed": bool(flags & (Inside.EMPHASIS | Inside.HEADING)),
            "teaser": teaser,
            "among related": block > focus.related,
            "before headline": steps < 0,
            "distance": math.log1p(abs(steps)) / 2,
            "shared blocks": math.log1p(shared) / 2,
            "text around": math.log1p(len(page.blocks[block].text) / 30),
            "first clean": price in clean[:1],
            "near button": any(0 <= button - block <= 12 for button in buttons),
            "under old": any(other.old and other.value > price.value for other in beside),
            "over neighbour": any(price.value / 4 < o.value < price.value and not o.old for o in beside[:1]),
            "repeats": math.log(repeats[price.value]),
            "content": float(focus.content.scores[block]),
        })  # fmt: skip
    return list(rows)
