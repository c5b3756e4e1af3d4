"""Records from a page's data, where it shows none."""

from decimal import Decimal
from typing import Any

from caes_spiders.analysis.candidates.features import meanings
from caes_spiders.page import Page
from caes_spiders.page.declared import Thing, as_list, local_name, text_at
from caes_spiders.page.declared.own_list import listed_products
from caes_spiders.page.declared.own_product import keys
from caes_spiders.page.money import currency_code, stated_amount
from caes_spiders.page.stock import availability_of
from caes_spiders.schema.result import Record

FORMER = frozenset({"old", "regular"})
NOT_THE_PRICE = frozenset({"saving", "delivery", "instalment", "member", "unit", "net", "most", "id"})
URL_KEYS = ("url", "link", "href", "productUrl", "product_url", "path")
IN_STOCK_KEYS = ("inStock", "in_stock", "available", "isAvailable", "availableForSale")
AMOUNT_KEYS = ("value", "amount", "current")


def declared_records(page: Page) -> list[Record]:
    records = (read_record(page, product) for product in listed_products(page.declared))
    return [record for record in records if record["price"]]


def read_record(page: Page, product: Thing) -> Record:
    offer = next(iter(page.declared.parts(product, "offers")), product)
    holders = [
        offer,
        *(value for key, value in offer.items() if "price" in meanings(key) and isinstance(value, dict)),
    ]
    currency = next(
        filter(None, (currency_code(text_at(one, *sorted(keys("currency")))) for one in holders)), None
    )
    title = text_at(product, "name", *sorted(keys("name")))
    price, regular = amounts_in(offer, currency)
    return Record(
        title=title,
        url=page.absolute(text_at(product, *URL_KEYS) or text_at(offer, "url")),
        price=price,
        regular_price=regular,
        currency=currency,
        image=page.absolute(text_at(product, "image", *sorted(keys("image")))),
        text=" ".join(filter(None, (title, price, currency))),
        cells=[title, price],
        availability=availability_in(offer),
    )


def amounts_in(offer: Thing, currency: str | None) -> tuple[str | None, str | None]:
    """Return the lowest amount under a key for a price, and a higher one under a key for a former price."""
    current, former = list[str](), list[str]()
    for key, value in offer.items():
        meant = meanings(key)
        if "price" in meant and meant.isdisjoint(NOT_THE_PRICE) and (amount := amount_of(value, currency)):
            (current if meant.isdisjoint(FORMER) else former).append(amount)
    price = min(current or former, key=Decimal, default=None)
    return price, next((one for one in former if price and Decimal(one) > Decimal(price)), None)


def amount_of(value: Any, currency: str | None) -> str | None:
    holder = value if isinstance(value, dict) else {"value": as_list(value)}
    return stated_amount(text_at(holder, *AMOUNT_KEYS), currency)


def availability_in(offer: Thing) -> str | None:
    flag = next((offer[key] for key in IN_STOCK_KEYS if isinstance(offer.get(key), bool)), None)
    if flag is not None:
        return "InStock" if flag else "OutOfStock"
    status = text_at(offer, "availability") if "@type" in offer else None
    return availability_of(status and local_name(status))
