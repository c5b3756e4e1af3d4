"""A record's fields. Its title, prices and stock are each chosen among candidates, by a learned score."""

from caes_spiders.fields.candidates import Scorer
from caes_spiders.fields.records.cards.card import cards_of
from caes_spiders.fields.records.cards.links import find_image, find_url
from caes_spiders.fields.records.cards.prices import find_card_prices
from caes_spiders.fields.records.cards.stock import find_availabilities
from caes_spiders.fields.records.cards.titles import find_titles
from caes_spiders.fields.records.cells import aligned
from caes_spiders.fields.records.regions import Span
from caes_spiders.page import Page
from caes_spiders.page.money import page_currency
from caes_spiders.schema.result import Record


def read_cards(page: Page, spans: list[Span], scorer: Scorer, *, may_sell: bool) -> list[Record]:
    cards = cards_of(page, spans, may_sell=may_sell)
    titles = find_titles(page, cards, scorer)
    rows = aligned([card.cells for card in cards])
    stocks = find_availabilities(page, cards, titles, scorer) if may_sell else [None] * len(cards)
    # A price whose sign is drawn by a style is in the currency of the list's other prices.
    usual_sign = next((price.sign for card in cards for price in card.prices if price.sign), None)
    records = []
    for card, title, cells, availability in zip(cards, titles, rows, stocks, strict=True):
        price, regular = find_card_prices(page, card.prices, title.runs, scorer)
        record = Record(
            title=title.text,
            url=find_url(page, card.span, title.node),
            price=price.amount if price else None,
            regular_price=regular.amount if regular else None,
            currency=page_currency(page, price.sign or usual_sign) if price else None,
            image=find_image(page, card.span),
            text=" ".join("".join(page.outline.runs[card.runs.start : card.runs.stop]).split()),
            cells=cells,
            availability=availability,
        )
        records.append(record)
    return records
