"""The exchange rates at which prices are compared."""

from decimal import Decimal
from pathlib import Path
from typing import Annotated

from pydantic import Field

from caes_spiders.offers.rates import EURO, OWN, ecb_rates
from caes_spiders.schema.catalogue import Rate
from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.inputs import Text
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import rates
from caes_spiders.store.tables import now
from caes_spiders.text.money.currencies import currency_code
from caes_spiders.text.user_files import read_text

LEAST_WORTH, MOST_WORTH = 1e-9, 1e9


def listed(caes: Workspace) -> list[Rate]:
    """How much of each currency a euro buys, with the rate's day and source."""
    return [rate for _, rate in sorted(caes.read(rates.read_rates).by_currency.items())]


def put(
    caes: Workspace,
    currency: Text,
    worth: Annotated[float, Field(description="Of one unit.")],
    to: Text = EURO,
) -> Rate:
    """Set your own rate: one unit of `currency` is `worth` this much of `to`. It overrules the ECB's."""
    source, target = checked(currency), checked(to)
    if source == target or not LEAST_WORTH < worth < MOST_WORTH:
        raise CaesError("A rate is a positive number, between two different currencies.")
    known, ratio = caes.read(rates.read_rates), Decimal(str(worth))
    # Rates are stored against the euro, so one of the two currencies anchors the other.
    if source != EURO and (anchor := known.per_euro(target)):
        changed, per_euro = source, anchor / ratio
    elif anchor := known.per_euro(source):
        changed, per_euro = target, anchor * ratio
    else:
        raise CaesError(f"Neither currency has a rate yet. Set one against {EURO} first.")
    rate = Rate(currency=changed, per_euro=f"{per_euro:.12g}", day=now().date().isoformat(), source=OWN)
    caes.write(rates.store_rates, [rate])
    return rate


def remove(caes: Workspace, currency: Text) -> None:
    """Take back your own rate for a currency."""
    if not caes.write(rates.remove_rate, checked(currency)):
        raise NotStoredError(f"You have set no rate for {currency}.")


def load(caes: Workspace, file: Path) -> list[Rate]:
    """Store the latest rates of the ECB's eurofxref.csv."""
    caes.write(rates.store_rates, loaded := ecb_rates(read_text(file), file.name))
    return loaded


def checked(currency: str) -> str:
    if code := currency_code(currency):
        return code
    raise CaesError(f"{currency[:20]!r} is no currency. Give a code such as EUR.")
