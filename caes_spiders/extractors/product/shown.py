"""A product's picture and rating, where no markup gives them."""

import re

from caes_spiders.extractors.product.focus import Focus
from caes_spiders.page import FURNITURE, Inside
from caes_spiders.page.images import image_url

RATING = re.compile(
    r"(?<![\d.,/])([0-5](?:[.,]\d\d?)?) ?(?:(?:/|out of|von|sur|z|из|з) ?5(?![\d/])|stars?\b|★)"
)
REVIEWS = re.compile(
    r"(?<![\d.,])(\d{1,3}(?:,?\d{3})?)\)? (?:customer )?"
    r"(?:reviews?|ratings?|bewertung|avis|opini|recen|hodno|отзыв|відгук)"
)


def shown_rating(focus: Focus) -> tuple[float | None, int | None]:
    """Return the rating out of five, and the number of reviews, that stand near the headline."""
    blocks = (focus.page.blocks[index] for index in focus.near[:20])
    text = "\n".join(block.text.lower() for block in blocks if len(block.text) < 80)
    rating, count = RATING.search(text), REVIEWS.search(text)
    return float(rating[1].replace(",", ".")) or None if rating else None, int(
        count[1].replace(",", "")
    ) if count else None


def shown_image(focus: Focus) -> str | None:
    """Return the picture that stands nearest to the headline."""
    page = focus.page
    headline = page.blocks[focus.headline].node if page.blocks else 0
    nodes = [node for node in page.nodes("img") if not page.outline.flags[node] & (FURNITURE | Inside.HEADER)]
    nearest = sorted(nodes, key=lambda node: abs(node - headline))[:20]
    nearest.sort(key=lambda node: (-page.outline.depths[page.common_ancestor(node, headline)], node))
    return next(filter(None, (image_url(page, node) for node in nearest if not focus.is_teaser(node))), None)
