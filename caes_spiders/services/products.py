"""Products across shops, and the user's splits and joins."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from caes_spiders.export.comparison import write_products
from caes_spiders.offers.comparison.members import compared_offers, plainest
from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import run_offers, runs
from caes_spiders.store.catching_up import catch_up, catch_up_with_run
from caes_spiders.store.comparison import pins, products
from caes_spiders.store.comparison.members import as_members
from caes_spiders.store.rates import read_rates
from caes_spiders.store.run_index import indexed_run

Offers = Annotated[list[Text], Field(max_length=200, description="Each offer's `key` or `url`.")]


class Compared(NamedTuple):
    results: list[ComparedProduct]
    total: int
    incomplete: Sequence[str] = ()
    """Why products or offers may be missing."""


def compare(
    caes: Workspace, limit: int, offset: int = 0, q: Text = "", brand: Text | None = None
) -> Compared:
    """Stored products with their offers, specifications and reviews."""
    catch_up(caes.database)
    with caes.database.read() as connection:
        found, total = products.find_products(connection, q, brand, limit, offset)
        return Compared(products.described(connection, found), total)


def of_run(caes: Workspace, id: Id, limit: int, offset: int = 0) -> Compared:
    """A crawl's offers as it saw them, by product."""
    caes.read(runs.read_run, id)
    catch_up(caes.database)
    catch_up_with_run(caes.database, id)
    with caes.database.read() as connection:
        found = [
            as_members(connection, offers)
            for offers in run_offers.run_products(connection, id, limit, offset)
        ]
        table = indexed_run(connection, id)
        return Compared(products.described(connection, found), table.products if table else len(found))


def export(
    caes: Workspace,
    file: str,
    q: Text = "",
    brand: Text | None = None,
    *,
    others: Sequence[str] = (),
    most: int | None = None,
) -> int:
    """A spreadsheet with products down and shops across."""
    catch_up(caes.database)
    found = (
        one for asked in (q, *others) for one in caes.read(products.find_products, asked, brand, most)[0]
    )
    rates = caes.read(read_rates)
    rows = [(plainest(members).offer["name"], compared_offers(members, rates)) for members in found]
    write_products(Path(file), rows)
    return len(rows)


def split(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Take offers out of their products, into one of their own. This holds in later runs."""
    catch_up(caes.database)
    return caes.write(pins.split, offers)


def join(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Make one product of the products that these offers are in. This holds in later runs."""
    catch_up(caes.database)
    return caes.write(pins.join, offers)


def rematch(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Forget the splits and joins of these offers' products."""
    catch_up(caes.database)
    return caes.write(pins.rematch, offers)
