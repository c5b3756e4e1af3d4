"""A review's subject, rating, pros, cons and verdict."""

import re
from functools import cache

from caes_spiders.classify.view import View
from caes_spiders.content.main_text.selection import Content
from caes_spiders.page import Inside, Page
from caes_spiders.page.declared import Thing, number_at, text_at
from caes_spiders.schema.result import Review
from caes_spiders.text.data import phrase_pattern, phrases, word_pattern

OUT_OF = phrase_pattern("reviews", "out_of").pattern
SCORE = re.compile(rf"(?<![\d.,/])(\d{{1,3}}(?:[.,]\d)?) ?(?:(?:/|{OUT_OF}) ?(5|10|100)(?![\d/])|(%))")
RATING_NAME = re.compile(r"rating|score", re.IGNORECASE)
MAX_POINTS, MAX_POINT_LENGTH, MAX_HEADING_LENGTH, LEAST_VERDICT_LENGTH = 12, 250, 70, 40
# A label such as "Pros" or "Our rating" is shorter than the first; an unmarked "Verdict" within the second.
LABEL_LENGTH, PLAIN_LABEL_LENGTH = 30, 20
# A verdict follows its heading within so many blocks, or a word that stands so near its block's start.
VERDICT_BLOCKS, VERDICT_START = 3, 5


def find_review(view: View) -> Review | None:
    """Return what the page's own review says. A round-up gives its first product's pros and cons."""
    page, markup = view.page, view.page.declared
    reviews = markup.of_type("Review", "CriticReview")
    item = reviews[0] if len({text_at(review, "author") for review in reviews}) == 1 else {}
    owners = (one for one in markup.of_type("Product") if id(item) in map(id, markup.parts(one, "review")))
    reviewed = text_at(next(owners, {}), "name")
    stated = next(iter(markup.parts(item, "reviewRating")), {})
    rating, best = number_at(stated, "ratingValue"), number_at(stated, "bestRating")
    rating, best = (rating, best or usual_scale(rating)) if rating else shown_rating(page, view.content)
    review = Review(
        subject=text_at(item, "itemReviewed") or reviewed or subject_of(view.title or ""),
        rating=rating,
        best_rating=best,
        pros=declared_points(page, item, "positiveNotes") or shown_points(page, "pros"),
        cons=declared_points(page, item, "negativeNotes") or shown_points(page, "cons"),
        verdict=shown_verdict(page),
    )
    return review if any(review.values()) else None


def usual_scale(rating: float) -> float:
    return 5.0 if rating <= 5 else 10.0 if rating <= 10 else 100.0


@cache
def title_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"(?:\bour |\ba )?\b(?:{phrase_pattern('reviews', 'title').pattern})\b(?: of the| of| du| de la)?",
        re.IGNORECASE,
    )


def subject_of(title: str) -> str | None:
    """Return what stands before the word "review" or, where it opens the title, after it."""
    parts = title_pattern().split(title, 1)
    if len(parts) == 1:
        return None
    subject = parts[0].strip(" :–—-|(") or re.split(r"[:|,] | [-–—] ", parts[1].strip(" :–—-|"))[0]
    return subject or None


def shown_rating(page: Page, content: Content) -> tuple[float | None, float | None]:
    outline, previous = page.outline, ""
    for index in page.blocks_of(content.node):
        block = page.blocks[index]
        text = block.text.lower()
        if len(text) < MAX_HEADING_LENGTH and (score := SCORE.search(text)):
            names = f"{outline.classes[block.node]} {outline.classes[outline.parents[block.node]]}"
            rating, best = float(score[1].replace(",", ".")), float(score[2] or 100)
            if rating <= best and (
                word_pattern("reviews", "rating").search(f"{previous} {text}") or RATING_NAME.search(names)
            ):
                return rating, best
        previous = text if len(text) < LABEL_LENGTH else ""
    return None, None


def declared_points(page: Page, review: Thing, name: str) -> list[str]:
    parts = page.declared.parts
    points = (one for notes in parts(review, name) for one in parts(notes, "itemListElement"))
    return list(filter(None, (text_at(point, "name") for point in points)))[:MAX_POINTS]


def is_heading_of(kind: str, text: str) -> bool:
    return len(text) < LABEL_LENGTH and text.lower().strip(" :+-–✓✗👍👎") in phrases("reviews", kind)


def shown_points(page: Page, kind: str) -> list[str]:
    """Return the like blocks that follow the first heading of this kind."""
    blocks, outline = page.blocks, page.outline
    for index, heading in enumerate(blocks[:-1]):
        if outline.flags[heading.node] & Inside.NAV or not is_heading_of(kind, heading.text):
            continue
        points, path = [], page.tag_paths[blocks[index + 1].node]
        for block in blocks[index + 1 : index + 1 + MAX_POINTS]:
            is_heading = outline.flags[block.node] & Inside.HEADING or is_heading_of("pros", block.text)
            is_alike = page.tag_paths[block.node] == path and len(block.text) <= MAX_POINT_LENGTH
            if is_heading or is_heading_of("cons", block.text) or not is_alike:
                break
            points += [point for _, line in page.lines_of(block) if (point := line.lstrip("+-–•✓✗ "))]
        if points:
            return points[:MAX_POINTS]
    return []


def shown_verdict(page: Page) -> str | None:
    pattern, blocks = word_pattern("reviews", "verdict"), page.blocks
    for index, block in enumerate(blocks):
        flags = page.outline.flags[page.outline.run_nodes[block.start]]
        is_label = flags & (Inside.HEADING | Inside.EMPHASIS) or len(block.text) <= PLAIN_LABEL_LENGTH
        if flags & Inside.LINK or not is_label:
            continue
        if found := pattern.search(block.text[:MAX_HEADING_LENGTH].lower()):
            is_inline = not flags & Inside.HEADING and found.start() < VERDICT_START
            later = blocks[index + 1 : index + 1 + VERDICT_BLOCKS]
            texts = [block.text[found.end() :].lstrip(" :–—-")] if is_inline else []
            texts += [one.text for one in later if not page.outline.flags[one.node] & Inside.LIST]
            if verdict := next((text for text in texts if len(text) >= LEAST_VERDICT_LENGTH), None):
                return verdict
    return None
