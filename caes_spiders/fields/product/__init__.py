"""The product that a page sells. Each field is chosen among what the page shows and what it states."""

from collections.abc import Sequence
from typing import NamedTuple

from caes_spiders.classify.shops import UNSETTLED, Shop
from caes_spiders.classify.view import View
from caes_spiders.fields.candidates import Candidate, Decision, Scorer, load_scorer
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.pricing.shop_evidence import LEAST_PAGES, ShopEvidence, ShopScorer
from caes_spiders.fields.product.brand import Brands
from caes_spiders.fields.product.codes import Codes
from caes_spiders.fields.product.description import description_candidates
from caes_spiders.fields.product.labelled import labelled_values
from caes_spiders.fields.product.name import find_focus
from caes_spiders.fields.product.pictures import find_pictures
from caes_spiders.fields.product.quantity import find_quantity
from caes_spiders.fields.product.rating import find_rating
from caes_spiders.fields.product.seller import condition_candidates, find_sellers, seller_candidates
from caes_spiders.fields.product.variants import find_variants
from caes_spiders.fields.stated import Stated
from caes_spiders.page import Page
from caes_spiders.schema.result import OFFER_FIELDS, Product, Seller


def find_product(view: View, taught: Sequence[Candidate] = ()) -> Product | None:
    """Return the page's main product. A taught candidate wins its field, and the other fields follow it."""
    page, scorer = view.page, load_scorer("product", view.profile.models).with_taught(taught)
    return read_product(page, scorer, view.shop if page.url else None)


class MainOffer(NamedTuple):
    """The name says where to look for the price, and for everything else."""

    focus: Focus
    name: Decision
    pricing: Pricing


def read_offer(stated: Stated, scorer: Scorer, earlier: Focus | None = None) -> MainOffer | None:
    """What is known of an `earlier` focus is kept, where the name is found in the same place again."""
    if not (named := find_focus(stated.page, stated, scorer)):
        return None
    focus, name = named
    if earlier and (earlier.name, earlier.anchor) == (focus.name, focus.anchor):
        focus = earlier
    if isinstance(scorer, ShopScorer):
        focus.shop = scorer.evidence
        focus.shop.note_layout(focus.anchor)
    return MainOffer(focus, name, Pricing(focus, stated, scorer))


def read_offer_in_shop(stated: Stated, scorer: Scorer, shop: Shop) -> MainOffer | None:
    """Read an offer alone, for its notes, and again beside its shop's others if that left a doubt."""
    page, url = stated.page, stated.page.url or ""

    def read(evidence: ShopEvidence, earlier: Focus | None = None) -> MainOffer | None:
        return read_offer(stated, ShopScorer(scorer.weights, scorer.taught, evidence=evidence), earlier)

    offer = read(alone := ShopEvidence(Shop(), page, url))
    if not offer or not offer.pricing.price.value:
        return offer
    shop.note_page(url, alone.notes)
    has_witnesses = shop.cards or len(shop.notes) > LEAST_PAGES
    is_doubtful = UNSETTLED in alone.notes
    return read(ShopEvidence(shop, page, url), offer.focus) if is_doubtful and has_witnesses else offer


def read_product(page: Page, scorer: Scorer, shop: Shop | None = None) -> Product | None:
    """Each field is one entry below, which mypy holds to the schema."""
    stated = Stated.of(page)
    if not (offer := read_offer_in_shop(stated, scorer, shop) if shop else read_offer(stated, scorer)):
        return None
    focus, name, pricing = offer
    labelled = labelled_values(focus)
    price, chosen = pricing.price.value, pricing.chosen
    decisions = (name, pricing.price, pricing.regular_price, pricing.currency, pricing.availability)
    codes = Codes(focus, stated, chosen, labelled)
    rating, best_rating, review_count = find_rating(focus, stated, scorer)
    images = find_pictures(focus, stated, chosen, scorer)
    condition = scorer.value("condition", condition_candidates(focus, stated, chosen, labelled["condition"]))
    seller = scorer.value("seller", seller_candidates(focus, stated, chosen, labelled["seller"]))
    shipping, availability = pricing.shipping(), pricing.availability.value
    own = Seller(
        seller=seller, price=price, shipping=shipping, condition=condition, availability=availability
    )
    return {
        "name": focus.name,
        "brand": scorer.value("brand", Brands(focus, stated).candidates(labelled["brand"])),
        "price": price,
        "regular_price": pricing.regular_price.value,
        "currency": pricing.currency.value,
        "availability": availability,
        "sku": codes.find("sku", scorer),
        "mpn": codes.find("mpn", scorer),
        "gtin": codes.find("gtin", scorer),
        "rating": rating,
        "review_count": review_count,
        "image": next(iter(images), None),
        "variants": find_variants(pricing, focus.name),
        "description": scorer.value("description", description_candidates(focus, stated)),
        "images": images,
        "condition": condition,
        "seller": seller,
        "stock_status": pricing.stock_status,
        "other_prices": pricing.other_prices(),
        "best_rating": best_rating,
        "shipping": shipping,
        "quantity": find_quantity(pricing),
        "sellers": find_sellers(pricing, labelled["seller"], own),
        "confidence": {
            field: round(one.confidence, 3) for field, one in zip(OFFER_FIELDS, decisions, strict=True)
        },
    }
