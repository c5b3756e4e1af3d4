"""The product's rating, its scale and the number of its reviews."""

import re
from collections.abc import Iterator
from functools import cache

from caes_spiders.fields.candidates import Candidate, Scorer
from caes_spiders.fields.pricing.focus import Focus
from caes_spiders.fields.stated import Stated
from caes_spiders.page.declared import number_at
from caes_spiders.text.data import phrase_pattern

USUAL_SCALES = (5.0, 10.0, 100.0)
BARE_RATING = re.compile(r"\(?([0-5][.,]\d\d?)\)?")
BARE_COUNT = re.compile(r"\((\d{1,6})\)")
LINE_LENGTH, MAX_LINES, MAX_NAMED, MAX_DATA = 80, 40, 8, 3


@cache
def rating_pattern() -> re.Pattern[str]:
    out_of, stars = (phrase_pattern("product", name).pattern for name in ("out_of", "stars"))
    return re.compile(
        rf"(?<![\d.,/])(\d\d?(?:[.,]\d\d?)?) ?(?:(?:/|{out_of}) ?(5|10)(?:[.,]0)?(?![\d/.,]\d|\d)|{stars}|★)"
    )


@cache
def count_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?<![\d.,/])(\d{{1,3}}(?:[,. ]?\d{{3}})?)\)? ?{phrase_pattern('product', 'reviews').pattern}"
    )


def find_rating(
    focus: Focus, stated: Stated, scorer: Scorer
) -> tuple[float | None, float | None, int | None]:
    """Return the rating, the best possible one, and the number of reviews."""
    texts = list(rating_texts(focus))
    scales = {one.rating: one.best_rating for one in stated.statements if one.best_rating}
    ratings, counts = (numeric(stated.of_product(field)[:MAX_DATA]) for field in ("rating", "review_count"))
    for node, text, is_named in texts:
        rating = rating_pattern().search(text) or (BARE_RATING.fullmatch(text) if is_named else None)
        if rating and (value := float(rating[1].replace(",", "."))):
            scale = float(rating[2] or 5) if rating.re.groups > 1 else 5.0
            if value <= scale:
                scales.setdefault(value, scale)
                ratings.append(Candidate("rating", str(value), "text", focus.features(node), node))
        if count := count_pattern().search(text) or (BARE_COUNT.fullmatch(text) if is_named else None):
            counts.append(
                Candidate("review_count", re.sub(r"\D", "", count[1]), "text", focus.features(node), node)
            )
    chosen, number = scorer.value("rating", ratings), scorer.value("review_count", counts)
    reviews = int(float(number)) if number else None
    # Themes state full marks for a product that nobody has rated.
    is_unrated = reviews == 0 or any(one.review_count == 0 for one in stated.statements)
    if chosen is None or (is_unrated and not reviews):
        return None, None, reviews
    possible = (
        scale for scale in (scales.get(float(chosen)), *USUAL_SCALES) if scale and scale >= float(chosen)
    )
    return float(chosen), next(possible, None), reviews


def numeric(candidates: list[Candidate]) -> list[Candidate]:
    for candidate in candidates:
        candidate.value = str(number_at({"value": candidate.value}, "value") or "")
    return [candidate for candidate in candidates if candidate.value]


def rating_texts(focus: Focus) -> Iterator[tuple[int, str, bool]]:
    """Yield the short texts near the headline, and what elements that are named as ratings show or say."""
    page = focus.page
    for index in focus.near[:MAX_LINES]:
        if len(text := page.blocks[index].text) <= LINE_LENGTH:
            yield focus.node_of(index), text.lower(), False
    for node in focus.named("rating")[:MAX_NAMED]:
        is_short = page.outline.stops[node] - page.outline.starts[node] < 3
        texts = (
            page.attribute(node, "aria-label"),
            page.attribute(node, "title"),
            page.text_of(node) if is_short else "",
        )
        if text := next(filter(None, texts), ""):
            yield node, text[:LINE_LENGTH].lower(), True
