"""Analysing one page."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import fields

from fastapi import APIRouter, HTTPException, Request
from pydantic import Field

from caes_spiders.errors import CaesError, about
from caes_spiders.library import extract
from caes_spiders.page.urls import absolute_url
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import names_in
from caes_spiders.spiders.arguments import as_text
from caes_spiders.stages import check_extractors
from caes_spiders.web.runners import UNTRUSTED
from caes_spiders.web.schemas import Body, Text
from caes_spiders.web.state import Learned

router = APIRouter()

# A few extractions run at once and a few more wait, so that threads stay free for other requests.
MAX_EXTRACTIONS, MAX_WAITING = 4, 32
FETCH_TIMEOUT = 120


class ExtractRequest(Body):
    url: Text | None = Field(None, description="Fetched unless `html` is given.")
    html: str | None = None
    query: Text | None = None
    extractors: list[Text] | None = None
    field: list[Text] | Text = Field("", description="Fields to find by name.")


@asynccontextmanager
async def extraction_place(request: Request) -> AsyncIterator[None]:
    state = request.app.state
    if state.extracting >= MAX_EXTRACTIONS + MAX_WAITING:
        raise HTTPException(
            429, "Too many extractions are under way. Try again shortly.", {"Retry-After": "2"}
        )
    state.extracting += 1
    try:
        async with state.extraction_places:
            yield
    finally:
        state.extracting -= 1


@router.post("/extract")
async def extract_page(body: ExtractRequest, request: Request, profile: Learned) -> Result:
    """Analyse the given HTML or, with only `url`, fetch that page. Nothing is stored."""
    with about("extractors"):
        names = check_extractors(body.extractors, profile)
    with about("field"):
        profile = profile.asking_for(names_in(as_text(body.field)))
    with about("url"):
        if (body.url or body.html is None) and not (
            absolute_url(None, body.url) and "://" in (body.url or "")
        ):
            raise CaesError("Give an http(s) address in `url`, or a page in `html`.")
        async with extraction_place(request):
            if body.html is None:
                return await fetch_result(body)
            return await asyncio.to_thread(extract, body.html, body.url, body.query, names, profile=profile)


async def fetch_result(body: ExtractRequest) -> Result:
    """Fetch with the real spider, so that all of its rules apply."""
    options = ["--json", f"--query={body.query or ''}", f"--extractors={','.join(body.extractors or ())}"]
    command = [
        sys.executable,
        "-P",
        "-m",
        "caes_spiders",
        "extract",
        *options,
        f"--field={as_text(body.field)}",
        "--",
        (body.url or "").strip(),
    ]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdout=pipe, stderr=pipe, env=os.environ | UNTRUSTED
    )
    try:
        output, errors = await asyncio.wait_for(process.communicate(), FETCH_TIMEOUT)
    except TimeoutError:
        process.kill()
        raise CaesError(f"The page did not load in {FETCH_TIMEOUT} seconds.") from None
    if process.returncode:
        raise CaesError(errors.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("caes: "))
    item = json.loads(output)
    return Result(**{one.name: item[one.name] for one in fields(Result)})
