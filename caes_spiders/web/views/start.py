"""The first screen, which starts a crawl."""

from typing import Annotated

from fastapi import APIRouter, Form, HTTPException, Query, Response
from sqlalchemy import Connection

from caes_spiders.schema.errors import CaesError
from caes_spiders.store.runs import list_runs, read_run
from caes_spiders.web.crawl_form import CrawlForm, usable_engines
from caes_spiders.web.crawls import Crawls
from caes_spiders.web.rendering import render, see
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import MAX_ID, Reader, Running

router = APIRouter()

LATEST_RUNS = 5


def screen(
    connection: Connection, crawls: Crawls, form: CrawlForm, status: int = 200, **fault: object
) -> Response:
    engines, runs = usable_engines(crawls.services), list_runs(connection, LATEST_RUNS)
    return render("home", status, form=form, engines=engines, runs=runs, **fault)


@router.get("/")
def home(
    crawls: Running,
    connection: Reader,
    again: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None,
    whole: bool = False,
    q: Text = "",
    follow: Text = "",
    only: Text = "",
    include: Text = "",
    exclude: Text = "",
) -> Response:
    form = CrawlForm(q=q, follow=follow, only=only, include=include, exclude=exclude)
    if again:
        # A run that is repeated for the pages that it missed must not stop at the same limit.
        arguments = read_run(connection, again)["arguments"]
        form = CrawlForm.repeating(arguments | {"max_pages": None} if whole else arguments)
    return screen(connection, crawls, form)


@router.post("/runs")
def start(form: Annotated[CrawlForm, Form()], crawls: Running, connection: Reader) -> Response:
    try:
        return see(f"/runs/{crawls.start(form.arguments(), form.cookie_text())}")
    except CaesError as error:
        return screen(connection, crawls, form, 422, error=error, at_fault=error.field)
    except HTTPException as error:
        return screen(connection, crawls, form, error.status_code, error=error.detail)
