"""A record's fields. Its price and stock are found as a product page's are."""

from collections.abc import Iterator
from pathlib import Path

from caes_spiders.fields.candidates import load_scorer
from caes_spiders.fields.candidates.features import NodeFeatures
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.pricing.card_focus import CardFocus
from caes_spiders.fields.records.cards.card import Card, cards_of
from caes_spiders.fields.records.cards.links import find_image, find_url
from caes_spiders.fields.records.cards.titles import Title, find_titles
from caes_spiders.fields.records.cells import aligned
from caes_spiders.fields.records.regions import Span
from caes_spiders.fields.stated import Offer, Stated, Statement
from caes_spiders.fields.stated.stated_offer import status_of
from caes_spiders.page import Page
from caes_spiders.page.money import page_currency
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Record

# A list in which a smaller share of the records has a price is not one of goods, and has no stock.
LEAST_PRICED = 0.2


def read_cards(page: Page, spans: list[Span], models: Path | None, *, may_sell: bool) -> list[Record]:
    cards, scorer = cards_of(page, spans, may_sell=may_sell), load_scorer("product", models)
    titles = find_titles(page, cards, load_scorer("records", models))
    rows = aligned([card.cells for card in cards])
    has_goods = sum(bool(card.prices) for card in cards) >= LEAST_PRICED * len(cards)
    # A price whose sign is drawn by a style is in the currency of the list's other prices.
    usual_sign = next((price.sign for card in cards for price in card.prices if price.sign), None)
    records = []
    for card, title, cells, focus in zip(cards, titles, rows, focuses(page, cards, titles), strict=True):
        record: Record = {
            **blank(Record),
            "title": title.text,
            "url": find_url(page, card.span, title.node),
            "image": find_image(page, card.span),
            "text": " ".join("".join(page.outline.runs[card.runs.start : card.runs.stop]).split()),
            "cells": cells,
        }
        if has_goods or card.prices:
            pricing = Pricing(focus, stated_in(page, card), scorer)
            record["availability"] = pricing.availability.value if has_goods else None
            if price := pricing.price.value:
                record["price"], record["regular_price"] = price, pricing.regular_price.value
                record["currency"] = pricing.currency.value or page_currency(page, usual_sign)
                record["other_prices"] = pricing.other_prices()
        records.append(record)
    return records


def focuses(page: Page, cards: list[Card], titles: list[Title]) -> Iterator[CardFocus]:
    nodes, classes = NodeFeatures(page), page.outline.classes
    shared = {(classes[node], page.text_of(node)) for node in cards[0].columns}
    shared = shared if cards[1:] else set()
    for card in cards[1:]:
        looks = {look for look, _ in shared}
        shared &= {(classes[node], page.text_of(node)) for node in card.columns if classes[node] in looks}
    for card, title in zip(cards, titles, strict=True):
        yield CardFocus(nodes, range(*card.span), title.runs, card.prices, shared)


def stated_in(page: Page, card: Card) -> Stated:
    """Return what a card's own microdata says of its stock."""
    first, end = card.span
    is_marked = any(page.attribute(node, "itemtype") for node in range(first, end)[:2])
    marks = page.element(first).select("[itemprop=availability]")[:1] if is_marked else []
    offers = (Offer(stock_status=status_of(mark.get("href") or mark.get("content"))) for mark in marks)
    return Stated(page, [Statement("markup", offer) for offer in offers])
