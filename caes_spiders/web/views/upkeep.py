"""The Upkeep screen: analysing stored pages again, and deleting them."""

from datetime import date
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.web.screen_pages import Offset
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see

router = APIRouter()


@router.get("/upkeep")
def show_upkeep(done: Literal["deleted", "analysed again"] | None = None, pages: Offset = 0) -> Response:
    return render("upkeep", done=done, pages=pages)


@router.post("/upkeep/reanalyse")
def analyse_again(caes: Caes, site: Annotated[Text, Form()] = "") -> Response:
    try:
        analysed = services.lessons.reanalyse(caes, site.strip())
    except CaesError as error:
        return render("upkeep", 422, error=error)
    return see(f"/upkeep?done=analysed+again&pages={analysed}")


@router.post("/upkeep/delete")
def delete(
    caes: Caes, site: Annotated[Text, Form()] = "", before: Annotated[date | None, Form()] = None
) -> Response:
    try:
        deleted = services.pages.delete(caes, site.strip(), before)
    except CaesError as error:
        return render("upkeep", 422, error=error)
    return see(f"/upkeep?done=deleted&pages={deleted}")
