"""A product that cannot be bought itself, and links to a page for each of its sizes or colours."""

from collections.abc import Sequence
from typing import cast
from urllib.parse import urlsplit

from caes_spiders.classify.view import Reading
from caes_spiders.crawling.sites.hints import doubt_of, plain_url
from caes_spiders.fields.records.lone_card import card_around
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Product, Result, Variant
from caes_spiders.text.letters import lowered, words_in
from caes_spiders.text.urls import page_key, site_of
from caes_spiders.text.wording import Wording, plain_form

BUY = Wording("product", ("buy",))
MAX_VARIANTS, MAX_LABEL_WORDS = 100, 3
SEPARATORS = " -–—/|,:()[]"


def variant_links(reading: Reading, product: Product) -> dict[str, bool]:
    """Return the links whose words or URLs add to the product's, each with whether its words do."""
    page, headline, here = reading.page, reading.headline.node, reading.page.url or ""
    if product["variants"] or headline is None or not (name := name_words(product["name"])):
        return {}
    found = {}
    for node in page.within("a", headline, len(page.outline.tags)):
        url = page.absolute(page.attribute(node, "href"))
        if not url or page.outline.flags[node] & (FURNITURE | Inside.HIDDEN):
            continue
        label = name_words(page.text_of(node))
        is_under = 0 < len(label) <= MAX_LABEL_WORDS and extends(path_words(url), path_words(here))
        is_named = label[: len(name)] == name
        if (is_under or is_named) and card_around(page, node, headline) is None:
            found[page_key(url)] = plain_url(url), is_named
    found.pop(page_key(here), None)
    urls = {
        url: named for url, named in found.values() if site_of(url) == page.site and doubt_of(url) != "action"
    }
    return urls if 0 < len(urls) <= MAX_VARIANTS and not can_be_bought(page, headline) else {}


def can_be_bought(page: Page, headline: int) -> bool:
    controls = (node for tag in ("button", "input", "a") for node in page.nodes(tag))
    return any(
        BUY.lists_in(plain_form(page.text_of(node) or page.attribute(node, "value")))
        and card_around(page, node, headline) is None
        for node in controls
        if not page.outline.flags[node] & (FURNITURE | Inside.HIDDEN)
    )


def variants_among(parent: Product, pages: Sequence[tuple[Result, bool]]) -> list[Variant]:
    """Return the variants among the pages, which come with whether their links were named like one."""
    name = name_words(parent["name"])
    children = [
        (page, page.product)
        for page, is_named in pages
        if page.page_type == "product" and page.product
        if name_words(page.product["name"])[: len(name)] == name
        # A form for reviews, say, repeats the very name.
        if is_named or name_words(page.product["name"]) != name
    ]
    options = differing_attributes([page for page, _ in children])
    variants = []
    for (page, product), differing in zip(children, options, strict=True):
        label = rest_of(product["name"] or "", len(name))
        own = {
            key.lower(): value
            for key, value in differing.items()
            if not label or lowered(value) in lowered(label)
        }
        if label or own:
            shared = {key: value for key, value in product.items() if key in Variant.__annotations__}
            values = {"name": label or " / ".join(own.values()), "options": own, "url": page.url}
            variants.append(cast(Variant, {**blank(Variant), **shared, **values}))
    # A parent shows the price of one of its variants. One link alone may as well lead to an accessory.
    is_priced_alike = parent["price"] in {variant["price"] for variant in variants}
    return variants if is_priced_alike or (not parent["price"] and variants[1:]) else []


def differing_attributes(pages: Sequence[Result]) -> list[dict[str, str]]:
    """Return each page's attributes that differ among the pages, less its codes, prices and stock."""
    tables = [
        {
            one["name"]: one["value"]
            for one in page.attributes
            if sum(map(str.isdigit, one["value"])) < 4
            and not any(said and said in one["value"] for said in stated_values(page))
        }
        for page in pages
    ]
    values = {name: {other.get(name) for other in tables} for table in tables for name in table}
    names = {name for name, found in values.items() if len(found) > 1 and None not in found}
    return [{name: value for name, value in table.items() if name in names} for table in tables]


def stated_values(page: Result) -> list[str | None]:
    product = page.product
    return [product["price"], product["sku"], product["stock_status"]] if product else []


def rest_of(name: str, count: int) -> str:
    """Return a name without its first words."""
    return next(
        name[end:].strip(SEPARATORS)
        for end in range(len(name), -1, -1)
        if len(name_words(name[:end])) <= count
    )


def name_words(text: str | None) -> list[str]:
    return words_in(lowered(text or ""))


def path_words(url: str) -> list[str]:
    """A variant has a number of its own, so only words count."""
    words = name_words(urlsplit(url).path.removesuffix(".html").replace("_", " "))
    return [word for word in words if not word.isdigit()]


def extends(words: Sequence[str], others: Sequence[str]) -> bool:
    return 0 < len(others) < len(words) and words[: len(others)] == others
