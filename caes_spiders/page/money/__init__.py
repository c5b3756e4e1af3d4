"""The prices that a page shows. `text.money` reads amounts and currencies wherever they stand."""

from caes_spiders.page.money.country import local_currencies, page_currency
from caes_spiders.page.money.price_tags import priced_blocks
from caes_spiders.page.money.prices import NEIGHBOUR_RUNS, Price, find_prices
from caes_spiders.text.money.amounts import NUMBER, shown_amount, stated_amount
from caes_spiders.text.money.currencies import currency_code

__all__ = [
    "NEIGHBOUR_RUNS",
    "NUMBER",
    "Price",
    "currency_code",
    "find_prices",
    "local_currencies",
    "page_currency",
    "priced_blocks",
    "shown_amount",
    "stated_amount",
]
