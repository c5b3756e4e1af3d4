"""The stored reviews of a product."""

from typing import cast

from sqlalchemy import Connection, select

from caes_spiders.offers.matching.product_names import Name, Role, read_name
from caes_spiders.schema.blank import blank
from caes_spiders.schema.comparison import ProductReview
from caes_spiders.schema.result import Review
from caes_spiders.store import tables as t
from caes_spiders.store.index import Query, matching_pages
from caes_spiders.store.pages import read_pages
from caes_spiders.store.search_words import index_words

MAX_REVIEWS = 200
NAMING_ROLES = (Role.PLAIN, Role.CODE, Role.NUMBER, Role.EDITION)


def reviews_of(connection: Connection, product_name: str) -> list[ProductReview]:
    """Return the reviews of the product's model, in any capacity or size."""
    name = read_name(product_name)
    if not (words := model_words(name)):
        return []
    mentions = select(
        matching_pages(connection, Query([[tuple(index_words(max(words, key=len)))]])).c.page_id
    )
    ids = connection.scalars(
        select(t.pages.c.id)
        .where(t.pages.c.page_type == "review", t.pages.c.id.in_(mentions))
        .order_by(t.pages.c.id.desc())
        .limit(MAX_REVIEWS)
    )
    reviews = []
    for page in read_pages(connection, t.pages.c.id.in_(list(ids))):
        review = page.review or blank(Review)
        if is_same_model(name, read_name(review["subject"] or page.title or "")):
            shown = {name: getattr(page, name) for name in ("url", "site", "title", "summary")}
            said = {name: value for name, value in review.items() if name != "subject"}
            reviews.append(
                cast(ProductReview, shown | said | {"page_id": page.id, "seen_at": page.fetched_at})
            )
    return reviews


def model_words(name: Name) -> list[str]:
    """Return the words that name the model: those up to its number or, where it has none, all."""
    words = [word for word in name.words if word.role in NAMING_ROLES]
    last = next((place for place, word in enumerate(words) if not word.text.isalpha()), len(words))
    return [word.text for word in words[: last + 1]]


def is_same_model(product: Name, subject: Name) -> bool:
    """Either name may leave out the maker, as long as the line and the number are left."""
    shorter, longer = sorted((model_words(product), model_words(subject)), key=len)
    is_named = "".join(shorter) == "".join(longer) or (
        len(shorter) > 1 and shorter == longer[-len(shorter) :]
    )
    return is_named and (product.editions, product.is_accessory) == (subject.editions, subject.is_accessory)
