"""Products across shops, and the user's splits and joins."""

from collections.abc import Callable, Sequence
from typing import Annotated, Any, Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse
from pydantic import Field
from sqlalchemy import Connection

from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.schema.errors import about
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store.comparison import pins
from caes_spiders.store.comparison.products import MAX_OFFERS, compare, find_products, is_capped
from caes_spiders.store.comparison.sheet import write_sheet
from caes_spiders.web.files import download
from caes_spiders.web.schemas import Body, Paged, Paging, Text
from caes_spiders.web.state import Reader, Stored

router = APIRouter()

MAX_NAMED = 200
CAPPED = f"Only the latest {MAX_OFFERS:,} offers were compared. Narrow `q` or `brand`, or use the export."


class Named(Body):
    offers: Annotated[list[Text], Field(max_length=MAX_NAMED, description="Each offer's `key` or `url`.")]


class Products(Paged[ComparedProduct]):
    incomplete: list[str] = Field(description="Why products or offers may be missing.")


@router.get("/products", response_model=Products)
def products(connection: Reader, window: Paging, q: Text = "", brand: Text | None = None) -> Any:
    """Stored products with their offers, specifications and reviews."""
    with about("q"):
        found = compare(connection, q, brand=brand, limit=window.limit, offset=window.offset)
    return window.page(found) | {"incomplete": [CAPPED] if is_capped(connection, q, brand) else []}


@router.get("/products/export", response_class=FileResponse)
def export_products(
    connection: Reader, q: Text = "", brand: Text | None = None, format: Literal["csv", "xlsx"] = "csv"
) -> FileResponse:
    """A spreadsheet with products down and shops across."""
    with about("q"):
        found = find_products(connection, q, brand=brand, max_offers=None)
    return download(f"products.{format}", lambda path: write_sheet(path, found))


@router.post("/products/split")
def split(named: Named, database: Stored) -> list[StoredOffer]:
    """Take offers out of their products, into one of their own. This holds in later runs."""
    return apply(pins.split, named, database)


@router.post("/products/join")
def join(named: Named, database: Stored) -> list[StoredOffer]:
    """Make one product of the products that these offers are in. This holds in later runs."""
    return apply(pins.join, named, database)


@router.post("/products/rematch")
def rematch(named: Named, database: Stored) -> list[StoredOffer]:
    """Forget the splits and joins of these offers' products."""
    return apply(pins.rematch, named, database)


def apply(
    change: Callable[[Connection, Sequence[str]], list[StoredOffer]], named: Named, database: Stored
) -> list[StoredOffer]:
    with about("offers"), database.write() as connection:
        return change(connection, named.offers)
