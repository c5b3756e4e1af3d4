"""A document in Firecrawl's form."""

from typing import Any

from pydantic.alias_generators import to_camel

from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import Product, Result, Variant
from caes_spiders.services.documents import Document
from caes_spiders.web.firecrawl.request_bodies import Format, ScrapeOptions

OPEN_GRAPH = ("title", "description", "url", "image", "locale", "site_name")


def written(document: Document, options: ScrapeOptions, profile: Profile) -> dict[str, Any]:
    formats = options.formats or [Format(type="markdown")]
    return {one.type: value_of(one, document, options, profile) for one in formats} | {
        "metadata": metadata(document)
    }


def value_of(asked: Format, document: Document, options: ScrapeOptions, profile: Profile) -> Any:
    match asked.type:
        case "markdown":
            return document.markdown(options.part, profile)
        case "html":
            return document.html(options.part, profile)
        case "rawHtml":
            return document.source
        case "links":
            return document.links()
        case "images":
            return document.images()
        case "summary":
            return document.summary(profile)
        case "json":
            return document.result.data
    return product_of(document.result)


def metadata(document: Document) -> dict[str, Any]:
    result, meta = document.result, document.page.declared.meta
    values = {to_camel(f"og_{name}"): meta.get(f"og:{name}") for name in OPEN_GRAPH} | {
        "title": result.title,
        "description": meta.get("description"),
        "keywords": meta.get("keywords"),
        "robots": meta.get("robots"),
        "language": result.language,
        "author": result.author,
        "publishedTime": result.published,
        "pageType": result.page_type,
        "url": result.url,
        "sourceURL": next(iter(result.redirected_from), result.url),
        "statusCode": 200,
    }
    return {name: value for name, value in values.items() if value}


def product_of(result: Result) -> dict[str, Any] | None:
    if not (product := result.product):
        return None
    return {
        "title": product["name"] or result.title or "",
        "brand": product["brand"],
        "url": result.url,
        "description": product["description"],
        "variants": [variant_of(one, product) for one in product["variants"]]
        or [variant_of(product, product)],
    }


def variant_of(variant: Variant | Product, product: Product) -> dict[str, Any]:
    def money(amount: str | None) -> dict[str, Any] | None:
        currency = variant["currency"]
        return (
            {"amount": float(amount), "currency": currency, "formatted": f"{amount} {currency or ''}".strip()}
            if amount
            else None
        )

    # Firecrawl's form has no "unknown", so `text` says it.
    availability = variant["availability"]
    return {
        "sku": variant["sku"],
        "title": variant["name"],
        "values": variant.get("options") or None,
        "price": money(variant["price"]),
        "sale": variant["regular_price"] and {"originalPrice": money(variant["regular_price"])},
        "availability": {"inStock": availability == "InStock", "text": availability or "Unknown"},
        "images": [{"url": url} for url in product["images"]],
    }
