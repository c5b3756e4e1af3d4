"""What a URL says of its place in a series of pages."""

import re

PAGE_WORD = r"pag(?:e|ed|ina|ine|enum|e_?no|e_?number|e_?index|en_\d)?|seite|strana|strona|stranka|sayfa|sida"
PAGE_NUMBER = re.compile(
    r"(?=[ps?&/_-])"  # most places fail this first test, which is quick
    rf"(?:(?<!per)(?<!per[-_])(?P<word>{PAGE_WORD})|[?&/_-]pg?)[-=/_]?(\d{{1,5}})(?!\d)",
    re.IGNORECASE,
)
OFFSET = re.compile(r"(?:start|offset|from|skip|\bst|\bo)=(\d{1,9})", re.IGNORECASE)
READ_URL_LENGTH = 1000


def page_number(url: str) -> int | None:
    numbers = PAGE_NUMBER.findall(url[:READ_URL_LENGTH])
    return int(numbers[-1][1]) if numbers else None


def place_in_series(url: str) -> tuple[int, int]:
    """Return a URL's page number and offset, which are 1 and 0 where it has none."""
    offset = OFFSET.search(url[:READ_URL_LENGTH])
    return page_number(url) or 1, int(offset[1]) if offset else 0


def without_numbers(url: str) -> str:
    """Return the letters that all pages of a series have in their URLs."""
    return re.sub(r"[\W\d_]|html?|php", "", PAGE_NUMBER.sub("", url[:READ_URL_LENGTH]))
