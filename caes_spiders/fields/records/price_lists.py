"""The priced rows of a PDF's or a text file's tables. The headers tell the columns."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from caes_spiders.classify.view import Reading
from caes_spiders.content.writing.tables import data_tables, table_texts
from caes_spiders.page.money import NUMBER, currency_code, page_currency, shown_amount
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Record
from caes_spiders.text.wording import Wording, plain_form

HEADERS = Wording("price_lists", ("price", "former", "net", "name", "code"))
TITLES = Wording("price_lists", ("price", "title"))
AMOUNT = re.compile(
    rf"(?P<before>[^\d\s]{{0,4}}) ?(?P<number>{NUMBER.pattern})(?:[.,][-–])? ?(?P<after>[^\d\s]{{0,4}})"
)
SIGN = re.compile(r"[^\w\s()/.,:*-]|\b[A-Z]{3}\b")
HEADER_WORD = re.compile(r"[^\s()\[\]/,]+")
# So much of a document's text is read for what it is called, and for the currency that it names.
OPENING_LENGTH, SEARCHED_LENGTH = 300, 20_000


class Columns(NamedTuple):
    width: int
    title: int
    price: int
    regular_price: int | None
    sign: str | None
    """The currency that the price's header names."""


def price_list_records(reading: Reading) -> list[Record]:
    """Return the rows of all tables with a column of prices. One with no header follows the one before."""
    notation, text = reading.content.notation, reading.text or ""
    # Accounts have amounts too, so with no header it takes a document that calls itself a price list.
    is_announced = bool(TITLES.lists_in(plain_form(f"{reading.title} {text[:OPENING_LENGTH]}")))
    signs = Counter(filter(currency_code, SIGN.findall(text[:SEARCHED_LENGTH])))
    usual_sign = next(iter(signs)) if len(signs) == 1 else None
    records: list[Record] = []
    columns = None
    for table in data_tables(notation, reading.content.kept):
        rows = table_texts(notation, table)
        goes_on = columns and columns.width == len(rows[0]) and amount_in(rows[0][columns.price])
        columns = columns if goes_on else find_columns(rows, is_announced=is_announced)
        if columns:
            records += priced_rows(reading, rows, columns, columns.sign or usual_sign)
    return records


def amount_in(text: str) -> tuple[str, str | None] | None:
    """Return the number and the currency's sign of a cell that holds one amount."""
    if not (found := AMOUNT.fullmatch(text.rstrip("*"))):
        return None
    sign = found["before"] or found["after"] or None
    return (found["number"], sign) if sign is None or currency_code(sign) else None


def have_cents(amounts: Sequence[tuple[str, str | None]]) -> bool:
    return all(number[-3:-2] in (".", ",") for number, _ in amounts)


def find_columns(rows: Sequence[Sequence[str]], *, is_announced: bool) -> Columns | None:
    columns = list(zip(*rows, strict=False))
    amounts = {
        number: found
        for number, cells in enumerate(columns)
        if 2 * len(found := list(filter(None, map(amount_in, cells)))) >= sum(map(bool, cells[1:])) and found
    }
    first = next((n for n, row in enumerate(rows) if any(amount_in(row[one]) for one in amounts)), 0)
    headers = [" ".join(cells[:first]) for cells in columns]
    said = [set(HEADERS.lists_in(plain_form(header))) for header in headers]
    signs = [next(filter(currency_code, HEADER_WORD.findall(header)[-1:]), None) for header in headers]
    priced = [
        number for number in amounts if said[number] & {"price", "former"} and "code" not in said[number]
    ]
    if not priced and is_announced:
        priced = [n for n, found in amounts.items() if signs[n] or any(sign for _, sign in found)]
        priced = priced or [n for n, found in amounts.items() if have_cents(found)]
    others = [number for number in range(len(columns)) if number not in amounts]
    if not priced or not others:
        return None
    # One header may span a count and a price.
    price = min(priced, key=lambda n: ("former" in said[n], "net" in said[n], not have_cents(amounts[n])))
    former = next((number for number in priced if number != price and "former" in said[number]), None)
    letters = [sum(map(str.isalpha, "".join(cells))) for cells in columns]
    title = max(
        others, key=lambda n: ("code" not in said[n], "name" in said[n], letters[n] > 5 * len(rows), -n)
    )
    return Columns(len(columns), title, price, former, signs[price])


def priced_rows(
    reading: Reading, rows: Sequence[Sequence[str]], columns: Columns, sign: str | None
) -> Iterator[Record]:
    for row in rows:
        if not (amount := amount_in(row[columns.price])) or not row[columns.title]:
            continue
        currency = page_currency(reading.page, amount[1] or sign)
        price = shown_amount(amount[0], currency)
        former = None if columns.regular_price is None else amount_in(row[columns.regular_price])
        regular = shown_amount(former[0], currency) if former else None
        yield blank(Record) | {
            "title": row[columns.title],
            "price": price,
            "regular_price": regular if regular and price and float(regular) > float(price) else None,
            "currency": currency,
            "text": " ".join(filter(None, row)),
            "cells": [cell or None for cell in row],
        }
