"""The offers of many pages, each once."""

import json
from collections.abc import Iterator, Mapping
from tempfile import SpooledTemporaryFile
from typing import Any

from caes_spiders.offers.identity import Identity, KnownProducts, alias, identities, mentions_in
from caes_spiders.offers.page_offers import own_product
from caes_spiders.offers.product_urls import stem_of
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Result
from caes_spiders.text.urls import site_of

# Beyond this the offers wait on disk, and only their aliases stay in memory.
MEMORY_BYTES = 1 << 20


class DistinctOffers:
    """Takes pages in any order. Gives a record only where no product page gave its product."""

    def __init__(self) -> None:
        self.products = KnownProducts()
        self.with_page: set[str] = set()
        self.cards: set[str] = set()
        """The cards that lead to those pages, under whichever category's path."""
        self.mentioned = SpooledTemporaryFile(MEMORY_BYTES)  # noqa: SIM115 - it lives as long as this object

    def add(self, page: Result, details: Mapping[str, Any] | None = None) -> None:
        """Take a page's offers. `details` are plain values that come back with each of them."""
        mentioned = [(self.products.add(mention), mention.offers) for mention in mentions_in(page)]
        self.with_page |= {product for product, offers in mentioned if not offers[0]["listed"]}
        if product := own_product(page):
            self.cards.add(card_alias(page.url or "", product["name"], product["price"]))
        self.mentioned.seek(0, 2)
        self.mentioned.write(json.dumps([mentioned, details or {}]).encode() + b"\n")

    def __iter__(self) -> Iterator[Offer]:
        return (offer for offer, _ in self.with_details())

    def with_details(self) -> Iterator[tuple[Offer, dict[str, Any]]]:
        with_page = set(map(self.products.resolved, self.with_page))
        given: set[Identity] = set()
        self.mentioned.seek(0)
        for mentioned, details in map(json.loads, self.mentioned):
            for first_known_as, offers in mentioned:
                product = self.products.resolved(first_known_as)
                for identity, offer in zip(identities(product, offers), offers, strict=True):
                    has_page = (
                        product in with_page
                        or card_alias(offer["url"], offer["name"], offer["price"]) in self.cards
                    )
                    if identity not in given and not (offer["listed"] and has_page):
                        given.add(identity)
                        yield offer, details


def card_alias(url: str, name: str | None, price: str | None) -> str:
    return alias(site_of(url), stem_of(url), name, price)
