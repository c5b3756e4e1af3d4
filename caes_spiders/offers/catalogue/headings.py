"""Which column of a price list holds what."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from string import ascii_uppercase

from anyascii import anyascii

from caes_spiders.offers.catalogue.file_rows import Cell, Row
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.data import phrases
from caes_spiders.text.money.currencies import currency_code

REQUIRED = ("name", "price")
# In the order in which they take their columns.
FIELDS = (
    "gtin", "mpn", "brand", "currency", "shipping", "sale_dates", "sale_price", "cost", "price", "name",
    "sku", "colour", "size", "url", "rivals",
)  # fmt: skip
# The user's choice for a field that is to have no column.
NO_COLUMN = "none"
WEB_URL = re.compile(r"(?:https?://|www\.)(?:(?![,;|]\s*(?:https?://|www\.))\S)+", re.IGNORECASE)
FILE_URL = re.compile(r"[^?#]*\.(?:jpe?g|png|gif|webp|avif|svg|mp4|pdf)(?:[?#].*)?", re.IGNORECASE)


def words_of(text: Cell) -> str:
    return " ".join(re.findall(r"[a-z]+|\d+", anyascii(str(text)).lower()))


@cache
def listed(key: str, source: str = "catalogue") -> frozenset[str]:
    return frozenset(map(words_of, phrases(source, key)))


def has_word(heading: Cell, *keys: str) -> bool:
    words = f" {words_of(heading)} "
    return any(f" {phrase} " in words for key in keys for phrase in listed(key))


def is_among(heading: Cell, key: str) -> bool:
    """Tell whether a heading, less its currency and what it has in brackets, is in a list."""
    plain = re.sub(r"\(.*?\)|\[.*?\]|^g:", "", str(heading))
    kept = "".join(words_of(word) for word in plain.split() if not sign_in(word)).replace(" ", "")
    return any(kept == phrase.replace(" ", "") for phrase in listed(key))


def sign_in(heading: Cell) -> str | None:
    """Return the currency's sign or code in a heading such as "Price (EUR)"."""
    signs = re.findall(
        r"[A-Z]{0,2}[$€£¥₹₽₺₴]|(?<![A-Z])[A-Z]{3}\b|(?i:\b(?:eur|usd|gbp|chf|kč|zł)\b)",
        str(heading).replace("_", " "),
    )
    return next((sign for sign in signs if currency_code(sign)), None)


def candidates(field: str, headings: Mapping[int, Cell]) -> list[int]:
    """Return the columns whose headings suit a field best."""
    own = {place: one for place, one in headings.items() if not has_word(one, "rival_words")}
    if field == "cost":
        return [place for place, heading in own.items() if has_word(heading, "cost_words")]
    if field == "price":
        prices = [
            place
            for place, heading in own.items()
            if has_word(heading, "price_words") and not has_word(heading, "other_price", "cost_words")
        ]
        return [place for place in prices if has_word(own[place], "own_price")] or prices
    first, second = (
        [place for place in own if is_among(own[place], key)] for key in (field, f"{field}_else")
    )
    return first or second


def header_score(row: Row, chosen: Mapping[str, Sequence[str]]) -> int:
    """Count the fields that a row names."""
    headings = {place: cell for place, cell in enumerate(row.cells) if cell and len(str(cell)) < 60}
    named = {place for field in FIELDS for place in candidates(field, headings)[:1]}
    typed = {words_of(name) for names in chosen.values() for name in names}
    return len(named | {place for place, cell in headings.items() if words_of(cell) in typed})


def find_columns(
    header: Row, rows: Sequence[Row], chosen: Mapping[str, Sequence[str]]
) -> dict[str, list[int]]:
    """Return each field's columns. Only `rivals` may have several. `chosen` are the user's own choices."""
    columns = {
        field: [column_named(name, header) for name in names if name.lower() != NO_COLUMN]
        for field, names in chosen.items()
    }
    for field in (field for field in FIELDS if field not in chosen):
        taken = {place for places in columns.values() for place in places}
        free = {place: cell for place, cell in enumerate(header.cells) if place not in taken}
        found = rival_columns(free, rows) if field == "rivals" else candidates(field, free)
        found = [place for place in found if any(row.cells[place] != "" for row in rows)]
        if found[1:] and field in (*REQUIRED, "sku", "cost"):
            headings = " or ".join(f"{header.cells[place]!r} ({letter_of(place)})" for place in found)
            raise CaesError(f"Which column is the {field}: {headings}? Name it with --{field}.")
        columns[field] = found if field == "rivals" else found[:1]
    if not columns["price"] or "price" in chosen:
        columns["price"], columns["sale_price"] = columns["price"] or columns["sale_price"], []
    for field in REQUIRED:
        if not columns[field]:
            raise CaesError(
                f"No filled column looks like the {field}. {headings_of(header)} Name it with --{field}."
            )
    return {field: places for field, places in columns.items() if places}


def rival_columns(headings: Mapping[int, Cell], rows: Sequence[Row]) -> list[int]:
    """Return the columns that hold URLs of pages, other than a supplier's or a picture's."""

    def leads_to_pages(place: int) -> bool:
        cells = [str(row.cells[place]) for row in rows if row.cells[place] != ""]
        return 2 * sum(bool(WEB_URL.match(cell)) and not FILE_URL.fullmatch(cell) for cell in cells) > len(
            cells
        )

    def is_other(heading: Cell) -> bool:
        return has_word(heading, "not_rival") or bool(
            listed("picture", "url_lists") & set(words_of(heading).split())
        )

    return [place for place, heading in headings.items() if not is_other(heading) and leads_to_pages(place)]


def column_named(name: str, header: Row) -> int:
    """Return the column with this heading, or with this letter as in a spreadsheet."""
    names = [str(cell).casefold() for cell in header.cells], list(map(words_of, header.cells))
    letters = [letter_of(place) for place in range(len(header.cells))]
    for known, wanted in zip((*names, letters), (name.casefold(), words_of(name), name.upper()), strict=True):
        if wanted and known.count(wanted) == 1:
            return known.index(wanted)
    raise CaesError(f"No one column is {name!r}. {headings_of(header)} Give a heading or a column's letter.")


def letter_of(place: int) -> str:
    before, last = divmod(place, len(ascii_uppercase))
    return (letter_of(before - 1) if before else "") + ascii_uppercase[last]


def headings_of(header: Row) -> str:
    headings = ", ".join(repr(cell)[:40] for cell in header.cells if cell != "")
    return f"The headings are {headings}." if headings else "The file has no header that CaES knows."
