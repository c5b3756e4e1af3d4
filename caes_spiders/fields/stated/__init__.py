"""What a page states about its product to machines, as candidates for each field."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple, Self

from caes_spiders.fields.candidates import Candidate, Features, flags
from caes_spiders.fields.stated.data_objects import (
    loose_candidates,
    own_candidates,
    variant_statements,
)
from caes_spiders.fields.stated.open_graph import meta_statement
from caes_spiders.fields.stated.platforms import platform_statements
from caes_spiders.fields.stated.schema_org import schema_statements
from caes_spiders.fields.stated.shown_offer import Selection
from caes_spiders.fields.stated.stated_offer import MAX_OFFERS, Offer, Statement
from caes_spiders.page import Page
from caes_spiders.page.declared import text_at

__all__ = ["Chosen", "Offer", "Stated", "Statement"]


class Chosen(NamedTuple):
    """The offers of a statement that may be the one on show."""

    statement: Statement
    offers: list[Offer]
    features: Features
    """How they were chosen."""


class Stated:
    def __init__(self, page: Page, statements: list[Statement], data: Iterable[Candidate] = ()) -> None:
        """`data` are the values in the page's scripts."""
        self.page, self.statements = page, statements
        selection = Selection(page)
        self.selected = [selected(statement, selection) for statement in statements]
        self.data: dict[str, list[Candidate]] = defaultdict(list)
        for candidate in data:
            self.data[candidate.field].append(candidate)

    @classmethod
    def of(cls, page: Page) -> Self:
        """Return all that a page states about its own product."""
        statements = [
            *schema_statements(page),
            meta_statement(page),
            *platform_statements(page),
            *variant_statements(page),
        ]
        return cls(page, statements, [*own_candidates(page), *loose_candidates(page)])

    def at_price(self, price: str | None) -> list[Chosen]:
        """Return each statement's one offer, once the price is known: best, one that can be bought for it."""
        narrowed = []
        for statement, offers, features in self.selected:
            fits = {
                offer: bool(price and offer.price and float(offer.price) == float(price)) for offer in offers
            }
            best = sorted(
                offers, key=lambda one: (not fits[one], one.is_used, one.availability == "OutOfStock")
            )
            differs = any(price and offer.price and not fits[offer] for offer in best[:1])
            narrowed.append(Chosen(statement, best[:1], features | flags({"at another price": differs})))
        return narrowed

    def in_data(self, field: str, as_field: str | None = None) -> list[Candidate]:
        """Return copies of the candidates that scripts give, for the same field or another."""
        return [
            replace(candidate, field=as_field or field, features=candidate.features.copy())
            for candidate in self.data[field]
        ]

    def under_keys(self, chosen: list[Chosen], field: str, *paths: str) -> list[Candidate]:
        """Return what the chosen offers' sources have under some keys, such as "inventoryLevel.value"."""
        return [
            Candidate(field, value, statement.source, features.copy())
            for statement, offers, features in chosen
            for offer in (*offers, statement.whole)
            for value in self.values_in(offer, *paths)
        ]

    def values_in(self, offer: Offer, *paths: str) -> Iterator[str]:
        for path in paths:
            *steps, key = path.split(".")
            things = list(offer.things)
            for step in steps:
                things = [part for thing in things for part in self.page.declared.parts(thing, step)]
            yield from filter(None, (text_at(thing, key) for thing in things[:MAX_OFFERS]))

    def of_product(self, field: str) -> list[Candidate]:
        """Return the candidates for a field that all variants share, such as the brand."""
        values = ((statement, getattr(statement, field)) for statement in self.statements)
        stated = [
            Candidate(field, str(value), statement.source, {"unlike title": 1 - statement.likeness})
            for statement, value in values
            if value
        ]
        return stated + self.in_data(field)


def selected(statement: Statement, selection: Selection) -> Chosen:
    offers = statement.offers
    features = {"unlike title": 1 - statement.likeness}
    if len(offers) < 2:
        return Chosen(statement, offers, features)
    if linked := selection.linked(offers):
        return Chosen(statement, selection.preset(linked) or linked, features | {"linked": 1.0})
    if preset := selection.preset(offers):
        return Chosen(statement, preset, features | {"preset": 1.0})
    return Chosen(statement, offers, features | {"one of several": 1.0})


def offer_candidates(chosen: list[Chosen], field: str) -> Iterator[Candidate]:
    """Yield a field's value in each chosen offer, and in each product as a whole."""
    for statement, offers, features in chosen:
        for offer in offers:
            if value := getattr(offer, field):
                yield Candidate(field, value, statement.source, features.copy(), path=offer.path)
        if value := getattr(statement.whole, field):
            about = {
                "unlike title": features["unlike title"],
                **flags({"of all variants": statement.offers[1:]}),
            }
            yield Candidate(field, value, statement.source, about, path=statement.whole.path)
