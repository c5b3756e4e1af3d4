"""The Extract screen: one URL, or uploaded pages, analysed and not stored."""

import asyncio
from collections.abc import Sequence
from typing import get_args

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.result import Result
from caes_spiders.services.extraction import ExtractRequest, extract_files, extract_page
from caes_spiders.web.forms import Form, Posted, typed_url
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render
from caes_spiders.web.transfers import Format, download

router = APIRouter()


@router.get("/extract")
def show_form() -> Response:
    return render("extract", form=Form())


@router.post("/extract")
async def extract(form: Posted, caes: Caes) -> Response:
    url, files = typed_url(form["url"]) or form["url"].strip(), form.files("file")
    results: Sequence[Result]
    try:
        if not (url or files):
            raise CaesError("Type a URL, or choose a file.")
        options = form.options(ExtractRequest, url=url, html=None)
        if files:
            results, skipped = await extract_files(caes, files, options)
        else:
            results, skipped = [await extract_page(caes, options)], []
    except CaesError as error:
        return render("extract", 422, form=form, error=error)
    if form["format"] not in get_args(Format):
        results = await asyncio.to_thread(
            lambda: [services.fields.without_foreign(caes, one, options.field) for one in results]
        )
        return render("extract", form=form, results=results, skipped=skipped)
    name = f"caes-extract.{form['format']}"
    return await asyncio.to_thread(
        download, name, lambda file: services.saved.write_results(caes, results, file, options)
    )
