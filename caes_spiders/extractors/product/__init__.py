"""The product that a page sells, from its markup, its scripts, its address and what it shows."""

from caes_spiders.analysis.view import View
from caes_spiders.extractors.product.codes import find_gtin, find_sku, labelled_values
from caes_spiders.extractors.product.declared import declared_product
from caes_spiders.extractors.product.focus import Focus
from caes_spiders.extractors.product.price import find_price
from caes_spiders.extractors.product.shown import shown_image, shown_rating
from caes_spiders.extractors.product.state import script_state
from caes_spiders.extractors.product.stock import find_availability
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Product


def find_product(view: View) -> Product | None:
    """Return the page's main product."""
    page, title, profile = view.page, view.title, view.profile
    declared = declared_product(page, title)
    name = declared["name"] or title
    if not name:
        return None
    focus, state = Focus(view, name), script_state(page)
    labelled = labelled_values(focus)
    price, regular_price, currency = find_price(focus, declared, state, profile)
    rating, review_count = (
        (declared["rating"], declared["review_count"]) if declared["rating"] else shown_rating(focus)
    )
    return {
        **blank(Product),
        "name": name,
        "brand": declared["brand"] or next(iter(labelled["brand"] + state["brand"]), None),
        "price": price,
        "regular_price": regular_price,
        "currency": currency,
        "availability": find_availability(focus, declared["availability"]),
        "sku": find_sku(focus, declared, labelled, state, profile),
        "mpn": declared["mpn"] or next(iter(labelled["mpn"]), None),
        "gtin": declared["gtin"] or find_gtin(labelled, state),
        "rating": rating,
        "review_count": review_count,
        "image": declared["image"] or shown_image(focus),
        "variants": declared["variants"],
    }
