"""Products across shops."""

from typing import Any

from fastapi import APIRouter

from caes_spiders.errors import about
from caes_spiders.knowledge.comparison.products import compare
from caes_spiders.schema.comparison import ComparedProduct
from caes_spiders.web.schemas import Paged, Paging, Text
from caes_spiders.web.state import Reader

router = APIRouter()


@router.get("/products", response_model=Paged[ComparedProduct])
def products(connection: Reader, window: Paging, q: Text = "", brand: Text | None = None) -> Any:
    """Stored products with their offers, specifications and reviews."""
    with about("q"):
        return window.page(compare(connection, q, brand=brand, limit=window.limit, offset=window.offset))
