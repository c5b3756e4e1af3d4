"""Products across shops, and the user's splits and joins."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.comparison import pins, products
from caes_spiders.store.comparison.sheet import write_sheet

Offers = Annotated[list[Text], Field(max_length=200, description="Each offer's `key` or `url`.")]
CAPPED = (
    f"Only the latest {products.MAX_OFFERS:,} offers were compared. Narrow `q` or `brand`, or use the export."
)


class Compared(NamedTuple):
    results: list[ComparedProduct]
    total: int
    incomplete: list[str]
    """Why products or offers may be missing."""


def compare(
    caes: Workspace,
    limit: int,
    offset: int = 0,
    q: Text = "",
    brand: Text | None = None,
    *,
    capped: bool = True,
) -> Compared:
    """Stored products with their offers, specifications and reviews."""
    with caes.database.read() as connection:
        found = products.find_products(
            connection, q, brand=brand, max_offers=products.MAX_OFFERS if capped else None
        )
        described = [products.described(connection, members) for members in found[offset:][:limit]]
        return Compared(
            described, len(found), [CAPPED] if capped and products.is_capped(connection, q, brand) else []
        )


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
    answers = (
        caes.read(products.find_products, asked, brand=brand, max_offers=None) for asked in (q, *others)
    )
    write_sheet(Path(file), found := [members for answer in answers for members in answer[:most]])
    return len(found)


def split(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Take offers out of their products, into one of their own. This holds in later runs."""
    return caes.write(pins.split, offers)


def join(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Make one product of the products that these offers are in. This holds in later runs."""
    return caes.write(pins.join, offers)


def rematch(caes: Workspace, offers: Offers) -> list[StoredOffer]:
    """Forget the splits and joins of these offers' products."""
    return caes.write(pins.rematch, offers)
