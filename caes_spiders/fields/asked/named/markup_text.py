"""What markup and scripts give as nested objects, as the text or the lines that a page would show."""

import html
import re
from typing import Any

from caes_spiders.fields.asked.named.field_words import Concept
from caes_spiders.page.declared import Thing, as_list, local_name, number_at, text_at

LINE_BREAK = re.compile(r"<(?:br|/p|/li|/div|/h\d|/tr)\b[^<>]*>|\n", re.IGNORECASE)
TAG = re.compile(r"</?[a-z][^<>]*>", re.IGNORECASE)
SCHEMA_VALUE = re.compile(r"^https?://schema\.org/(?=\w+$)")
ADDRESS_KEYS = ("streetAddress", "addressLocality", "addressRegion", "postalCode", "addressCountry")
TEXT_KEYS = ("text", "name", "description", "title", "label")
MEMBER_KEYS = ("itemListElement", "item", "items", "steps", "ingredients", "instructions")
# The UN's codes for units, which schema.org uses.
UNIT_CODES = {"MTK": "m²", "FTK": "sq ft", "KGM": "kg", "GRM": "g", "LBR": "lb", "CMT": "cm", "MMT": "mm",
              "MTR": "m", "KMT": "km", "SMI": "miles", "LTR": "l", "MLT": "ml", "C62": ""}  # fmt: skip
MAX_LENGTH, MAX_MEMBERS, MAX_DEPTH = 50_000, 500, 4


def text_lines(value: Any) -> list[str]:
    """Return the lines of a string, which may hold HTML, or of a number or a truth value."""
    if not isinstance(value, str | int | float):
        return []
    text = html.unescape(
        html.unescape(str(value).lower() if isinstance(value, bool) else str(value)[:MAX_LENGTH])
    )
    text = SCHEMA_VALUE.sub("", text)
    return [line for part in LINE_BREAK.split(text) if (line := " ".join(TAG.sub("", part).split()))]


def as_lines(value: Any, depth: int = 0) -> list[str]:
    """Return a list's members, each as a line. Sections, as of a recipe's steps, give their own members."""
    members, lines = as_list(value)[:MAX_MEMBERS], []
    for member in members if depth < MAX_DEPTH else ():
        if isinstance(member, list):
            lines += as_lines(member, depth + 1)
        elif not isinstance(member, dict):
            lines += text_lines(member) if len(members) == 1 else [" ".join(text_lines(member))]
        elif inner := next(
            (member[key] for key in MEMBER_KEYS if member.get(key) and not member.get("text")), None
        ):
            lines += as_lines(inner, depth + 1)
        else:
            texts = (" ".join(text_lines(next(iter(as_list(member.get(key))), None))) for key in TEXT_KEYS)
            lines.append(hours_of(member) or next(filter(None, texts), "") or thing_text(member))
    return list(filter(None, lines))[:MAX_MEMBERS]


def as_text(members: list[Any], concept: Concept) -> str:
    """Return a property's value. Several names or words have commas between; of anything else, the first."""
    separator = "\n" if concept.long else " "
    texts = [
        thing_text(
            one, is_address=concept.key == "address", is_link=concept.key in ("image", "url", "website")
        )
        if isinstance(one, dict)
        else separator.join(text_lines(one))
        for one in members[:MAX_MEMBERS]
    ]
    texts = list(dict.fromkeys(filter(None, texts)))
    # Markup may give a number twice: bare, and with what it counts.
    texts = sorted(texts, key=len, reverse=True) if concept.unless else texts
    is_series = not (concept.broad or concept.reads or concept.counted is not None)
    return ", ".join(texts) if is_series and all(len(text) < 60 for text in texts) else next(iter(texts), "")


def thing_text(thing: Thing, *, is_address: bool = False, is_link: bool = False) -> str:
    if is_link:
        return text_at(thing, "url", "contentUrl", "src") or ""
    inner = next(iter(as_list(thing.get("address"))), None)
    place = inner if isinstance(inner, dict) else thing
    parts = [text_at(place, key) for key in ADDRESS_KEYS]
    # A place with no name is known by its town.
    parts = parts if is_address or not parts[1] else [parts[1], parts[2], parts[4]]
    address = ", ".join(dict.fromkeys(filter(None, parts))) or text_at(thing, "address")
    if is_address:
        return address or ""
    name = text_at(thing, "name", "text") if "value" not in thing else None
    return name or address or delivery_time(thing) or quantity_of(thing)


def quantity_of(thing: Thing) -> str:
    """Return "55000-65000 GBP YEAR" and the like."""
    inner = next((one for one in as_list(thing.get("value")) if isinstance(one, dict)), {})
    merged = {key: value for key, value in thing.items() if key != "value" or not inner} | inner
    ends = dict.fromkeys(filter(None, (text_at(merged, key) for key in ("minValue", "maxValue"))))
    bound = (
        ""
        if len(ends) != 1 or {"minValue", "maxValue"} <= merged.keys()
        else "up to "
        if "maxValue" in merged
        else "from "
    )
    single = text_at(merged, "value", "@value", "ratingValue", "amount")
    number = "-".join(ends) if len(ends) == 2 else single or bound + "".join(ends)
    unit = text_at(merged, "unitText", "unitCode") or ""
    parts = (number, text_at(merged, "currency", "priceCurrency"), UNIT_CODES.get(unit, unit))
    return " ".join(filter(None, parts)) if number else ""


def delivery_time(thing: Thing) -> str:
    """Return the days that schema.org gives in two parts: handling and transit."""
    parts = [
        one
        for key in ("handlingTime", "transitTime")
        for one in as_list(thing.get(key))[:1]
        if isinstance(one, dict)
    ]
    least = sum(number_at(part, "minValue", "value", "maxValue") or 0 for part in parts)
    most = sum(number_at(part, "maxValue", "value", "minValue") or 0 for part in parts)
    return (
        "" if not most else f"{least:g}-{most:g} days" if least < most else f"{most:g} day{'s' * (most != 1)}"
    )


def hours_of(thing: Thing) -> str:
    days = [local_name(day) for day in as_list(thing.get("dayOfWeek")) if isinstance(day, str)]
    opens, closes = text_at(thing, "opens"), text_at(thing, "closes")
    return f"{', '.join(days)} {opens[:5]}-{closes[:5]}".strip() if opens and closes else ""
