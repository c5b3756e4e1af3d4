"""One record of a list, with what its fields are chosen from."""

from dataclasses import dataclass

from caes_spiders.fields.records.alignment import Column, Columns
from caes_spiders.fields.records.cells import cells_of
from caes_spiders.fields.records.regions import Span
from caes_spiders.page import Page
from caes_spiders.page.money import Price, find_prices


@dataclass(frozen=True, slots=True)
class Card:
    span: Span
    runs: range
    columns: dict[int, Column]
    """By node."""
    cells: dict[Column, str]
    prices: list[Price]


def cards_of(page: Page, spans: list[Span], *, may_sell: bool = True) -> list[Card]:
    numbering, cards = Columns(page), []
    for span in spans:
        runs, columns = page.runs_of(*span), numbering.of(span)
        prices = find_prices(page, runs.start, runs.stop) if may_sell else []
        cards.append(Card(span, runs, columns, cells_of(page, runs, columns), prices))
    return cards
