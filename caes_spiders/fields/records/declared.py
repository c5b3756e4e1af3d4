"""Records from a page's data, where it shows none."""

from collections.abc import Iterator
from decimal import Decimal
from statistics import median
from typing import NamedTuple
from urllib.parse import unquote

from caes_spiders.fields.candidates.data_amounts import data_amount, may_hold_amount
from caes_spiders.fields.candidates.features import meanings
from caes_spiders.page import Page
from caes_spiders.page.declared import Thing, as_list, local_name, text_at
from caes_spiders.page.declared.own_list import listed_products
from caes_spiders.page.declared.own_product import keys
from caes_spiders.page.declared.things import plain_text
from caes_spiders.page.money.currencies import currency_code, local_currencies
from caes_spiders.schema.result import Record
from caes_spiders.text.stock import availability_of

FORMER = frozenset({"old", "regular"})
KINDS_OF_PRICE = FORMER | {"current", "gross"}
NOT_THE_PRICE = frozenset(
    {"saving", "delivery", "instalment", "member", "unit", "net", "extra", "most", "id"}
)
IN_STOCK_KEYS = ("inStock", "in_stock", "available", "isAvailable", "availableForSale")
# How deep in an object a sum may stand, as in `prices.sale.value`, and how many of an array's are read.
MAX_LEVELS, MAX_MEMBERS = 3, 4
# Prices in cents are seldom below the first, and nearly all end in one of these.
LEAST_CENTS, USUAL_CENTS, USUAL_SHARE = 500, (0, 49, 50, 90, 95, 98, 99), 0.8


class Sum(NamedTuple):
    amount: str
    meant: frozenset[str]
    """What the keys above it mean."""
    holder: Thing


def declared_records(page: Page) -> list[Record]:
    products = listed_products(page.declared)
    power = -2 if are_in_cents(products) else 0
    records = (read_record(page, product, power) for product in products)
    return [record for record in records if record["price"] and record["title"]]


def are_in_cents(products: list[Thing]) -> bool:
    """Shopify's themes write cents. Apps that copy its products, with their `handle`, may not."""
    prices = [one["price"] for one in products if "handle" in one and isinstance(one.get("price"), int)]
    return (
        len(prices) == len(products) > 0
        and median(prices) >= LEAST_CENTS
        and sum(price % 100 in USUAL_CENTS for price in prices) >= USUAL_SHARE * len(prices)
    )


def read_record(page: Page, product: Thing, power: int) -> Record:
    offer = next(iter(page.declared.parts(product, "offers")), product)
    sums = list(sums_in(offer))
    price, regular = (one and f"{Decimal(one).scaleb(power):f}" for one in prices_among(sums))
    stated = (listed_text(holder, "currency") for holder in (*(one.holder for one in sums), offer))
    currency = next(filter(None, map(currency_code, stated)), None) or next(
        iter(local_currencies(page)), None
    )
    title, handle = title_of(product), text_at(product, "handle")
    return Record(
        title=title,
        url=page.absolute(
            listed_text(product, "url") or text_at(offer, "url") or (handle and f"/products/{handle}")
        ),
        price=price,
        regular_price=regular,
        currency=currency,
        image=page.absolute(listed_text(product, "image")),
        text=" ".join(filter(None, (title, price, currency))),
        cells=[title, price],
        availability=availability_in(offer),
    )


def listed_text(thing: Thing, kind: str) -> str | None:
    """Return the text under one of the keys that `data/data_keys.toml` lists, the shortest key first."""
    return text_at(thing, *sorted(keys(kind).intersection(thing), key=lambda key: (len(key), key)))


def title_of(product: Thing) -> str | None:
    title = listed_text(product, "name")
    return unquote(title) if title and "%20" in title else title


def sums_in(holder: Thing, above: frozenset[str] = frozenset(), levels: int = MAX_LEVELS) -> Iterator[Sum]:
    """Yield the sums under an object's keys for prices."""
    for key, value in holder.items():
        own = meanings(key)
        is_priced = "price" in own or (above and (own & KINDS_OF_PRICE or key in keys("in_price")))
        if not is_priced or not own.isdisjoint(NOT_THE_PRICE):
            continue
        for member in as_list(value)[:MAX_MEMBERS]:
            if isinstance(member, dict):
                yield from sums_in(member, above | own, levels - 1) if levels > 1 else ()
            elif may_hold_amount(key) and (amount := data_amount(key, plain_text(member) or "", holder)):
                yield Sum(amount, above | own, holder)


def prices_among(sums: list[Sum]) -> tuple[str | None, str | None]:
    """Return the lowest price, and a higher one under a key for a former price."""
    former = [one for one in sums if not one.meant.isdisjoint(FORMER)]
    current = [one for one in sums if one.meant.isdisjoint(FORMER)] or former
    if not current:
        return None, None
    # A `lowestPrice` may be that of the last thirty days.
    price = min(current, key=lambda one: ("least" in one.meant, Decimal(one.amount))).amount
    return price, next((one.amount for one in former if Decimal(one.amount) > Decimal(price)), None)


def availability_in(offer: Thing) -> str | None:
    flag = next((offer[key] for key in IN_STOCK_KEYS if isinstance(offer.get(key), bool)), None)
    if flag is not None:
        return "InStock" if flag else "OutOfStock"
    status = text_at(offer, "availability") if "@type" in offer else None
    return availability_of(status and local_name(status))
