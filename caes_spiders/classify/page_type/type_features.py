"""What the page-type model sees. Training and prediction share these functions."""

import re
from typing import NamedTuple

from caes_spiders.classify.page_type.content_shape import content_numbers, link_numbers
from caes_spiders.classify.page_type.cues import LABEL_LENGTH, cue_numbers, find_cues
from caes_spiders.classify.page_type.repetition import repetition_numbers
from caes_spiders.classify.page_type.type_words import vocabulary_numbers
from caes_spiders.classify.page_type.word_fields import find_tokens
from caes_spiders.classify.structure import count_structure
from caes_spiders.classify.view import Reading
from caes_spiders.page.declared.own_list import listed_products
from caes_spiders.scoring.predictors import Ints
from caes_spiders.text.data import phrase_pattern

TITLE_CUES = ("review", "best", "search")
ARTICLE_TYPES = ("Article", "NewsArticle", "BlogPosting", "ReportageNewsArticle")
# Scripts take long to read, so products are sought in them only on a page that shows this little.
FEW_PRICES, LITTLE_CONTENT = 2, 2000
DIGIT = re.compile(r"\d")


class Evidence(NamedTuple):
    """Hashed tokens by field, and numbers by name."""

    tokens: dict[str, Ints]
    numbers: dict[str, float]


def gather(reading: Reading) -> Evidence:
    page, title = reading.page, reading.title or ""
    labels = {
        index: text.lower() for index, text in enumerate(page.measures.texts) if len(text) <= LABEL_LENGTH
    }
    heading = f"{title} {page.declared.title[:200]}".lower()
    cues = find_cues(page, labels)
    numbers = {name: float(count) for name, count in count_structure(page).items()}
    numbers |= content_numbers(reading) | link_numbers(reading) | vocabulary_numbers(reading)
    numbers |= repetition_numbers(reading, cues) | cue_numbers(reading, cues) | declared_numbers(reading)
    numbers |= {f"title {cue}": bool(phrase_pattern("page_types", cue).search(heading)) for cue in TITLE_CUES}
    shows_little = len(cues["price"]) <= FEW_PRICES and numbers["content length"] < LITTLE_CONTENT
    is_list = shows_little and bool(listed_products(page.declared))
    numbers |= {
        "title words": len(title.split()),
        "title digits": len(DIGIT.findall(title)),
        "has author": reading.author is not None,
        "has date": reading.published is not None,
        "declares a list in data": 10 * is_list,
        "declares product in data": 10 * (shows_little and not is_list and page.declared.holds_offer),
    }
    return Evidence(find_tokens(reading, heading, labels), numbers)


def declared_numbers(reading: Reading) -> dict[str, float]:
    declared = reading.page.declared
    products = declared.of_type("ProductGroup") or declared.of_type("Product")
    return {
        "declares one product": 10 * (0 < len(products) < 3),
        "declares products": len(products),
        "declares an article": 10 * bool(declared.of_type(*ARTICLE_TYPES)),
        "declares a list": 10 * bool(declared.of_type("ItemList", "CollectionPage", "SearchResultsPage")),
        "declares a thread": 10 * bool(declared.of_type("DiscussionForumPosting", "QAPage")),
    }
