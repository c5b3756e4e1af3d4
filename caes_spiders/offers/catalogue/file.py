"""A user's price list as items. A file that could be read in two ways is refused."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

from caes_spiders.offers.catalogue.file_rows import HEAD_ROWS, Cell, Row, read_tables
from caes_spiders.offers.catalogue.headings import (
    FIELDS,
    WEB_URL,
    find_columns,
    header_score,
    is_among,
    letter_of,
    sign_in,
)
from caes_spiders.offers.catalogue.list_prices import amount_in, decimal_mark, readings, sign_of
from caes_spiders.schema.catalogue import Item
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.plain import typed_words
from caes_spiders.text.money.currencies import currency_code
from caes_spiders.text.urls import absolute_url, site_of

AMOUNTS = ("price", "sale_price", "cost")
# A spreadsheet shows a long code as 4.00638E+12, and saves it so.
ROUNDED_CODE = re.compile(r"\d[.,]\d+E\+\d+", re.IGNORECASE)
# The ways in which people keep a spreadsheet from dropping a code's leading zeros.
GUARDED_CODE = re.compile(r"^'|^=\"|\"$")
MAX_TEXT_LENGTH, NAMED_LINES = 500, 5


@dataclass(frozen=True)
class Choices:
    """What the user says of a file, where CaES cannot tell or tells wrongly."""

    columns: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """Headings or letters, by field."""
    currency: str | None = None
    decimal: str | None = None
    sheet: str | None = None

    @classmethod
    def of(cls, columns: Sequence[str], **others: str | None) -> "Choices":
        """Read columns that are given as FIELD=HEADING."""
        by_field: dict[str, list[str]] = {}
        for name, _, heading in (entry.partition("=") for entry in columns):
            if name not in FIELDS or not heading:
                raise CaesError(f"Give a column as FIELD=HEADING, for one of: {', '.join(FIELDS)}.")
            by_field.setdefault(name, []).append(heading)
        return cls(by_field, **others)


@dataclass
class PriceList:
    items: list[Item]
    columns: dict[str, list[str]] = field(default_factory=dict)
    """The headings that were taken for each field."""
    notes: list[str] = field(default_factory=list)


def read_price_list(path: Path, choices: Choices) -> PriceList:
    if choices.currency and not currency_code(choices.currency):
        raise CaesError(f"{choices.currency!r} is no currency. Give a code such as EUR.")
    if choices.decimal not in (None, ".", ","):
        raise CaesError("The decimal mark is '.' or ','.")
    tables = read_tables(path, partial(header_score, chosen=choices.columns))
    try:
        return Reader(*header_and_rows(chosen_table(tables, choices), choices), choices).read()
    except CaesError as error:
        raise CaesError(f"{path}: {error} Nothing was loaded.") from None


def chosen_table(tables: Mapping[str, list[Row]], choices: Choices) -> list[Row]:
    if choices.sheet:
        if choices.sheet not in tables:
            raise CaesError(f"It has no sheet {choices.sheet!r}, only {', '.join(map(repr, tables))}.")
        return tables[choices.sheet]
    names = [name for name, rows in tables.items() if header_place(rows, choices) is not None]
    if names[1:]:
        raise CaesError(f"Which sheet is meant: {' or '.join(map(repr, names))}? Name it with --sheet.")
    return tables[names[0]] if names else max(tables.values(), key=len, default=[])


def header_place(rows: Sequence[Row], choices: Choices) -> int | None:
    """A title such as "Price list" names one field at most, and a header two."""
    scores = [header_score(row, choices.columns) for row in rows[:HEAD_ROWS]]
    return scores.index(max(scores)) if max(scores, default=0) > 1 else None


def header_and_rows(rows: list[Row], choices: Choices) -> tuple[Row, list[Row]]:
    """Return the header, which is blank where the file has none, and the rows under it, all as wide."""
    place, width = header_place(rows, choices), max((len(row.cells) for row in rows), default=0)
    if place is None and rows and not any(map(readings, rows[0].cells)):
        place = 0
    header, body = (Row(0, [""] * width), rows) if place is None else (rows[place], rows[place + 1 :])
    body = [row for row in body if row.cells != header.cells]
    if not body:
        raise CaesError("It has no products.")
    for row in body:
        if all(isinstance(cell, str) for cell in row.cells) and any(row.cells[len(header.cells) :]):
            raise CaesError(f"Line {row.line} has more cells than the header. Check its quotes.")
    header, *body = (Row(row.line, row.cells + [""] * (width - len(row.cells))) for row in (header, *body))
    return header, body


class Reader:
    def __init__(self, header: Row, rows: list[Row], choices: Choices) -> None:
        self.header, self.rows, self.choices = header, rows, choices
        self.columns = find_columns(header, rows, choices.columns)
        # A shop's own pages are all on one site.
        if (
            "url" not in choices.columns
            and len({site_of(url) for row in rows for url in self.urls_in(row, "url")}) > 1
        ):
            self.columns.setdefault("rivals", []).extend(self.columns.pop("url"))
        self.mark = choices.decimal or decimal_mark(self.cell(row, name) for row in rows for name in AMOUNTS)
        self.lines_by_note: dict[str, list[int]] = {}

    def read(self) -> PriceList:
        items: dict[str, tuple[int, Item]] = {}
        for row in self.rows:
            try:
                item = self.item_in(row)
            except CaesError as error:
                raise CaesError(f"Line {row.line}: {error}.") from None
            if item and (first := items.setdefault(item.key, (row.line, item)))[1] != item:
                raise CaesError(
                    f"Lines {first[0]} and {row.line} are both {item.key!r}, but differ. Give each a SKU."
                )
        if not items:
            raise CaesError("No row has both a name and a price.")
        headings = {
            name: [str(self.header.cells[place] or letter_of(place)) for place in places]
            for name, places in sorted(self.columns.items(), key=lambda one: one[1])
        }
        notes = [f"{note}: {lines_in_words(lines)}." for note, lines in self.lines_by_note.items()]
        if not any(item.currency for _, item in items.values()):
            notes.append(
                "No currency is named, so the usual one of the stored offers is assumed. See --currency."
            )
        return PriceList([item for _, item in items.values()], headings, notes)

    def cell(self, row: Row, name: str) -> Cell:
        return row.cells[self.columns[name][0]] if name in self.columns else ""

    def text(self, row: Row, name: str) -> str | None:
        cell = self.cell(row, name)
        return typed_words(f"{cell:.15g}" if isinstance(cell, float) else str(cell))[:MAX_TEXT_LENGTH] or None

    def note(self, note: str, row: Row) -> None:
        self.lines_by_note.setdefault(note, []).append(row.line)

    def item_in(self, row: Row) -> Item | None:
        name, sku = self.text(row, "name"), GUARDED_CODE.sub("", self.text(row, "sku") or "") or None
        if not name or (not sku and is_among(name, "totals")):
            self.note("Skipped, with no product's name", row)
            return None
        currency = self.currency_in(row)
        price, sale_price, cost = (amount_in(self.cell(row, one), self.mark, currency) for one in AMOUNTS)
        if sale_price and float(sale_price) and includes_today(self.text(row, "sale_dates")):
            price = sale_price
        if not price or not float(price):
            self.note("Skipped, with no price", row)
            return None
        if sku and ROUNDED_CODE.fullmatch(sku):
            raise CaesError(f"a spreadsheet has rounded the SKU {sku}. Save that column as text")
        # Google's feeds write "DE:::4.95 EUR".
        shipping = self.cell(row, "shipping")
        shipping = shipping.rpartition(":")[2] if isinstance(shipping, str) else shipping
        return Item(
            sku=sku,
            name=name,
            price=price,
            currency=currency,
            cost=cost,
            shipping=amount_in(shipping, self.mark, currency) if readings(shipping) else None,
            gtin=self.gtin_in(row),
            mpn=self.text(row, "mpn"),
            brand=self.text(row, "brand"),
            options={one: value for one in ("colour", "size") if (value := self.text(row, one))},
            url=next(iter(self.urls_in(row, "url")), None),
            rival_urls=self.urls_in(row, "rivals"),
        )

    def currency_in(self, row: Row) -> str | None:
        """The user's currency holds where the file names none, and settles a sign such as "$"."""
        given = currency_code(self.choices.currency)
        if (stated := self.text(row, "currency")) and not currency_code(stated):
            raise CaesError(f"{stated!r:.40} is no currency")
        signs = stated, sign_of(self.cell(row, "price")), sign_in(self.cell(self.header, "price"))
        return next(filter(None, (currency_code(sign, [given] if given else ()) for sign in signs)), given)

    def gtin_in(self, row: Row) -> str | None:
        code = re.sub(r"[ -]", "", GUARDED_CODE.sub("", self.text(row, "gtin") or ""))
        if re.fullmatch(r"[0-9]{7,14}", code):
            return code.zfill(8)
        if code:
            self.note("Left out, as no whole GTIN (a spreadsheet may have rounded it)", row)
        return None

    def urls_in(self, row: Row, name: str) -> list[str]:
        found = (
            url.rstrip(",;|")
            for place in self.columns.get(name, ())
            for url in WEB_URL.findall(str(row.cells[place]))
        )
        return list(
            dict.fromkeys(
                filter(None, (absolute_url(None, url if "://" in url else f"https://{url}") for url in found))
            )
        )


def includes_today(period: str | None) -> bool:
    """Tell whether now is within a period in ISO 8601. With none, a sale has no end."""
    try:
        start, end = (
            datetime.fromisoformat(time.strip()).astimezone(UTC)
            for time in (period or "0002-01-01/9998-01-01").split("/")
        )
    except (ValueError, OverflowError):
        raise CaesError(f"{period!r:.60} is not two dates with a slash between") from None
    return start <= datetime.now(UTC) <= end


def lines_in_words(lines: Sequence[int]) -> str:
    more = f" and {len(lines) - NAMED_LINES} more" if lines[NAMED_LINES:] else ""
    return f"line{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:NAMED_LINES]))}{more}"
