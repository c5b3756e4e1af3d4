"""A page's type once its extractors have run: a product's page must have a product of its own."""

from collections.abc import Mapping
from dataclasses import replace

from caes_spiders.classify.view import SURE_TYPE, View
from caes_spiders.schema.result import Product, Result

# Below this, "product" is only the likeliest of several weak guesses.
MAJORITY = 0.5


def may_change_type(view: View) -> bool:
    """Tell, before the product is read, whether `settle_type` may give the page another type."""
    share = view.categories.page_types.get("product", 0)
    if view.categories.page_type != "product" or share >= SURE_TYPE:
        return False
    return share < MAJORITY or (view.headline.node is not None and not view.page.declared.holds_offer)


def settle_type(view: View, result: Result) -> Result:
    product, types = result.product, result.page_types
    # On a sure product's page, a price that was read from a card is only a wrong price.
    if not product or (share := types.get("product", 0)) >= SURE_TYPE or result.review:
        return result
    from caes_spiders.fields.records.lone_card import find_lone_card

    is_list = sum(bool(record["price"]) for record in result.records) > 1
    if (result.page_type == "product" or not is_list) and (card := find_lone_card(view, product)):
        result = replace(result, product=None, records=result.records if is_list else [card])
        return as_type(result, "product_list") if result.page_type == "product" else result
    if result.page_type == "product" and share < MAJORITY and not is_offer(product):
        return as_type(result, runner_up(types))
    return result


def without_stray_product(result: Result) -> Result:
    """Any page has a headline. On one of another type, that alone is no product."""
    is_stray = result.product and result.page_type != "product" and not is_offer(result.product)
    return replace(result, product=None) if is_stray else result


def is_offer(product: Product) -> bool:
    return bool(product["price"] or product["availability"] or product["variants"])


def as_type(result: Result, name: str) -> Result:
    return replace(result, page_type=name, page_types=with_type(result.page_types, name))


def runner_up(types: Mapping[str, float]) -> str:
    """Return the likeliest type of a page that sells nothing."""
    return max(types, key=lambda name: (name not in ("product", "product_list"), types[name]))


def with_type(types: Mapping[str, float], name: str) -> dict[str, float]:
    """Return the probabilities with one type in the place of the likeliest, which takes that type's."""
    best = max(types, key=types.__getitem__)
    swapped = {**types, best: types[name], name: types[best]}
    return dict(sorted(swapped.items(), key=lambda entry: (-entry[1], entry[0] != name)))
