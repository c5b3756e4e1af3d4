"""A value inside a longer text: what marks its two ends on the example, and finding those on another page."""

import re
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from caes_spiders.fields.asked.taught.span_context import last_phrase
from caes_spiders.fields.asked.taught.spans import Span, Spans
from caes_spiders.page.money import find_prices, shown_amount
from caes_spiders.page.outline import folded
from caes_spiders.schema.taught import Cut, Place
from caes_spiders.text.words import FIRST_UNSPACED

SIGNS_AT_END = re.compile(r"\W*$")
FIRST_SIGN_OR_WORD = re.compile(r" ?(?:[^\w ]+ ?|\w+)")
PARTS = re.compile(r"(\d+(?:[.,]\d+)*)|([^\W\d]+)|(.)")
WORD_OR_SIGN = re.compile(r"\w+|[^\w\s]")
# The colon in 10:30 or https:// does not end a label.
COLON = re.compile(r"(?<!\d):(?!//)|:(?!\d\d\b|//)|：")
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
    signs = signs_at_end(opening)
    lead = last_phrase(opening) or signs or opening[-1:]
    trail = FIRST_SIGN_OR_WORD.match(rest)
    is_run = end in run_ends and not any(start < one < end for one in run_ends)
    return Cut(
        lead=lead.lstrip() or lead,
        earlier_signs=text[:start].count(signs.strip()) - 1 if signs.strip() else 0,
        trail=trail[0] if trail else "",
        one_run=bool(rest) and is_run,
    )


def signs_at_end(text: str) -> str:
    signs = SIGNS_AT_END.search(text[-MAX_SHAPE_LENGTH:])
    return signs[0] if signs else ""


def opening_of(text: str, start: int, run_ends: list[int]) -> str:
    """Return the last label before a place, or else the words that lead up to it."""
    colons = [colon.end() for colon in COLON.finditer(text, 0, start)]
    return text_before(text, colons[-1] if colons else start, run_ends)


def text_before(text: str, start: int, run_ends: list[int]) -> str:
    """Return the text before a place, from the last run that has more than signs."""
    starts = (one for one in reversed(run_ends) if one < start and has_word(text[one:start]))
    return text[next(starts, 0) : start]


def run_ends_of(spans: Spans, span: Span) -> list[int]:
    """Return where each of a span's runs ends in its text."""
    return [len(folded(text)) for text in accumulate(spans.outline.runs[span.start : span.stop])]


def take(spans: Spans, span: Span, place: Place) -> Taken | None:
    """Return what stands in a span where the example's value stood in its own."""
    text, cut = spans.text_of(span), place.cut
    start = start_after(text, cut) if cut.lead else 0
    run_ends = run_ends_of(spans, span) if start or cut.one_run else []
    opening = opening_of(text, start or 0, run_ends)
    if cut.amount:
        amount = amount_in(spans, span, text[start or 0 :])
        return Taken(amount, opening, start is not None) if amount else None
    if start is None:
        return take_by_shape(text, place.text)
    if cut.one_run:
        end = next((one for one in run_ends if one > start), None)
    else:
        end = end_before(text, start, place) if cut.trail else len(text)
    value = text[start:end]
    if end is None and has_word(cut.trail):
        # The word after the value was no part of the template, like a model's name after its brand.
        value = " ".join(value.split()[: len(place.text.split())])
    value = value.strip("".join(set(SEPARATORS) - {place.text[0], place.text[-1]}))
    is_value = has_word(value) or (value and not has_word(place.text))
    return Taken(value, opening, trail_found=end is not None) if is_value else None


def has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def start_after(text: str, cut: Cut) -> int | None:
    """Return where the lead ends in the text or, failing that, its last words or just its signs."""
    words, signs = WORD_OR_SIGN.findall(cut.lead), signs_at_end(cut.lead).strip()
    if not words:
        return text.find(" ") + 1 or None
    # A label counts only whole: "Shipping weight:" is another than "Item weight:".
    is_label = has_word(cut.lead) and COLON.search(cut.lead)
    firsts = [number for number, word in enumerate(words) if word.isalnum()]
    for first in firsts[:1] if is_label else firsts:
        if found := lead_pattern(tuple(words[first:]), cut.lead.endswith(" ")).search(text):
            return found.end()
    if is_label or not signs:
        return None
    ends = [found.end() for found in re.finditer(f"{re.escape(signs)} ?", text)]
    return ends[min(cut.earlier_signs, len(ends) - 1)] if ends else None


@lru_cache(maxsize=256)
def lead_pattern(words: tuple[str, ...], ends_word: bool) -> re.Pattern[str]:
    opening = r"(?<!\w)" if words[0] < FIRST_UNSPACED else ""
    ending = r"(?![^\W\d])" if ends_word and words[-1].isalnum() else ""
    return re.compile(f"{opening}{' ?'.join(map(re.escape, words))}{ending} ?", re.IGNORECASE)


def end_before(text: str, start: int, place: Place) -> int | None:
    """Return where the trail begins, past as many of its kind as the example's value had inside it."""
    trail = place.cut.trail
    if not has_word(trail) and text.endswith(trail):
        return len(text) - len(trail)
    ends = [found.start() for found in re.compile(re.escape(trail), re.IGNORECASE).finditer(text, start + 1)]
    if not ends:
        return len(text) - len(trail.rstrip()) if text.endswith(trail.rstrip()) else None
    # Brackets may be part of a value, and what a template adds in them comes last.
    if trail.strip() in ("(", "[") and text.endswith((")", "]")):
        return ends[-1]
    return ends[min(place.text.lower().count(trail.lower()), len(ends) - 1)]


def take_by_shape(text: str, example: str) -> Taken | None:
    """Return the part of a text that is made like the example, if that has a number to know it by."""
    found = shape_pattern(example).search(text) if any(map(str.isdigit, example)) else None
    value, opening = (found[0], text[: found.start()]) if found else (text, "")
    return Taken(value, opening, lead_found=False)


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
