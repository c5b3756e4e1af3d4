"""Each kind of result as its item of zyte-common-items."""

from decimal import Decimal
from typing import Any, TypeAlias

import zyte_common_items as zyte

from caes_spiders.schema.result import Product, Record, Result, Variant

Item: TypeAlias = zyte.Product | zyte.ProductList | zyte.Article | zyte.ForumThread

GTIN_TYPES = {8: "gtin8", 12: "upc", 13: "gtin13", 14: "gtin14"}
ISBN_PREFIXES = ("978", "979")
OPTION_FIELDS = {"size": "size", "color": "color", "colour": "color", "style": "style"}


def as_item(result: Result, url: str) -> Item:
    """Return the item for the page's type or, where that was not extracted, for what was."""
    is_list = result.page_type == "product_list" or (result.page_type == "listing" and bool(result.records))
    if result.page_type == "forum" and result.posts:
        return as_thread(result, url)
    if result.product and not (is_list and result.records) and not result.article:
        return as_product(result, result.product, url)
    if is_list or (result.records and not result.article and result.page_type != "forum"):
        return as_list(result, url)
    return as_thread(result, url) if result.page_type == "forum" else as_article(result, url)


def as_product(result: Result, product: Product, url: str) -> zyte.Product:
    is_rated = product["rating"] is not None or product["review_count"] is not None
    rating = zyte.AggregateRating(
        ratingValue=product["rating"], bestRating=product["best_rating"], reviewCount=product["review_count"]
    )
    attributes = {attribute["name"]: attribute["value"] for attribute in result.attributes}
    return zyte.Product(
        url=url,
        canonicalUrl=result.canonical_url,
        breadcrumbs=breadcrumbs(result),
        brand=zyte.Brand(name=product["brand"]) if product["brand"] else None,
        mpn=product["mpn"],
        description=product["description"],
        mainImage=image(product["image"]),
        images=[zyte.Image(url=one) for one in product["images"]] or None,
        aggregateRating=rating if is_rated else None,
        additionalProperties=properties(attributes),
        variants=[as_variant(variant) for variant in product["variants"]] or None,
        metadata=zyte.ProductMetadata(probability=result.page_types.get("product")),
        **offer_fields(product),
    )


def as_variant(variant: Variant) -> zyte.ProductVariant:
    options = variant["options"]
    own: dict[str, Any] = {OPTION_FIELDS[name]: options[name] for name in options if name in OPTION_FIELDS}
    others = {name: value for name, value in options.items() if name not in OPTION_FIELDS}
    return zyte.ProductVariant(
        url=variant["url"], additionalProperties=properties(others), **own, **offer_fields(variant)
    )


def offer_fields(offer: Product | Variant) -> dict[str, Any]:
    return {
        "name": offer["name"],
        "availability": offer["availability"],
        "sku": offer["sku"],
        "gtin": [zyte.Gtin(type=gtin_type(offer["gtin"]), value=offer["gtin"])] if offer["gtin"] else None,
        **price_fields(offer),
    }


def price_fields(offer: Product | Variant | Record) -> dict[str, Any]:
    return {
        "price": money(offer["price"]),
        "regularPrice": money(offer["regular_price"]),
        "currency": offer["currency"],
    }


def as_list(result: Result, url: str) -> zyte.ProductList:
    products = [
        zyte.ProductFromList(
            name=record["title"], url=record["url"], mainImage=image(record["image"]), **price_fields(record)
        )
        for record in result.records
    ]
    return zyte.ProductList(
        url=url,
        canonicalUrl=result.canonical_url,
        breadcrumbs=breadcrumbs(result),
        categoryName=result.title,
        products=products,
        paginationNext=zyte.Link(url=result.next_page) if result.next_page else None,
    )


def as_article(result: Result, url: str) -> zyte.Article:
    article = result.article
    authors = (article["authors"] if article else []) or filter(None, [result.author])
    return zyte.Article(
        url=url,
        canonicalUrl=result.canonical_url,
        breadcrumbs=breadcrumbs(result),
        headline=result.title,
        authors=[zyte.Author(name=name) for name in authors] or None,
        datePublished=timestamp(result.published),
        dateModified=timestamp(article["modified"]) if article else None,
        inLanguage=result.language,
        description=result.summary,
        articleBody=article["body"] if article else result.text,
        mainImage=image(next(iter(result.images), None)),
        images=[zyte.Image(url=one) for one in result.images] or None,
        videos=[zyte.Video(url=one) for one in result.videos] or None,
    )


def as_thread(result: Result, url: str) -> zyte.ForumThread:
    posts = [
        zyte.SocialMediaPost(url=url, text=post["text"], datePublished=timestamp(post["published"]))
        for post in result.posts
    ]
    return zyte.ForumThread(
        url=url, topic=zyte.Topic(name=result.title) if result.title else None, posts=posts
    )


def money(amount: str | None) -> str | None:
    """Return an amount with at least the two decimals that these items always have."""
    if amount is None or len(amount.partition(".")[2]) > 2:
        return amount
    return f"{Decimal(amount):.2f}"


def timestamp(day: str | None) -> str | None:
    """Return a day in the form that these items have for dates. CaES keeps no time of day."""
    return day and f"{day[:10]}T00:00:00Z"


def gtin_type(gtin: str) -> str:
    return (
        "isbn13"
        if len(gtin) == 13 and gtin.startswith(ISBN_PREFIXES)
        else GTIN_TYPES.get(len(gtin), "gtin13")
    )


def image(url: str | None) -> zyte.Image | None:
    return zyte.Image(url=url) if url else None


def breadcrumbs(result: Result) -> list[zyte.Breadcrumb] | None:
    return [zyte.Breadcrumb(name=step["name"], url=step["url"]) for step in result.breadcrumbs] or None


def properties(values: dict[str, str]) -> list[zyte.AdditionalProperty] | None:
    return [zyte.AdditionalProperty(name=name, value=value) for name, value in values.items()] or None
