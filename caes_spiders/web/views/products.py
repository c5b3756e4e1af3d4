"""The Products screen."""

from functools import partial
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Form, Response

from caes_spiders import services
from caes_spiders.offers.comparison.specifications import differences
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.web.screen_pages import Offset, one_page
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see

router = APIRouter()

SIDE_BY_SIDE = 4
NOTICES = {
    "split": "Split. They stay apart, in later runs too.",
    "join": "Joined. They stay one product, in later runs too.",
    "rematch": "Undone. Those offers are matched by their codes and names again.",
}


@router.get("/products")
def products(caes: Caes, q: Text = "", offset: Offset = 0, done: Text = "") -> Response:
    return products_screen(caes, q, offset, notice=NOTICES.get(done))


def products_screen(caes: Caes, query: str, offset: int, status: int = 200, **shown: object) -> Response:
    listed, page = one_page(partial(services.products.compare, caes, q=query), offset)
    beside = [one for one in listed if one["sample"] == listed[0]["sample"]][: SIDE_BY_SIDE if query else 0]
    shown |= {"beside": beside, "differences": differences(beside), "asked": {"q": query}}
    return render("products", status, products=listed, page=page, **shown)


@router.post("/products")
def change_products(
    caes: Caes,
    change: Annotated[Literal["split", "join", "rematch"], Form()],
    offer: Annotated[list[Text], Form(default_factory=list)],
    q: Text = "",
    offset: Offset = 0,
) -> Response:
    try:
        getattr(services.products, change)(caes, offer)
    except CaesError as error:
        return products_screen(caes, q, offset, 422, error=str(error) if offer else "Tick some offers first.")
    return see(f"/products?{urlencode({'q': q, 'offset': offset, 'done': change})}")
