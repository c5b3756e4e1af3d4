"""Dates as pages write them."""

import re
from datetime import date
from functools import cache

from caes_spiders.text.data import load_data

YEAR = r"(?P<year>(?:19|20)\d\d)"
FORMS = tuple(
    re.compile(rf"(?<![\d.]){form}(?!\d)", re.IGNORECASE)
    for form in (
        YEAR + r"\s?[-/.年년]\s?(?P<month>\d\d?)\s?[-/.月월]\s?(?P<day>\d\d?)",
        r"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?" + YEAR,
        r"(?P<day>\d\d?)(?:st|nd|rd|th|er|\.)?[ -](?:de |of )?(?P<month>[^\W\d]{3,12})[.,]{0,2}[ -](?:de )?"
        + YEAR,
        r"(?P<day>\d\d?) ?(?P<month>[ก-๎.]{3,12}) ?(?:พ\.ศ\. ?)?" + YEAR,
        r"\b(?P<month>[^\W\d]{3,9})\.? (?P<day>\d\d?)(?:st|nd|rd|th)?,? " + YEAR,
    )
)
SLASHED = re.compile(r"(?<!\d)(\d\d?)[/-](\d\d?)[/-]((?:19|20)\d\d)(?!\d)")
HAS_YEAR = re.compile(YEAR)
# Calendars that have the usual months but count their years from another one, each with what to add.
ERAS = (
    (re.compile(r"(?<![\d.,])(25[4-9]\d)(?!\d)"), -543),  # Buddhist, in Thailand
    (re.compile(r"(?<=[ก-๎]\.[ก-๎]\. )([4-9]\d)(?![\d:.])"), 1957),  # the same, in two digits
    (re.compile(r"(?:民[國国] ?|(?<!\d)(?=1[0-3]\d ?年))(\d{2,3})(?= ?年)"), 1911),  # Taiwan
    (re.compile(r"令和 ?(\d\d?)(?= ?年)"), 2018),
    (re.compile(r"平成 ?(\d\d?)(?= ?年)"), 1988),
)


@cache
def month_stems() -> dict[str, int]:
    lists = [section["months"] for section in load_data("metadata").values() if "months" in section]
    return {
        stem: number
        for months in lists
        for number, stems in enumerate(months, 1)
        for stem in stems.split("|")
    }


def month_number(name: str) -> int:
    stems = (name[:length].lower() for length in range(len(name), 2, -1))
    return int(name) if name.isdecimal() else next((month_stems()[s] for s in stems if s in month_stems()), 0)


def date_start(text: str) -> int:
    """Return where the first date in a text starts, or else the text's length."""
    if not HAS_YEAR.search(text):
        return len(text)
    return min(
        (found.start() for form in (*FORMS, SLASHED) if (found := form.search(text))), default=len(text)
    )


def in_common_era(text: str) -> str:
    for year, offset in ERAS:
        if found := year.search(text):
            return f"{text[: found.start()]}{int(found[1]) + offset}{text[found.end() :]}"
    return text


def find_date(text: str, language: str | None = None) -> str | None:
    """Return a date in the text as YYYY-MM-DD. In English, 03/04/2025 is ambiguous, and gives None."""
    if not HAS_YEAR.search(text) and not HAS_YEAR.search(text := in_common_era(text)):
        return None
    found = [(match["year"], match["month"], match["day"]) for form in FORMS for match in form.finditer(text)]
    for first, second, year in SLASHED.findall(text):
        if int(second) > 12:
            found.append((year, first, second))
        elif int(first) > 12 or int(first) == int(second) or language not in ("en", None):
            found.append((year, second, first))
    for year, month, day in found:
        try:
            return date(int(year), month_number(month), int(day)).isoformat()
        except ValueError:
            continue
    return None
