"""A product's price and stock. A product page and a list's card share these candidates and their scorer."""

from caes_spiders.fields.candidates import Decision, Scorer
from caes_spiders.fields.pricing.availability import Stock
from caes_spiders.fields.pricing.buttons import find_buttons
from caes_spiders.fields.pricing.currency import currency_candidates
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.pricing.former_price import former_candidates
from caes_spiders.fields.pricing.price import price_candidates
from caes_spiders.fields.pricing.shown_prices import ShownPrices
from caes_spiders.fields.stated import Stated


class Pricing:
    """The price is decided first. It says which variant is on show, and that variant gives the rest."""

    def __init__(self, focus: Focus, stated: Stated, scorer: Scorer) -> None:
        self.stated, self.scorer = stated, scorer
        self.shown, buttons = ShownPrices(focus), find_buttons(focus)
        self.price = scorer.decide(
            "price", price_candidates(self.shown, stated, [one.block for one in buttons])
        )
        price = self.price.value
        self.chosen = stated.at_price(price)
        self.stock = Stock(
            focus, buttons, price, [one.block for one in self.shown.of_value(price)] if price else []
        )
        self.availability, self.stock_status = self.stock.find(stated, self.chosen, scorer)
        self.regular_price = self.currency = self.price
        if price:
            sources = (self.shown, stated, self.chosen)
            self.currency = scorer.decide("currency", currency_candidates(price, *sources))
            former, confidence = scorer.decide("regular_price", former_candidates(price, *sources))
            # Where the price is wrong, about half of the former prices are wrong with it.
            self.regular_price = Decision(former, confidence * (1 + self.price.confidence) / 2)
