"""The sheet of offers: each offer once, with a column for each option and each common attribute.

Both are known only when the last page has come, so the rows wait in a temporary database on disk.
"""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator, Mapping

from caes_spiders.feeds.columns import COLUMNS, Layout
from caes_spiders.feeds.rows import Row, product_values, row_of
from caes_spiders.offers.page import page_offers
from caes_spiders.page.urls import page_key
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Result

OFFER_COLUMNS = (*COLUMNS, "options")
# An attribute gets a column where this share of the products has it. The rest stay in `attributes`.
COMMON_SHARE, MAX_ATTRIBUTE_COLUMNS = 0.2, 50
ATTRIBUTE = "attributes."


class OfferRows:
    def __init__(self, layout: Layout) -> None:
        self.layout, self.names = layout, list(layout.columns(OFFER_COLUMNS))
        self.spool = sqlite3.connect("", check_same_thread=False)
        self.spool.execute("create table offers (key text unique, address text, listed, row text)")
        self.products = 0
        self.attributes: Counter[str] = Counter()
        self.options: set[str] = set()
        self.headings: dict[str, str] = {}

    def add(self, result: Result) -> None:
        for offer in page_offers(result):
            address = page_key(offer["url"])
            key = f"{address} {offer['listed']}"
            row = self.row(result, offer)
            self.spool.execute(
                "insert or ignore into offers values (?, ?, ?, ?)",
                (key, address, offer["listed"], json.dumps(row)),
            )

    def row(self, result: Result, offer: Offer) -> Row:
        if offer["listed"]:
            return row_of(result, {**offer, "kind": "record"}, self.names)
        options: Mapping[str, str] = {}
        own = {**product_values(result), **offer, "options": options}
        return self.attribute_values(result, options) | row_of(result, own, self.names)

    def attribute_values(self, result: Result, options: Mapping[str, str]) -> Row:
        """Return a product's attributes and a variant's options by their columns, and count them."""
        named = [(one.get("key") or one["name"], one["name"], one["value"]) for one in result.attributes]
        values: Row = {}
        for key, name, value in [*((name, name, value) for name, value in options.items()), *named]:
            column = ATTRIBUTE + key.casefold()
            self.headings.setdefault(column, name)
            values.setdefault(column, value)
        self.options |= {ATTRIBUTE + name.casefold() for name in options}
        self.attributes.update(values.keys())
        self.products += 1
        return values

    def columns(self) -> Mapping[str, str]:
        """Return the heading of each column, by its field."""
        columns = dict(self.layout.columns(OFFER_COLUMNS))
        if self.layout.fields:
            return columns
        common = [
            name for name, count in self.attributes.most_common() if count >= COMMON_SHARE * self.products
        ]
        taken = {heading.casefold() for heading in columns.values()}
        for name in [*sorted(self.options), *common][:MAX_ATTRIBUTE_COLUMNS]:
            if name not in columns and (heading := self.headings[name]).casefold() not in taken:
                columns[name] = heading
                taken.add(heading.casefold())
        return columns

    def __iter__(self) -> Iterator[Row]:
        """Yield the offers in the order of their coming; a list's record only if no product page gave it."""
        rows = self.spool.execute(
            "select row from offers where not listed or address not in "
            "(select address from offers where not listed) order by rowid"
        )
        yield from (json.loads(row) for (row,) in rows)
        self.spool.close()
