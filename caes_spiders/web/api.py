"""The HTTP API."""

import asyncio
import json
import os
import sys
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import fields
from datetime import datetime
from typing import Annotated, Any

from fastapi import APIRouter, Depends, HTTPException, Query, Request

from caes_spiders.errors import CaesError, about
from caes_spiders.items import PageItem
from caes_spiders.knowledge import lessons
from caes_spiders.knowledge.comparison.products import compare
from caes_spiders.knowledge.runs import list_runs, read_run, visited_pages
from caes_spiders.knowledge.search import Filters, find_pages
from caes_spiders.knowledge.storage import read_page
from caes_spiders.library import extract
from caes_spiders.page.urls import absolute_url
from caes_spiders.schema.result import Result
from caes_spiders.stages import check_extractors
from caes_spiders.web import schemas
from caes_spiders.web.jobs import UNTRUSTED
from caes_spiders.web.schemas import Paged, Text
from caes_spiders.web.state import MAX_ID, Id, Learned, Reader, Running, Stored

router = APIRouter(prefix="/api")

# A few extractions run at once and a few more wait, so that threads stay free for other requests.
MAX_EXTRACTIONS, MAX_WAITING = 4, 32
FETCH_PATIENCE = 120


class Window:
    """Which results to return. One more is fetched, to tell whether another page follows."""

    def __init__(
        self,
        limit: Annotated[int, Query(ge=1, le=200)] = 20,
        offset: Annotated[int, Query(ge=0, le=MAX_ID)] = 0,
    ) -> None:
        self.limit, self.offset = limit + 1, offset

    def page(self, results: Sequence[Any]) -> dict[str, Any]:
        size = self.limit - 1
        return {"results": results[:size], "next_offset": self.offset + size if len(results) > size else None}


Paging = Annotated[Window, Depends()]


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
async def extract_page(body: schemas.ExtractRequest, request: Request, profile: Learned) -> Result:
    """Analyse the given HTML or, with only `url`, fetch that page. Nothing is stored."""
    with about("extractors"):
        names = check_extractors(body.extractors, profile)
    with about("url"):
        if (body.url or body.html is None) and not (
            absolute_url(None, body.url) and "://" in (body.url or "")
        ):
            raise CaesError("Give an http(s) address in `url`, or a page in `html`.")
        async with extraction_place(request):
            if body.html is None:
                return await fetch_result(body)
            return await asyncio.to_thread(extract, body.html, body.url, body.query, names, profile=profile)


async def fetch_result(body: schemas.ExtractRequest) -> Result:
    """Fetch with the real spider, so that all of its rules apply."""
    options = ["--json", f"--query={body.query or ''}", f"--extractors={','.join(body.extractors or ())}"]
    command = [
        sys.executable,
        "-P",
        "-m",
        "caes_spiders",
        "extract",
        *options,
        "--",
        (body.url or "").strip(),
    ]
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        *command, stdout=pipe, stderr=pipe, env=os.environ | UNTRUSTED
    )
    try:
        output, errors = await asyncio.wait_for(process.communicate(), FETCH_PATIENCE)
    except TimeoutError:
        process.kill()
        raise CaesError(f"The page did not load in {FETCH_PATIENCE} seconds.") from None
    if process.returncode:
        raise CaesError(errors.decode(errors="replace").strip().rpartition("\n")[2].removeprefix("caes: "))
    item = json.loads(output)
    return Result(**{one.name: item[one.name] for one in fields(Result)})


@router.post("/crawls", status_code=202, response_model=schemas.Crawl)
def start_crawl(body: schemas.CrawlRequest, crawls: Running) -> Any:
    """Start a crawl. Poll its `id` until `status` is neither queued nor running."""
    run_id = crawls.start(body.model_dump())
    with crawls.database.read() as connection:
        return crawls.read(connection, run_id)


@router.get("/crawls", response_model=Paged[schemas.Crawl])
def list_crawls(connection: Reader, window: Paging) -> Any:
    return window.page(list_runs(connection, window.limit, window.offset))


@router.get("/crawls/{id}", response_model=schemas.Crawl)
def read_crawl(id: Id, crawls: Running, connection: Reader) -> Any:
    with about("id"):
        return crawls.read(connection, id)


@router.get("/crawls/{id}/items", response_model=Paged[PageItem])
def read_items(id: Id, connection: Reader, window: Paging) -> Any:
    """The crawl's pages so far, by rank."""
    with about("id"):
        read_run(connection, id)
    return window.page(
        [read_page(connection, page) for page in visited_pages(connection, id, window.limit, window.offset)]
    )


@router.post("/crawls/{id}/cancel", status_code=202, response_model=schemas.Crawl)
def cancel_crawl(id: Id, crawls: Running, connection: Reader) -> Any:
    crawls.cancel(id)
    return crawls.read(connection, id)


@router.get("/search", response_model=Paged[schemas.Hit])
def search(
    q: Text,
    connection: Reader,
    window: Paging,
    page_type: Annotated[Text | None, Query(alias="type")] = None,
    topic: Text | None = None,
    site: Text | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
) -> Any:
    """Search the stored pages."""
    with about("q"):
        filters = Filters(page_type, topic, site, since, until)
        return window.page(find_pages(connection, q, filters, window.limit, window.offset))


@router.get("/products", response_model=Paged[schemas.ComparedProduct])
def products(connection: Reader, window: Paging, q: Text = "", brand: Text | None = None) -> Any:
    """Stored products with their offers, specifications and reviews."""
    with about("q"):
        return window.page(compare(connection, q, brand=brand, limit=window.limit, offset=window.offset))


@router.post("/ratings")
def rate(body: schemas.Rating, database: Stored) -> schemas.Rates:
    """Rate an extractor's output on a stored page."""
    with database.write() as connection, about("extractor"):
        lessons.rate(connection, page_of(body, connection), body.extractor, body.good)
        return schemas.Rates(rates=lessons.success_rates(connection))


@router.post("/labels")
def label(body: schemas.Label, database: Stored) -> schemas.Labels:
    """Correct a stored page's type or topic."""
    with database.write() as connection, about("page_type"):
        page = page_of(body, connection)
        if not (kinds := body.model_fields_set & {"page_type", "topic"}):
            raise CaesError("Give `page_type` or `topic`.")
        for kind in kinds:
            with about(kind):
                lessons.set_label(connection, page, kind, getattr(body, kind))
        return schemas.Labels(labels=lessons.page_labels(connection).get(page, {}))


def page_of(body: schemas.AboutPage, connection: Reader) -> int:
    with about("page_id" if body.page_id else "url"):
        if not (page := body.page_id or body.url):
            raise CaesError("Name the page by `url` or `page_id`.")
        return int(read_page(connection, page)["id"])
