"""A product's price and stock. A product page and a list's card share these candidates and their scorer."""

from caes_spiders.fields.candidates import Decision, Scorer
from caes_spiders.fields.pricing.availability import Stock
from caes_spiders.fields.pricing.buttons import find_buttons
from caes_spiders.fields.pricing.choices import find_options
from caes_spiders.fields.pricing.currency import currency_candidates
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.pricing.former_price import former_candidates
from caes_spiders.fields.pricing.other_prices import other_prices
from caes_spiders.fields.pricing.price import price_candidates
from caes_spiders.fields.pricing.shipping import find_shipping
from caes_spiders.fields.pricing.shown_prices import ShownPrices
from caes_spiders.fields.stated import Stated
from caes_spiders.schema.result import OtherPrice


class Pricing:
    """The price is decided first. It says which variant is on show, and that variant gives the rest."""

    def __init__(self, focus: Focus, stated: Stated, scorer: Scorer) -> None:
        self.stated, self.scorer = stated, scorer
        self.options = [] if focus.is_card else find_options(focus)
        self.shown, buttons = ShownPrices(focus, self.options), find_buttons(focus)
        self.price = scorer.decide(
            "price", price_candidates(self.shown, stated, [one.block for one in buttons])
        )
        price = self.price.value
        self.chosen = stated.at_price(price)
        places = [one.block for one in self.shown.of_value(price)] if price else []
        self.stock = Stock(focus, buttons, price, places, self.options)
        self.availability, self.stock_status = self.stock.find(stated, self.chosen, scorer)
        self.regular_price = self.currency = self.price
        if price:
            sources = (self.shown, stated, self.chosen)
            self.currency = scorer.decide("currency", currency_candidates(price, *sources))
            former, confidence = scorer.decide("regular_price", former_candidates(price, *sources))
            # Where the price is wrong, about half of the former prices are wrong with it.
            self.regular_price = Decision(former, confidence * (1 + self.price.confidence) / 2)

    def other_prices(self) -> list[OtherPrice]:
        return other_prices(self.price.value, self.shown, self.chosen, self.stated)

    def shipping(self) -> str | None:
        return find_shipping(self.shown, self.price.value, self.stated, self.chosen, self.scorer)
