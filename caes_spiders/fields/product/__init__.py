"""The product that a page sells. Each field is chosen among what the page shows and what it states."""

from collections.abc import Sequence

from caes_spiders.classify.view import View
from caes_spiders.fields.candidates import Candidate, Decision, Scorer, load_scorer
from caes_spiders.fields.product.brand import Brands
from caes_spiders.fields.product.buttons import find_buttons
from caes_spiders.fields.product.codes import Codes
from caes_spiders.fields.product.currency import currency_candidates
from caes_spiders.fields.product.description import description_candidates
from caes_spiders.fields.product.former_price import former_candidates, other_prices
from caes_spiders.fields.product.labels import labelled_values
from caes_spiders.fields.product.name import find_focus
from caes_spiders.fields.product.pictures import find_pictures
from caes_spiders.fields.product.price import price_candidates
from caes_spiders.fields.product.rating import find_rating
from caes_spiders.fields.product.shipping import find_shipping
from caes_spiders.fields.product.shown_prices import ShownPrices
from caes_spiders.fields.product.stated import Stated
from caes_spiders.fields.product.stock import Stock
from caes_spiders.fields.product.terms import condition_candidates, quantity_candidates, seller_candidates
from caes_spiders.fields.product.variants import find_variants
from caes_spiders.page import Page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import OFFER_FIELDS, Product


def find_product(view: View, taught: Sequence[Candidate] = ()) -> Product | None:
    """Return the page's main product. A taught candidate wins its field, and the other fields follow it."""
    return read_product(view.page, load_scorer("product", view.profile.models).with_taught(taught))


def read_product(page: Page, scorer: Scorer) -> Product | None:
    """The name says where to look, the price which variant is on show, and that variant gives the rest."""
    stated = Stated(page)
    if not (named := find_focus(page, stated, scorer)):
        return None
    focus, name = named
    prices, buttons = ShownPrices(focus), find_buttons(focus)
    paid = scorer.decide("price", price_candidates(prices, stated, [button.block for button in buttons]))
    price = paid.value
    places = [shown.block for shown in prices.of_value(price)] if price else []
    chosen = stated.at_price(price)
    regular_price = currency = Decision(None, paid.confidence)
    if price:
        regular_price = scorer.decide("regular_price", former_candidates(price, prices, stated, chosen))
        currency = scorer.decide("currency", currency_candidates(price, prices, stated, chosen))
        regular_price = Decision(
            regular_price.candidate, regular_price.confidence * (1 + paid.confidence) / 2
        )
    stock = Stock(focus, buttons, price, places)
    availability, stock_status = stock.find(stated, chosen, scorer)
    quantity = scorer.value("quantity", [*stock.counts(), *quantity_candidates(stated, chosen)])
    decisions = dict(zip(OFFER_FIELDS, (name, paid, regular_price, currency, availability), strict=True))
    labelled = labelled_values(focus)
    codes = Codes(focus, stated, chosen, labelled)
    rating, best_rating, review_count = find_rating(focus, stated, scorer)
    images = find_pictures(focus, stated, chosen, scorer)
    return {
        **blank(Product),
        "name": focus.name,
        "brand": scorer.value("brand", Brands(focus, stated).candidates(labelled["brand"])),
        "price": price,
        "regular_price": regular_price.value,
        "currency": currency.value,
        "availability": availability.value,
        "sku": codes.find("sku", scorer),
        "mpn": codes.find("mpn", scorer),
        "gtin": codes.find("gtin", scorer),
        "rating": rating,
        "review_count": review_count,
        "image": next(iter(images), None),
        "variants": find_variants(
            page, stated, focus.name, currency.value, {one.field: one.value for one in scorer.taught}
        ),
        "description": scorer.value("description", description_candidates(focus, stated)),
        "images": images,
        "condition": scorer.value(
            "condition", condition_candidates(focus, stated, chosen, labelled["condition"])
        ),
        "seller": scorer.value("seller", seller_candidates(focus, stated, chosen, labelled["seller"])),
        "stock_status": stock_status,
        "other_prices": other_prices(price, prices, chosen, stated),
        "best_rating": best_rating,
        "shipping": find_shipping(prices, price, stated, chosen, scorer),
        "quantity": int(quantity) if quantity and availability.value == "InStock" else None,
        "confidence": {field: round(one.confidence, 3) for field, one in decisions.items()},
    }
