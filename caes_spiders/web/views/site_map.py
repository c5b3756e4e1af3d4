"""The Map screen: a site's URLs."""

from fastapi import APIRouter, Response
from fastapi.responses import PlainTextResponse

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import MapOptions
from caes_spiders.web.forms import Form, Posted, typed_url
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render

router = APIRouter()


@router.get("/map")
def show_form() -> Response:
    return render("map", form=Form())


@router.post("/map")
async def list_urls(form: Posted, caes: Caes) -> Response:
    form["url"] = typed_url(form["url"]) or form["url"]
    try:
        found = await services.extraction.map_site(caes, form.options(MapOptions))
    except CaesError as error:
        return render("map", 422, form=form, error=error)
    if form["download"]:
        headers = {"Content-Disposition": 'attachment; filename="urls.txt"'}
        return PlainTextResponse("".join(f"{url}\n" for url in found.urls), headers=headers)
    return render("map", form=form, found=found)
