"""The product that a page sells. Each field is chosen among what the page shows and what it states."""

from collections.abc import Sequence

from caes_spiders.classify.view import View
from caes_spiders.fields.candidates import Candidate, Scorer, load_scorer
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.pricing.former_price import other_prices
from caes_spiders.fields.pricing.shipping import find_shipping
from caes_spiders.fields.product.brand import Brands
from caes_spiders.fields.product.codes import Codes
from caes_spiders.fields.product.description import description_candidates
from caes_spiders.fields.product.labelled import labelled_values
from caes_spiders.fields.product.name import find_focus
from caes_spiders.fields.product.pictures import find_pictures
from caes_spiders.fields.product.quantity import find_quantity
from caes_spiders.fields.product.rating import find_rating
from caes_spiders.fields.product.seller import condition_candidates, seller_candidates
from caes_spiders.fields.product.variants import find_variants
from caes_spiders.fields.stated import Stated
from caes_spiders.page import Page
from caes_spiders.schema.result import OFFER_FIELDS, Product


def find_product(view: View, taught: Sequence[Candidate] = ()) -> Product | None:
    """Return the page's main product. A taught candidate wins its field, and the other fields follow it."""
    return read_product(view.page, load_scorer("product", view.profile.models).with_taught(taught))


def read_product(page: Page, scorer: Scorer) -> Product | None:
    """The name says where to look. Each field is one entry below, which mypy holds to the schema."""
    stated = Stated.of(page)
    if not (named := find_focus(page, stated, scorer)):
        return None
    focus, name = named
    pricing, labelled = Pricing(focus, stated, scorer), labelled_values(focus)
    price, chosen = pricing.price.value, pricing.chosen
    decisions = (name, pricing.price, pricing.regular_price, pricing.currency, pricing.availability)
    codes = Codes(focus, stated, chosen, labelled)
    rating, best_rating, review_count = find_rating(focus, stated, scorer)
    images = find_pictures(focus, stated, chosen, scorer)
    return {
        "name": focus.name,
        "brand": scorer.value("brand", Brands(focus, stated).candidates(labelled["brand"])),
        "price": price,
        "regular_price": pricing.regular_price.value,
        "currency": pricing.currency.value,
        "availability": pricing.availability.value,
        "sku": codes.find("sku", scorer),
        "mpn": codes.find("mpn", scorer),
        "gtin": codes.find("gtin", scorer),
        "rating": rating,
        "review_count": review_count,
        "image": next(iter(images), None),
        "variants": find_variants(
            page, stated, focus.name, pricing.currency.value, {one.field: one.value for one in scorer.taught}
        ),
        "description": scorer.value("description", description_candidates(focus, stated)),
        "images": images,
        "condition": scorer.value(
            "condition", condition_candidates(focus, stated, chosen, labelled["condition"])
        ),
        "seller": scorer.value("seller", seller_candidates(focus, stated, chosen, labelled["seller"])),
        "stock_status": pricing.stock_status,
        "other_prices": other_prices(price, pricing.shown, chosen, stated),
        "best_rating": best_rating,
        "shipping": find_shipping(pricing.shown, price, stated, chosen, scorer),
        "quantity": find_quantity(pricing),
        "sellers": [],
        "confidence": {
            field: round(one.confidence, 3) for field, one in zip(OFFER_FIELDS, decisions, strict=True)
        },
    }
