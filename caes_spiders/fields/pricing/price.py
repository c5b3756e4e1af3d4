"""What anyone pays now for one new item: each amount that the page shows or states is a candidate."""

from collections.abc import Iterator
from decimal import Decimal
from math import log1p

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.pricing.shown_prices import LEAST_SHARE, ShownPrices
from caes_spiders.fields.stated import Offer, Stated
from caes_spiders.fields.stated.schema_offers import is_valid_today
from caes_spiders.page.money import NUMBER, shown_amount

# A price stands at most this many blocks above its button.
BUTTON_REACH = 12
MAX_STATED, MAX_DATA = 8, 12
# What the world's sales taxes multiply a price by.
LEAST_TAXED, MOST_TAXED = Decimal("1.04"), Decimal("1.28")
# Two prices within this many text runs stand side by side.
BESIDE = 3


def price_candidates(prices: ShownPrices, stated: Stated, buttons: list[int]) -> list[Candidate]:
    candidates = [
        *shown_candidates(prices, buttons),
        *stated_candidates(stated),
        *stated.in_data("price")[:MAX_DATA],
        *option_candidates(prices),
    ]
    exact = {Decimal(one.value): one.value for one in candidates if "." in one.value}
    for candidate in (one for one in candidates if one.node is None):
        if candidate.value.isdecimal() and Decimal(candidate.value) not in prices.values:
            candidate.value = exact.get(Decimal(candidate.value) / 100, candidate.value)
        candidate.value = prices.rescaled(candidate.value)
    facts = ValueFacts(prices, stated)
    for candidate in candidates:
        candidate.features |= facts.of(candidate.value)
    return candidates


def shown_candidates(prices: ShownPrices, buttons: list[int]) -> Iterator[Candidate]:
    visible = [one for one in prices.plain if "hidden" not in one.features and "in prose" not in one.features]
    in_order = sorted(visible, key=lambda one: prices.distance(one.price))
    values = list(dict.fromkeys(one.value for one in in_order))
    for shown in prices.all:
        beside = [one for one in prices.neighbours(shown) if not one.price.kind]
        following = [
            one for one in beside if 0 <= one.price.run - shown.price.run <= BESIDE and not one.price.label
        ]
        features = flags(
            {
                "first plain": shown in in_order[:1],
                "only plain": values == [shown.value],
                "near button": any(0 <= button - shown.block <= BUTTON_REACH for button in buttons),
                "under former": any(one.is_former and one.value > shown.value for one in beside[:2]),
                "over neighbour": any(one.is_reduction_of(shown) for one in beside[:1]),
                "higher of a pair": any(prices.is_a_pair(one, shown) for one in beside[:1]),
                "over one worded as current": any(one.replaces(shown) for one in beside[:1]),
                "cut by the percentage shown": any(
                    one.is_reduction_of(shown) and prices.shows_cut(one, shown.value) for one in beside[:1]
                ),
                "from, beside a firm price": "worded from" in shown.features
                and any("worded from" not in one.features for one in beside[:2] if one in prices.plain),
                "under neighbour": any(shown.is_reduction_of(one) for one in beside[:1]),
                "before a lower one in a card": prices.focus.is_card
                and any(one.is_reduction_of(shown) and not one.price.unknown_after for one in following),
                "a card's only amount": prices.focus.is_card and shown.price.kind and len(prices.all) == 1,
                "far under another": any(shown.value < LEAST_SHARE * value for value in values[:3]),
                f"lone {shown.price.kind}": shown.price.kind and not prices.is_rivalled(shown),
            }
        )
        features["later value"] = log1p(values.index(shown.value)) if shown.value in values else 0.0
        yield shown.candidate("price", features)


def option_candidates(prices: ShownPrices) -> Iterator[Candidate]:
    """Yield the price of the chosen size, or of the first one, where only a menu shows it."""
    for option in prices.options:
        choice = max(option.choices, key=lambda one: (one.is_chosen, not one.is_gone))
        if choice.price and not choice.is_surcharge and Decimal(choice.price) not in prices.values:
            yield Candidate("price", choice.price, "option")


def stated_candidates(stated: Stated) -> Iterator[Candidate]:
    for statement, offers, features in stated.selected:
        priced = [offer for offer in (*offers, statement.whole) if offer.price]
        # Of offers at one price, one that is new and in stock speaks for all.
        best: dict[float, Offer] = {}
        for offer in sorted(priced, key=lambda one: (one.is_used, one.availability == "OutOfStock")):
            best.setdefault(float(offer.price or 0), offer)
        cheapest = min((value for value in best if not best[value].is_used), default=None)
        can_buy_new = any(not offer.is_used and offer.availability != "OutOfStock" for offer in priced)
        valid = [offer for offer in best.values() if all(map(is_valid_today, offer.things[:1]))]
        for value in sorted(best, key=lambda value: (best[value] is not priced[0], value))[:MAX_STATED]:
            offer = best[value]
            about = {
                "first offer": len(best) > 1 and offer is priced[0],
                "cheapest offer": len(best) > 1 and value == cheapest,
                "used beside new": offer.is_used and cheapest is not None,
                "sold out beside others": offer.availability == "OutOfStock" and can_buy_new,
                "lowest of range": offer.is_lowest,
                "lapsed beside a valid one": offer not in valid and valid,
            }
            own = features | flags(about)
            if len(best) == 1:
                own.pop("one of several", None)
            yield Candidate("price", offer.price or "", statement.source, own, path=offer.path)


class ValueFacts:
    """What the whole page says of an amount, whichever source proposes it."""

    def __init__(self, prices: ShownPrices, stated: Stated) -> None:
        self.prices = prices
        self.in_head = {
            Decimal(shown_amount(number) or 0) for number in NUMBER.findall(prices.focus.head)[:30]
        }
        offers = [one for chosen in stated.selected for one in (*chosen.offers, chosen.statement.whole)]
        self.stated_former = {
            Decimal(one.regular_price)
            for one in offers
            if one.regular_price and one.price and float(one.regular_price) > float(one.price)
        } - {Decimal(one.price) for one in offers if one.price and one.regular_price == one.price}
        self.stated_other = {
            Decimal(other["price"])
            for one in offers
            for other in one.other_prices
            if Decimal(other["price"]) != Decimal(one.price or 0)
        }
        priced = [one for one in offers if one.price]
        self.new = {Decimal(one.price or 0) for one in priced if not one.is_used}
        self.used = {Decimal(one.price or 0) for one in priced if one.is_used} - self.new
        linked = [one for chosen in stated.selected if "linked" in chosen.features for one in chosen.offers]
        self.linked = {Decimal(one.price) for one in linked if one.price}
        choices = [one for option in prices.options for one in option.choices if not one.is_surcharge]
        self.of_chosen = {Decimal(one.price) for one in choices if one.price and one.is_chosen}
        self.known: dict[str, Features] = {}

    def of(self, amount: str) -> Features:
        if amount not in self.known:
            value, places = Decimal(amount), self.prices.of_value(amount)
            kinds = {one.price.kind if self.prices.is_rivalled(one) else None for one in places}
            is_replaced = any(
                one.is_former and any(other.is_reduction_of(one) for other in self.prices.neighbours(one))
                for one in places
            )
            beside = [other for one in places for other in self.prices.neighbours(one)[:2]]
            replaced = {one.value for one in beside if one.is_former and one.value > value}
            taxed = [one.value for one in beside if one.price.gross and not one.is_former]
            readings = [] if value in self.new else self.prices.other_readings(places)
            self.known[amount] = flags(
                {
                    "in head": value in self.in_head,
                    "stated as former": value in self.stated_former,
                    "stated on other terms": value in self.stated_other,
                    "not the linked variant's": self.linked and value not in self.linked,
                    "not the chosen option's": self.of_chosen and value not in self.of_chosen,
                    "stated only as used": self.new and value in self.used,
                    "shown as replaced": is_replaced,
                    "replaces the stated": value not in self.new and not self.new.isdisjoint(replaced),
                    "shown again with tax": not any(one.price.gross for one in places)
                    and any(LEAST_TAXED * value < gross < MOST_TAXED * value for gross in taxed),
                    "shown again without tax": any(one.price.gross for one in places)
                    and any(LEAST_TAXED * one.value < value < MOST_TAXED * one.value for one in beside),
                    "shown only on other terms": kinds
                    and kinds
                    <= {"member", "net", "bulk", "used", "coupon", "subscription", "lowest_30_days"},
                    "shown only as a rate": kinds and kinds <= {"instalment", "unit"},
                    "unexplained rival": value not in self.new
                    and any(map(self.prices.has_plain_rival, places[:2])),
                    "qualified beside a rival": readings,
                    "qualified beside a bare one": not all(one.is_qualified for one in readings),
                    "shown nowhere": not places and self.prices.all,
                }
            )
        return self.known[amount]
