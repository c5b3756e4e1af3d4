"""The Products screen."""

from fastapi import APIRouter, Response

from caes_spiders.knowledge.comparison.products import compare
from caes_spiders.knowledge.comparison.specifications import differences
from caes_spiders.web.rendering import render
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Reader
from caes_spiders.web.views.run import PAGE_SIZE, Offset

router = APIRouter()

SIDE_BY_SIDE = 4


@router.get("/products")
def products(connection: Reader, q: Text = "", offset: Offset = 0) -> Response:
    found = compare(connection, q, limit=PAGE_SIZE, offset=offset)
    beside = found[:SIDE_BY_SIDE] if q else []
    return render(
        "products",
        products=found,
        beside=beside,
        differences=differences(beside),
        asked={"q": q},
        offset=offset,
        size=PAGE_SIZE,
    )
