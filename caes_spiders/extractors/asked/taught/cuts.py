"""A value inside a longer text: what marks its two ends on the example, and finding those on another page."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from caes_spiders.extractors.asked.taught.spans import Span, Spans
from caes_spiders.extractors.asked.taught.surroundings import last_phrase
from caes_spiders.page.money import find_prices, shown_amount
from caes_spiders.page.outline import folded
from caes_spiders.schema.taught import Cut, Place

SIGNS_AT_END = re.compile(r"\W*$")
FIRST_SIGN_OR_WORD = re.compile(r" ?(?:[^\w ]+ ?|\w+)")
PARTS = re.compile(r"(\d+(?:[.,]\d+)*)|([^\W\d]+)|(.)")
MAX_SHAPE_LENGTH = 60
SEPARATORS = " :：,;|·•"


class Taken(NamedTuple):
    value: str
    opening: str
    """The text before it."""
    lead_found: bool = True
    trail_found: bool = True


def cut_between(text: str, start: int, end: int, run_ends: list[int]) -> Cut:
    """Return the cut that takes `text[start:end]`."""
    opening, rest = text_before(text, start, run_ends), text[end:]
    signs = SIGNS_AT_END.search(opening[-MAX_SHAPE_LENGTH:])
    lead = last_phrase(opening) or (signs[0] if signs else "") or opening[-1:]
    trail = FIRST_SIGN_OR_WORD.match(rest)
    is_run = end in run_ends and not any(start < one < end for one in run_ends)
    return Cut(lead=lead.lstrip() or lead, trail=trail[0] if trail else "", one_run=bool(rest) and is_run)


def text_before(text: str, start: int, run_ends: list[int]) -> str:
    """Return the text before a place, from the last run that has more than signs."""
    starts = (one for one in reversed(run_ends) if one < start and any(map(str.isalnum, text[one:start])))
    return text[next(starts, 0) : start]


def run_ends_of(spans: Spans, span: Span) -> list[int]:
    """Return where each of a span's runs ends in its text."""
    return [len(folded(text)) for text in accumulate(spans.outline.runs[span.start : span.stop])]


def take(spans: Spans, span: Span, place: Place) -> Taken | None:
    """Return what stands in a span where the example's value stood in its own."""
    text, cut = spans.text_of(span), place.cut
    start = start_after(text, cut.lead) if cut.lead else 0
    run_ends = run_ends_of(spans, span) if start or cut.one_run else []
    opening = text_before(text, start or 0, run_ends)
    if cut.amount:
        amount = amount_in(spans, span, text[start or 0 :])
        return Taken(amount, opening, start is not None) if amount else None
    if start is None:
        return take_by_shape(text, place.text)
    if cut.one_run:
        end = next((one for one in run_ends if one > start), None)
    else:
        end = end_before(text, start, place) if cut.trail else len(text)
    value = text[start : len(text) if end is None else end]
    if end is None and any(map(str.isalnum, cut.trail)):
        # The word after the value was no part of the template, like a model's name after its brand.
        value = " ".join(value.split()[: len(place.text.split())])
    value = value.strip("".join(set(SEPARATORS) - {place.text[0], place.text[-1]}))
    return (
        Taken(value, opening, trail_found=end is not None)
        if any(map(str.isalnum, value)) or value == place.text
        else None
    )


def start_after(text: str, lead: str) -> int | None:
    """Return where the lead ends in the text or, failing that, its last words."""
    words = re.findall(r"\w+|[^\w\s]", lead)
    if not words:
        return text.find(" ") + 1 or None
    firsts = [
        n for n, word in enumerate(words) if word.isalnum() and (n == 0 or not lead.rstrip().endswith(":"))
    ]
    for first in firsts or [0]:
        opening = r"(?<!\w)" if words[first].isalnum() and words[first] < "\u3000" else ""
        ending = r"(?![^\W\d])" if lead.endswith(" ") and words[-1].isalnum() else ""
        if found := re.search(
            opening + " ?".join(map(re.escape, words[first:])) + ending + " ?", text, re.IGNORECASE
        ):
            return found.end()
    return None


def end_before(text: str, start: int, place: Place) -> int | None:
    """Return where the trail begins, past as many of its kind as the example's value had inside it."""
    trail, lowered = place.cut.trail.lower(), text.lower() if text.isascii() else text
    if not any(map(str.isalnum, trail)) and not trail.endswith(" ") and text.endswith(trail):
        return len(text) - len(trail)
    inside = place.text.lower().count(trail)
    ends = [
        found.start() for found in re.compile(re.escape(trail), re.IGNORECASE).finditer(lowered, start + 1)
    ]
    if ends:
        return ends[min(inside, len(ends) - 1)]
    return len(text) - len(trail.rstrip()) if text.endswith(trail.rstrip()) else None


def take_by_shape(text: str, example: str) -> Taken | None:
    """Return the part of a text that is made like the example, if that has a number to know it by."""
    found = shape_pattern(example).search(text) if any(map(str.isdigit, example)) else None
    return (
        Taken(found[0], text[: found.start()], lead_found=False)
        if found
        else Taken(text, "", lead_found=False)
    )


@lru_cache(maxsize=256)
def shape_pattern(example: str) -> re.Pattern[str]:
    parts = PARTS.findall(example[:MAX_SHAPE_LENGTH])
    runs = (
        r"\d[\d.,]{0,20}(?<=\d)" if number else r"[^\W\d]{1,30}" if word else re.escape(sign)
        for number, word, sign in parts
    )
    return re.compile(rf"(?<!\w){''.join(runs)}(?!\w)")


def shape_of(value: str) -> str:
    """Return "9 a" for "192 pages", and "a" for any words."""
    shape = PARTS.sub(lambda part: "9" if part[1] else "a" if part[2] else part[3], value[:MAX_SHAPE_LENGTH])
    return re.sub(r"a(?:\W{1,2}a)+", "a", shape)


def amount_in(spans: Spans, span: Span, text: str) -> str | None:
    """Return the first number in this end of a span's text, with any cents that stand apart."""
    written = shown_amount(text)
    digits = re.sub(r"\D", "", text)
    prices = [
        price
        for price in find_prices(spans.page, span.start, span.stop)
        if digits.startswith(price.amount.partition(".")[0])
    ]
    return prices[0].amount if prices else written
