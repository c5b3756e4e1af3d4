"""Run mode: start a crawl, and watch its answer arrive."""

import io
from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response
from fastapi.responses import PlainTextResponse

from caes_spiders.engines import ENGINES, NEEDED_SETTINGS
from caes_spiders.errors import CaesError
from caes_spiders.feeds.columns import Layout
from caes_spiders.feeds.formats import open_feed
from caes_spiders.knowledge.changes import run_changes
from caes_spiders.knowledge.comparison.products import compare
from caes_spiders.knowledge.lessons.fields import stored_field_names
from caes_spiders.knowledge.pages import run_pages
from caes_spiders.knowledge.runs import ACTIVE, list_runs, read_drops, read_run
from caes_spiders.spiders.url_tables import as_address
from caes_spiders.web.rendering import render, see
from caes_spiders.web.schemas import Count, Text
from caes_spiders.web.state import MAX_ID, Id, Reader, Running

router = APIRouter()

Offset = Annotated[int, Query(ge=0, le=MAX_ID)]
PAGE_SIZE, SHOWN_PRODUCTS = 24, 12


@router.get("/")
def home(crawls: Running, connection: Reader) -> Response:
    return render("home", **form_choices(crawls), runs=list_runs(connection, 5), asked={})


def form_choices(crawls: Running) -> dict[str, Any]:
    """Return the engines that can be used, the configured ones first and otherwise the demo."""
    configured = [name for name, setting in NEEDED_SETTINGS.items() if setting in crawls.services]
    return {"engines": [*configured, *(name for name in reversed(ENGINES) if name not in NEEDED_SETTINGS)]}


@router.post("/runs")
def start(
    crawls: Running,
    connection: Reader,
    q: Annotated[Text, Form()] = "",
    engine: Annotated[Text, Form()] = "",
    site: Annotated[Text, Form()] = "",
    follow: Annotated[Text, Form()] = "",
    max_results: Annotated[Count, Form()] = 20,
) -> Response:
    address = as_address(q.strip())
    asked = {"q": q, "engine": engine, "site": site, "follow": follow, "max_results": max_results}
    try:
        return see(f"/runs/{crawls.start({'urls': address, 'follow': follow} if address else asked)}")
    except CaesError as error:
        return render(
            "home", 422, **form_choices(crawls), runs=list_runs(connection, 5), asked=asked, error=error
        )


@router.get("/runs")
def past_runs(connection: Reader, offset: Offset = 0) -> Response:
    return render("runs", runs=list_runs(connection, PAGE_SIZE, offset), offset=offset, size=PAGE_SIZE)


@router.get("/runs/{id}")
def show_run(id: Id, crawls: Running, connection: Reader, offset: Offset = 0, part: bool = False) -> Response:
    run = crawls.read(connection, id)
    return render(
        "run_results" if part else "run",
        run=run,
        active=run["status"] in ACTIVE,
        products=[] if offset else compare(connection, run_id=id, limit=SHOWN_PRODUCTS + 1),
        pages=list(run_pages(connection, id, PAGE_SIZE, offset, by_rank=True)),
        drops=read_drops(connection, id),
        changes=[] if offset or run["status"] != "finished" else run_changes(connection, id),
        offset=offset,
        size=PAGE_SIZE,
        shown=SHOWN_PRODUCTS,
    )


@router.get("/runs/{id}/console")
def console(id: Id, crawls: Running) -> Response:
    return PlainTextResponse(crawls.log(id) or "This crawl has no log here.")


@router.post("/runs/{id}/cancel")
def cancel(id: Id, crawls: Running) -> Response:
    crawls.cancel(id)
    return see(f"/runs/{id}")


@router.get("/runs/{id}/download.{ending}")
def download(id: Id, ending: Literal["csv", "json"], connection: Reader) -> Response:
    read_run(connection, id)
    feed = open_feed(ending, file := io.BytesIO(), Layout(asked=stored_field_names(connection, id)))
    for page in run_pages(connection, id, by_rank=True):
        feed.add(page)
    feed.close()
    headers = {"Content-Disposition": f'attachment; filename="caes-run-{id}.{ending}"'}
    return Response(
        file.getvalue(), headers=headers, media_type="text/csv" if ending == "csv" else "application/json"
    )
