"""The Map screen: a site's addresses."""

from typing import Annotated

from fastapi import APIRouter, Form, Response
from fastapi.responses import PlainTextResponse

from caes_spiders.schema.errors import CaesError
from caes_spiders.web.api.site_map import MapRequest, map_site
from caes_spiders.web.crawl_form import typed_address
from caes_spiders.web.rendering import render
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Waiting

router = APIRouter()


class MapForm(MapRequest):
    url: Text = ""
    include: Text = ""
    exclude: Text = ""
    only: Text = ""
    download: bool = False


@router.get("/map")
def show_form() -> Response:
    return render("map", form=MapForm.model_validate({}))


@router.post("/map")
async def list_addresses(form: Annotated[MapForm, Form()], commands: Waiting) -> Response:
    form.url = typed_address(form.url.strip()) or form.url
    try:
        found = await map_site(form, commands)
    except CaesError as error:
        return render("map", 422, form=form, error=error, at_fault=error.field)
    if form.download:
        headers = {"Content-Disposition": 'attachment; filename="addresses.txt"'}
        return PlainTextResponse("".join(f"{url}\n" for url in found.urls), headers=headers)
    return render("map", form=form, found=found)
