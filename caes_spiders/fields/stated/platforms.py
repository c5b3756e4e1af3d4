"""Variants in the formats of shop platforms: Shopify's, WooCommerce's and Magento's."""

from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from caes_spiders.fields.stated.stated_offer import MAX_OFFERS, Offer, Statement, short_value, status_of
from caes_spiders.page import Page
from caes_spiders.page.declared import Branch, as_list, text_at
from caes_spiders.page.declared.own_product import PRICE_WORD
from caes_spiders.page.money import stated_amount
from caes_spiders.text.gtin import valid_gtin

SHOPIFY_KEYS = frozenset({"option1", "public_title", "compare_at_price"})
WOOCOMMERCE_ATTRIBUTE = "data-product_variations"


def platform_statements(page: Page) -> Iterator[Statement]:
    branches = page.declared.data.branches(PRICE_WORD)
    if shopify := shopify_product(page, branches):
        yield Statement("platform", offers=shopify_variants(page, shopify))
    lists = (branch for branch in branches if WOOCOMMERCE_ATTRIBUTE in branch.members)
    if woocommerce := next(lists, None):
        variations = woocommerce.under(WOOCOMMERCE_ATTRIBUTE)[:MAX_OFFERS]
        labels = option_labels(page)
        yield Statement("platform", offers=[woocommerce_variant(one, labels) for one in variations])
    if magento := next((branch for branch in branches if "optionPrices" in branch.members), None):
        yield Statement("platform", offers=magento_variants(page, magento))


def is_shopify(product: Branch) -> bool:
    first = next(iter(as_list(product.members.get("variants"))), None)
    return isinstance(first, dict) and not SHOPIFY_KEYS.isdisjoint(first)


def shopify_product(page: Page, branches: list[Branch]) -> Branch | None:
    """Return the fullest of the page's copies of its product. The one for analytics has no name."""
    named = [own.branch for own in page.declared.own_objects]
    nameless = [
        branch for branch in branches if branch.steps == ("product",) and "title" not in branch.members
    ]
    products = filter(is_shopify, named + nameless)
    return max(products, key=lambda product: "options" in product.members, default=None)


def shopify_variants(page: Page, product: Branch) -> list[Offer]:
    options = as_list(product.members.get("options"))
    names = [(text_at({"name": option}, "name") or "").lower() for option in options]
    offers = []
    for branch in product.under("variants")[:MAX_OFFERS]:
        variant = branch.members
        values = [short_value(text_at(variant, f"option{number}")) for number in (1, 2, 3)]
        offers.append(
            Offer(
                path=branch.path,
                id=text_at(variant, "id"),
                name=text_at(variant, "name") or short_value(text_at(variant, "public_title", "title")),
                choices={"variant": text_at(variant, "id") or ""},
                options={name: value for name, value in zip(names, values, strict=False) if name and value},
                price=shopify_amount(variant.get("price")),
                regular_price=shopify_amount(variant.get("compare_at_price")),
                stock_status=status_of(variant.get("available")),
                sku=short_value(text_at(variant, "sku")),
                gtin=valid_gtin(text_at(variant, "barcode")),
                image=page.absolute(text_at(part(variant, "featured_image"), "src")),
                things=(variant,),
            )
        )
    return offers


def shopify_amount(value: Any) -> str | None:
    """A whole number is in hundredths, whatever the currency."""
    if isinstance(value, int) and not isinstance(value, bool):
        return stated_amount(f"{Decimal(value).scaleb(-2):f}")
    return stated_amount(text_at({"price": value}, "price"))


def option_labels(page: Page) -> dict[tuple[str, str], str]:
    """Return what WooCommerce's menus show for each attribute's values."""
    menus = page.select('select[name^="attribute_"]')[:MAX_OFFERS]
    return {
        (menu.get("name"), option.get("value")): " ".join(option.text.split())
        for menu in menus
        for option in menu.select("option")
    }


def woocommerce_variant(branch: Branch, labels: dict[tuple[str, str], str]) -> Offer:
    variant, attributes = branch.members, part(branch.members, "attributes")
    choices = {name: value for name in attributes if (value := text_at(attributes, name))}
    is_on_backorder = "on-backorder" in str(variant.get("availability_html"))
    return Offer(
        path=branch.path,
        id=text_at(variant, "variation_id"),
        choices=choices,
        options={
            name.removeprefix("attribute_").removeprefix("pa_"): labels.get((name, value)) or value
            for name, value in choices.items()
        },
        price=stated_amount(text_at(variant, "display_price")),
        regular_price=stated_amount(text_at(variant, "display_regular_price")),
        stock_status="BackOrder" if is_on_backorder else status_of(variant.get("is_in_stock")),
        sku=short_value(text_at(variant, "sku")),
        gtin=valid_gtin(text_at(variant, "global_unique_id", "gtin", "ean")),
        image=text_at(part(variant, "image"), "full_src", "url"),
        things=(variant,),
    )


def magento_variants(page: Page, branch: Branch) -> list[Offer]:
    """Magento lists prices by product id, and under each option the ids that have it."""
    config, path = branch.members, branch.path
    offers = {
        product: Offer(
            path=(*path, "optionPrices", product),
            id=product,
            price=stated_amount(text_at(part(prices, "finalPrice"), "amount")),
            regular_price=stated_amount(text_at(part(prices, "oldPrice"), "amount")),
            sku=short_value(text_at(part(config, "sku") or part(config, "skus"), product)),
        )
        for product, prices in list(part(config, "optionPrices").items())[:MAX_OFFERS]
    }
    stated = config.get("attributes")
    attributes = stated.items() if isinstance(stated, dict) else enumerate(as_list(stated))
    for key, attribute in ((key, one) for key, one in attributes if isinstance(one, dict)):
        name, number = text_at(attribute, "code", "label") or "", text_at(attribute, "id") or key
        for option in (one for one in as_list(attribute.get("options")) if isinstance(one, dict)):
            for offer in filter(None, map(offers.get, map(str, as_list(option.get("products"))))):
                offer.options[name.lower()] = text_at(option, "label") or ""
                offer.choices[name] = text_at(option, "id") or ""
                opening = f"{offer.url}&" if offer.url else f"{(page.known_url or '').partition('#')[0]}#"
                offer.url = f"{opening}{number}={offer.choices[name]}" if page.known_url else None
    salable = part(config, "salable")
    lists = (ids for attribute in salable for ids in part(salable, attribute).values())
    in_stock = {str(product) for ids in lists for product in as_list(ids)}
    for product, offer in offers.items() if salable else ():
        offer.stock_status = status_of(product in in_stock)
    return list(offers.values())


def part(holder: Any, key: str) -> dict[str, Any]:
    """Return the object under a key. PHP writes an empty one as a list."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, dict) else {}
