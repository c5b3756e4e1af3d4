"""Records from a page's data, where it shows none."""

from decimal import Decimal
from statistics import median
from urllib.parse import unquote

from caes_spiders.fields.stated.data_objects import read_offer
from caes_spiders.page import Page
from caes_spiders.page.declared import Branch, Thing, text_at
from caes_spiders.page.declared.own_list import listed_products
from caes_spiders.page.declared.own_product import keys
from caes_spiders.page.money import local_currencies
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Record

# Prices in cents are seldom below the first, and nearly all end in one of these.
LEAST_CENTS, USUAL_CENTS, USUAL_SHARE = 500, (0, 49, 50, 90, 95, 98, 99), 0.8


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
    offer = read_offer(page, Branch(next(iter(page.declared.parts(product, "offers")), product), ()))
    price, regular = (one and f"{Decimal(one).scaleb(power):f}" for one in (offer.price, offer.regular_price))
    currency = offer.currency or next(iter(local_currencies(page)), None)
    title, handle = title_of(product), text_at(product, "handle")
    return {
        **blank(Record),
        "title": title,
        "url": page.absolute(listed_text(product, "url") or offer.url or (handle and f"/products/{handle}")),
        "price": price,
        "regular_price": regular,
        "currency": currency,
        "image": page.absolute(listed_text(product, "image")),
        "text": " ".join(filter(None, (title, price, currency))),
        "cells": [title, price],
        "availability": offer.availability,
    }


def listed_text(thing: Thing, kind: str) -> str | None:
    """Return the text under one of the keys that `data/data_keys.toml` lists, the shortest key first."""
    return text_at(thing, *sorted(keys(kind).intersection(thing), key=lambda key: (len(key), key)))


def title_of(product: Thing) -> str | None:
    title = listed_text(product, "name")
    return unquote(title) if title and "%20" in title else title
