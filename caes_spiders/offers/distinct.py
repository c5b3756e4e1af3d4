"""The offers of many pages, each once."""

from collections.abc import Iterator

from caes_spiders.offers.identity import Catalogue, Identity, identities, mentions_in
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.result import Result


class DistinctOffers:
    """Takes pages in any order. Gives a record only where no product page gave its product."""

    def __init__(self) -> None:
        self.catalogue = Catalogue()
        self.mentioned: list[tuple[str, list[Offer]]] = []

    def add(self, page: Result) -> None:
        self.mentioned += [(self.catalogue.add(mention), mention.offers) for mention in mentions_in(page)]

    def __iter__(self) -> Iterator[Offer]:
        mentioned = [(self.catalogue.resolved(product), offers) for product, offers in self.mentioned]
        with_page = {product for product, offers in mentioned if not offers[0]["listed"]}
        given: set[Identity] = set()
        for product, offers in mentioned:
            for identity, offer in zip(identities(product, offers), offers, strict=True):
                if identity not in given and not (offer["listed"] and product in with_page):
                    given.add(identity)
                    yield offer
