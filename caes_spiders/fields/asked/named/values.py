"""A page's words as a value of the wanted type. Words that are no such value give None."""

import re
from decimal import Decimal
from functools import cache, lru_cache
from typing import Any

import re2

from caes_spiders.classify.view import View
from caes_spiders.fields.asked.named.field_terms import NUMBERS, Terms, unit_sizes
from caes_spiders.fields.asked.named.field_words import (
    VALUE_GROUPS,
    expression_for,
    list_pattern,
    shape_pattern,
    spaced,
    whole_words,
    word_set,
    wordings,
)
from caes_spiders.fields.contacts import emails_in, phones_in
from caes_spiders.page.money import NUMBER, page_currency, shown_amount
from caes_spiders.schema.user_schema import Scalar, Wanted
from caes_spiders.text.data import load_data
from caes_spiders.text.dates import find_date
from caes_spiders.text.money.scales import zeros_of

# A number stands this near the start of its value. One further on belongs to a sentence.
NUMBER_REACH, MAX_TEXT_LENGTH = 40, 300
TOP_RATING = 10
FRACTIONS = {"½": "0.5", "¼": "0.25", "¾": "0.75", "⅓": "0.333", "⅔": "0.667", "⅛": "0.125"}
TYPED_FRACTIONS = dict(zip(("1/2", "1/4", "3/4", "1/3", "2/3", "1/8"), FRACTIONS, strict=True))
# "3/4 cup" is a fraction, but a bare "3/4" is a score.
TYPED_FRACTION = re.compile(rf"(?<![\d/])(?:{'|'.join(TYPED_FRACTIONS)})(?= ?[^\W\d])")
DECIMAL_POINT = re.compile(r"\d{1,12}\.\d+")
# No price has so many decimals, but a latitude or a mean rating does.
LONG_DECIMAL = r"\d{1,12}\.\d{4,20}"
ISO_DURATION = re.compile(
    r"P(?:0+Y)?(?:0+M)?(?:(\d{1,4})D)?T?(?:([\d.]{1,9})H)?(?:(\d{1,6})M)?(?:([\d.]{1,9})S)?"
)
ISO_MOMENT = re.compile(
    r"(\d{4}-\d\d-\d\d)[T ]((?:[01]\d|2[0-3]):[0-5]\d)(:[0-5]\d)?(?:\.\d+)?(Z|[+-]\d\d:?\d\d)?"
)
CLOCK = re.compile(r"(\d\d?)(?:[:.h](\d\d))? ?(?:([ap])\.?m)?", re.IGNORECASE)
YEAR = re.compile(r"(?<!\d)(?:1[0-9]|20)\d\d(?!\d)")
URL = re.compile(r"(?:https?://|/|www\.)\S+|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,12}(?:/\S*)?")
# A currency may stand between the sign and the digits.
MINUS = re.compile(r"[-−][^\d\s]{0,3}")
SMALLER_PART = re.compile(r" ?[^\W\d]+\.?,? ?(\d{1,3}(?:\.\d)?)( ?[^\W\d]+)")
AVAILABILITY = {"InStock": True, "OutOfStock": False}


def read_value(text: str, wanted: Wanted, terms: Terms, view: View, *, is_stated: bool = False) -> Any:
    """Return the wanted value in a text. In what a page states to machines, a dot is the decimal point."""
    part = "currency" if terms.concept.key == "currency" else terms.part
    if part in ("currency", "unit", "period"):
        text = part_of(text[:MAX_TEXT_LENGTH], part, view) or ""
    # English writes 1.250 kg, but no price or whole number has three decimals.
    may_have_point = wanted.type != "integer" and terms.concept.reads != "money"
    has_point = is_stated or (view.language == "en" and may_have_point)
    value: Any
    if wanted.type in NUMBERS or (terms.part in ("min", "max") and terms.concept.reads == "money"):
        value = as_type(number_in(text[:MAX_TEXT_LENGTH], terms, view, has_point), wanted.type)
    elif wanted.options and wanted.type != "boolean":
        value = next(iter(options_in(text[:MAX_TEXT_LENGTH], wanted.options)), None)
    elif wanted.type == "string" and terms.concept.form == "link" and text.startswith("/"):
        value = view.page.absolute(text) or text
    elif wanted.type == "string":
        value = text or None
    else:
        value = formatted(text[: 10 * MAX_TEXT_LENGTH], wanted.type, terms, view)
    # A class called "rating" often holds the number of ratings.
    is_high = terms.concept.key == "rating" and isinstance(value, int) and value > TOP_RATING
    if is_high and not (is_stated or "%" in text or "/" in text):
        return None
    return value if value is not None and is_allowed(value, wanted) else None


def formatted(text: str, value_type: str, terms: Terms, view: View) -> str | bool | None:
    match value_type:
        case "boolean":
            return truth_of(text)
        case "uri":
            is_bare = not text.startswith(("http", "/"))
            return view.page.absolute("https://" * is_bare + text) if URL.fullmatch(text) else None
        case "email":
            return next(iter(emails_in(text)), None)
        case "phone":
            return next(iter(phones_in(text, view).values()), None)
    moment = moment_in(text, view.language, is_end=terms.part == "max")
    return moment and (moment[:10] if value_type == "date" else moment)


def is_allowed(value: Any, wanted: Wanted) -> bool:
    """Tell whether a value is one that the schema admits."""
    if wanted.options and value not in wanted.options:
        return False
    limits = dict(wanted.limits)
    if isinstance(value, str):
        is_sized = limits.get("minLength", 0) <= len(value) <= limits.get("maxLength", len(value))
        return is_sized and (wanted.pattern is None or re2.search(wanted.pattern, value) is not None)
    return (
        limits.get("minimum", value) <= value <= limits.get("maximum", value)
        and limits.get("exclusiveMinimum", float("-inf"))
        < value
        < limits.get("exclusiveMaximum", float("inf"))
        and not ("multipleOf" in limits and Decimal(str(value)) % Decimal(str(limits["multipleOf"])))
    )


def as_type(number: Decimal | None, value_type: str) -> int | float | str | None:
    if number is None:
        return None
    is_whole = number == number.to_integral_value()
    if value_type == "integer":
        return int(number) if is_whole else None
    if value_type == "number":
        return int(number) if is_whole else float(number)
    return f"{number:f}"


def part_of(text: str, part: str, view: View) -> str | None:
    """Return the currency, the period or the unit that goes with a text's number."""
    if part == "currency":
        sign = shape_pattern("sign").search(text)
        return page_currency(view.page, sign[0]) if sign else None
    after = text[number.end() :] if (number := NUMBER.search(text)) else text
    known = options_in(after, VALUE_GROUPS["period" if part == "period" else "area_unit"])
    unit = re.match(r" ?([^\W\d]\w{0,11}|%)", after) if part == "unit" and number else None
    return str(known[0]) if known else unit[1] if unit else None


@lru_cache(maxsize=256)
def option_patterns(options: tuple[Scalar, ...]) -> list[tuple[Scalar, re.Pattern[str]]]:
    return [(one, re.compile(rf"{whole_words(wordings(str(one)))}(?![\d+]|-\d)")) for one in options]


def options_in(text: str, options: tuple[Scalar, ...]) -> list[Scalar]:
    """Return the options that a text words, in its order. One inside another, or denied, is left out."""
    text = spaced(text.rpartition("/")[2]) if text.startswith("http") or " " not in text else text
    text, found, end = text.lower(), [], 0
    matches = ((match, one) for one, pattern in option_patterns(options) if (match := pattern.search(text)))
    for match, option in sorted(matches, key=lambda pair: (pair[0].start(), -pair[0].end())):
        if match.start() >= end and word_set("no").isdisjoint(text[: match.start()].split()[-1:]):
            found.append(option)
        end = max(end, match.end())
    return found


def truth_of(text: str) -> bool | None:
    if (known := AVAILABILITY.get(text.rpartition("/")[2])) is not None:
        return known
    word = next(iter(re.split(r"[\s,.;(]", text.lower(), maxsplit=1)), "")
    return True if word in word_set("yes") else False if word in word_set("no") else None


@cache
def quantity_pattern() -> re.Pattern[str]:
    """Return a pattern for a number, or a range of two. Each has groups for its digits and its scale."""
    scale = rf"(?: ?({expression_for('scales')})\b)?"
    fraction = f"[{''.join(FRACTIONS)}]"
    number = rf"({LONG_DECIMAL}|{NUMBER.pattern}|{fraction})(?: ?({fraction}))?{scale}"
    return re.compile(rf"{number}(?:\D{{0,8}}?{expression_for('until')}\D{{0,5}}?{number})?", re.IGNORECASE)


def with_fraction_signs(text: str) -> str:
    return TYPED_FRACTION.sub(lambda typed: TYPED_FRACTIONS[typed[0]], text)


def number_in(text: str, terms: Terms, view: View, has_point: bool) -> Decimal | None:
    reads, unit = terms.concept.reads, terms.unit or ""
    if (reads == "duration" and unit not in unit_sizes()) or unit in word_set("hours", "minutes"):
        minutes = minutes_in(text)
        return round(minutes / 60, 2) if minutes and unit in word_set("hours") else minutes
    if reads in ("year", "date"):
        return Decimal(year[0]) if (year := YEAR.search(text)) else None
    text = text if terms.concept.key == "rating" else with_fraction_signs(text)
    money = shape_pattern("money").search(text) if reads == "money" else None
    found = quantity_pattern().search(text, money.start() if money else 0)
    if found is None or (found.start() > NUMBER_REACH and not money):
        numerals, words = load_data("fields")["en"]["numerals"], text.lower().split()
        return Decimal(numerals.index(words[0]) + 1) if words and words[0] in numerals and not reads else None
    before, low, high = text[: found.start()].lower(), found.group(1, 2, 3), found.group(4, 5, 6)
    is_bound = {
        "min": list_pattern("at_most").search(before),
        "max": list_pattern("at_least").search(before) or text[found.end() :][:1] == "+",
    }
    if not high[0] and is_bound.get(terms.part or ""):
        return None
    digits, fraction, scale = high if terms.part == "max" and high[0] else low
    is_plain = re.fullmatch(LONG_DECIMAL, digits) or (has_point and DECIMAL_POINT.fullmatch(digits))
    plain = digits if is_plain else FRACTIONS.get(digits)
    number = Decimal(plain or shown_amount(digits) or 0) + Decimal(FRACTIONS.get(fraction, 0))
    # In "50-60k", both ends are thousands.
    if scale := (scale or (high[2] if number < 1000 else None) or "").lower():
        is_money = reads == "money" or shape_pattern("money").search(text, 0, found.end() + 4)
        # But for money, "5 m" is a length and "2700 K" a temperature.
        if is_money or len(scale) > 1 or (scale == "k" and number < 1000):
            number = Decimal(round(number * 10 ** zeros_of(scale, view.language)))
    number = -number if MINUS.fullmatch(before) and reads != "money" else number
    rest = text[found.end(4 if high[0] else 1) :]
    return converted(number, rest, unit, view) if unit in unit_sizes() else number


def converted(number: Decimal, rest: str, unit: str, view: View) -> Decimal | None:
    """Return a number in the wanted unit. `rest` is the text after it, which opens with its own unit."""
    family, size = unit_opening(rest, view) or unit_sizes()[unit]
    wanted_family, wanted_size = unit_sizes()[unit]
    total = float(number) * size
    # The inches of "6 ft 2 in".
    if (more := SMALLER_PART.match(rest)) and (its := unit_opening(more[2], view)):
        total += float(more[1]) * its[1] if its[0] == family and its[1] < size else 0
    return Decimal(str(round(total / wanted_size, 3))) if family == wanted_family else None


def unit_opening(text: str, view: View) -> tuple[str, float] | None:
    """Return the family and the size of the unit that opens a text. An unknown word is of no family."""
    spelling = part_of(f"1 {text.strip()}", "unit", view)
    return unit_sizes().get(spelling.lower(), ("", 0)) if spelling else None


@cache
def duration_pattern() -> re.Pattern[str]:
    units = "|".join(f"(?P<{unit}>{expression_for(unit)})" for unit in ("minutes", "hours", "days"))
    return re.compile(
        rf"(\d{{1,4}}(?:[.,]\d\d?)?)? ?([½¼¾]|\b1/2)? ?(?<![^\W\d])(?:{units}|(?P<m>m))(?![a-zà-ž])\.?"
    )


def minutes_in(text: str) -> Decimal | None:
    """Return the minutes of "1 hr 20 min", "1h20", "PT80M" or a bare "80". Of a range, that is its end."""
    if stated := ISO_DURATION.fullmatch(text):
        days, hours, minutes, seconds = (
            float(one) if one and one.count(".") < 2 and one != "." else 0 for one in stated.groups()
        )
        return Decimal(round(1440 * days + 60 * hours + minutes + seconds / 60)) or None
    if clock := re.fullmatch(r"(?:(\d\d?) ?[:h] ?)?(\d{1,3})", text):
        return Decimal(60 * int(clock[1] or 0) + int(clock[2])) or None
    total, last = 0.0, 1441
    for part in duration_pattern().finditer(text.lower()):
        size = 1440 if part["days"] else 60 if part["hours"] else 1
        if part[1] or part[2]:
            if size >= last or (not total and part.start() > NUMBER_REACH):
                break
            fraction = float(FRACTIONS.get(part[2], 0.5)) if part[2] else 0
            total, last = total + size * (float((part[1] or "0").replace(",", ".")) + fraction), size
    return Decimal(round(total)) or None


def moment_in(text: str, language: str | None, *, is_end: bool) -> str | None:
    """Return the ISO 8601 day of a text, with the time of day where it gives one. A range has two."""
    if stated := ISO_MOMENT.fullmatch(text):
        day = find_date(stated[1])
        return day and f"{day}T{stated[2]}{stated[3] or ':00'}{stated[4] or ''}"
    span = shape_pattern("dates").search(text)
    day = range_ends(span[0], language)[is_end] if span else find_date(text, language)
    written = span or shape_pattern("full_date").search(text)
    rest = shape_pattern("full_date").sub("|", text[written.start() : written.end() + 40]) if written else ""
    times = [one[0] for one in shape_pattern("time").finditer(rest)]
    if not day or not times or (span and is_end and len(times) == 1):
        return day
    clocks = [found for one in times if (found := CLOCK.match(one))]
    hour, minute, half = clocks[-1 if is_end else 0].groups()
    hour = int(hour) % 12 + 12 * (half.lower() == "p") if half else int(hour)
    return f"{day}T{hour:02}:{minute or '00'}:00" if hour < 24 and int(minute or 0) < 60 else day


def range_ends(text: str, language: str | None) -> tuple[str | None, str | None]:
    """Return the first and the last day of "12-14 June 2026" and the like, whose ends share their parts."""
    if len(whole := [find_date(one[0], language) for one in shape_pattern("full_date").finditer(text)]) > 1:
        return whole[0], whole[-1]
    bare = shape_pattern("time").sub("", text)
    year, months = YEAR.search(bare), shape_pattern("month").findall(bare)
    days = re.findall(r"(?<!\d)\d\d?(?!\d)", bare)
    if not (year and months and len(days) == 2):
        return None, next(iter(whole), None)
    first, last = (find_date(f"{days[end]} {months[end]} {year[0]}") for end in (0, -1))
    return (first if first and last and first <= last else None), last
