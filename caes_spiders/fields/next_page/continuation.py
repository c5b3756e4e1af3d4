"""Whether a URL continues the page's own, or leads to another post, a profile or a category."""

import re
from itertools import takewhile
from urllib.parse import unquote

from caes_spiders.fields.candidates import Features, flags
from caes_spiders.text.paging import (
    OFFSET,
    PAGE_NUMBER,
    PAGE_WORD,
    READ_URL_LENGTH,
    page_number,
    without_numbers,
)

WORD, NUMBER = re.compile(r"[^\W\d_]{3,}"), re.compile(r"\d{1,12}")
FILLER = re.compile(rf"{PAGE_WORD}|pages|s?html?|php|aspx?|jsp|index|default")
# A number this high that no word calls a page's is a post's or a product's.
LEAST_ID = 100


def url_features(url: str, here: str) -> Features:
    """`here` is the page's own URL, and is empty where that is unknown."""
    number, current = page_number(url), page_number(here) or 1
    is_numbered = number is not None or OFFSET.search(url) is not None
    words, own_words = path_words(url), path_words(here)
    lost, new = own_words - words, words - own_words
    return {
        "like this address": len(shared_start(url, here)) / (len(here) + 1),
        "lost words": len(lost) / len(own_words) if lost and not is_numbered else 0.0,
        **flags({
            "numbered": is_numbered,
            "number follows": number == current + 1,
            "number differs": number not in (None, current + 1),
            "drops number": current > 1 and not is_numbered and "?" in url,
            "same but numbers": without_numbers(url) == without_numbers(here),
            "another name": lost and new and not is_numbered,
            "new words": new and not is_numbered and "?" not in url,
            "another id": ids_in(here) - ids_in(url) and ids_in(url) - ids_in(here),
        }),
    }  # fmt: skip


def shared_start(first: str, second: str) -> str:
    """Return the leading path segments that two URLs share."""
    pairs = zip(filter(None, first.split("/")), filter(None, second.split("/")), strict=False)
    return "/".join(segment for segment, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def path_words(url: str) -> set[str]:
    path = unquote(url[:READ_URL_LENGTH]).partition("?")[0].partition("//")[2].partition("/")[2]
    return {word for word in WORD.findall(path.lower()) if not FILLER.fullmatch(word)}


def ids_in(url: str) -> set[str]:
    """Return the high numbers of a URL, less its offset and what it calls a page's number."""
    rest = OFFSET.sub("", url[:READ_URL_LENGTH].partition("//")[2].partition("/")[2])
    rest = PAGE_NUMBER.sub(lambda number: "" if number["word"] else number[0], rest)
    return {number for number in NUMBER.findall(rest) if int(number) >= LEAST_ID}
