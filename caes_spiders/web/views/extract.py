"""The Extract screen: one address, or uploaded pages, analysed and not stored."""

import asyncio
from typing import Annotated, Literal

from fastapi import APIRouter, Form, Response, UploadFile
from pydantic import BaseModel

from caes_spiders.export.columns import Layout
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import field_names
from caes_spiders.web.api.extract import ExtractOptions, fetch_result, read_files
from caes_spiders.web.crawl_form import chosen_files, typed_address
from caes_spiders.web.downloads import Format, download_feed
from caes_spiders.web.rendering import render
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import Learned, Waiting

router = APIRouter()


class ExtractForm(BaseModel):
    url: Text = ""
    file: list[UploadFile | str] = []
    field: Text = ""
    query: Text = ""
    extractors: Text = ""
    format: Format | Literal[""] = ""


@router.get("/extract")
def show_form() -> Response:
    return render("extract", form=ExtractForm())


@router.post("/extract")
async def extract(form: Annotated[ExtractForm, Form()], commands: Waiting, profile: Learned) -> Response:
    url, files = typed_address(form.url.strip()) or form.url.strip(), chosen_files(form.file)
    options = ExtractOptions.model_construct(
        url=url, query=form.query, extractors=form.extractors, field=form.field
    )
    try:
        if not (url or files):
            raise CaesError("Type an address, or choose a file.")
        if files:
            extracted = await read_files(commands, files, options, profile)
            results, skipped = list[Result](extracted.results), extracted.skipped
        else:
            results, skipped = [await fetch_result(commands, options, profile)], []
    except CaesError as error:
        return render("extract", 422, form=form, error=error, at_fault=error.field)
    if not form.format:
        return render("extract", form=form, results=results, skipped=skipped)
    layout = Layout(asked=field_names(profile.asking_for(options.checked(profile)[1]).fields))
    return await asyncio.to_thread(download_feed, f"caes-extract.{form.format}", results, layout)
