"""A stored page as CaES read it, and the pictures of its offers."""

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see

router = APIRouter()

KEPT_FOR_A_DAY = {"Cache-Control": "private, max-age=86400"}


@router.get("/pages/{id}")
def show_page(id: Id, caes: Caes, run: Id | None = None) -> Response:
    return render("page", run_id=run, **services.inspection.over_time(caes, id, run)._asdict())


@router.get("/pages/{id}/picture")
async def show_picture(id: Id, url: Text, caes: Caes) -> Response:
    if picture := await services.pictures.of_offer(caes, id, url):
        return Response(picture.content, media_type=picture.media_type, headers=KEPT_FOR_A_DAY)
    return see("/static/no-picture.svg")
