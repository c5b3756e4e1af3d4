"""The cheapest charge for delivering the product that a page shows or states."""

from collections.abc import Iterator
from decimal import Decimal

from caes_spiders.fields.candidates import Candidate, Scorer, flags
from caes_spiders.fields.pricing.shown_prices import Shown, ShownPrices
from caes_spiders.fields.stated import Chosen, Offer, Stated
from caes_spiders.page import Page
from caes_spiders.page.declared import text_at, types_of
from caes_spiders.page.money import find_prices, stated_amount
from caes_spiders.text.wording import Wording, plain_form

WORDS = Wording("prices", ("free_delivery", "conditional"))
RATE_KEYS = ("shippingDetails.shippingRate.value", "shipping_cost:amount")
FREE_WORDS = Wording("prices", ("free", "free_delivery"))
LABELS = Wording("prices", ("delivery",))
FREE, MAX_LINE_LENGTH, LEAST_THRESHOLD = "0", 160, 20


def find_shipping(
    prices: ShownPrices, price: str | None, stated: Stated, chosen: list[Chosen], scorer: Scorer
) -> str | None:
    candidates = [
        *(one.candidate("shipping", {}) for one in prices.all if is_charge(prices, one)),
        *free_delivery(prices, price),
        *(
            Candidate("shipping", charge, statement.source, features.copy())
            for statement, offers, features in chosen
            for offer in (*offers, statement.whole)
            for charge in stated_charges(stated, offer)
        ),
    ]
    scores = scorer.scores("shipping", candidates)
    believed = (one.value for one, score in zip(candidates, scores, strict=True) if score > 0)
    return min(believed, key=Decimal, default=None)


def is_charge(prices: ShownPrices, shown: Shown) -> bool:
    """A large sum beside the word "free" is the order from which delivery is free."""
    if shown.price.kind != "delivery":
        return False
    line = f"{shown.price.label} {prices.page.blocks[shown.block].text[:MAX_LINE_LENGTH]}"
    return shown.value < LEAST_THRESHOLD or not FREE_WORDS.lists_in(plain_form(line))


def stated_charges(stated: Stated, offer: Offer) -> list[str]:
    parts = (
        part for thing in offer.things for part in stated.page.declared.parts(thing, "priceSpecification")
    )
    charges = [text_at(part, "price") for part in parts if "DeliveryChargeSpecification" in types_of(part)]
    written = filter(None, (*charges, *stated.values_in(offer, *RATE_KEYS)))
    amounts = (stated_amount(text, offer.currency) if text.strip("0.,") else FREE for text in written)
    return list(filter(None, amounts))


def free_delivery(prices: ShownPrices, price: str | None) -> Iterator[Candidate]:
    """Yield the lines that promise free delivery. One with a sum holds only for an order of that much."""
    focus, page = prices.focus, prices.page
    for index in focus.near:
        block = page.blocks[index]
        said = WORDS.lists_in(plain_form(block.text)) if len(block.text) <= MAX_LINE_LENGTH else []
        if "free_delivery" in said or is_free_beside_label(page, index):
            sums = [one.value for one in find_prices(page, block.start, block.stop)]
            doubts = {
                "conditional": "conditional" in said,
                "under the threshold": sums and Decimal(price or 0) < max(sums),
            }
            node = focus.node_of(index)
            yield Candidate("shipping", FREE, "text", focus.features(node) | flags(doubts), node)


def is_free_beside_label(page: Page, index: int) -> bool:
    """Tell whether a block, alone or with the next one, says no more than "Delivery" and "free"."""
    lines = [plain_form(block.text[:MAX_LINE_LENGTH]) for block in page.blocks[index : index + 2]]
    if not LABELS.list_opening(lines[0]):
        return False
    answer = LABELS.without(lines[0]).strip(" :") or "".join(lines[1:])
    return FREE_WORDS.pattern.fullmatch(answer) is not None
