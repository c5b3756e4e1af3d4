"""Money as pages write it: amounts, currencies, and the prices that a page shows."""

from caes_spiders.page.money.amounts import NUMBER, shown_amount, stated_amount
from caes_spiders.page.money.blocks import priced_blocks
from caes_spiders.page.money.currencies import currency_code, decimals_of, page_currency
from caes_spiders.page.money.names import PRICE_NAME
from caes_spiders.page.money.prices import NEIGHBOUR_RUNS, Price, find_prices

__all__ = [
    "NEIGHBOUR_RUNS",
    "NUMBER",
    "PRICE_NAME",
    "Price",
    "currency_code",
    "decimals_of",
    "find_prices",
    "page_currency",
    "priced_blocks",
    "shown_amount",
    "stated_amount",
]
