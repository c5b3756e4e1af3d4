"""The first screen, which starts a crawl."""

from fastapi import APIRouter, Request, Response

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Id
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.web.forms import Form, Posted, crawl_options, repeating, usable_engines
from caes_spiders.web.rendering import render, see, status_of
from caes_spiders.web.state import Caes

router = APIRouter()

LATEST_RUNS = 5


def screen(caes: Caes, form: Form, error: CaesError | None = None) -> Response:
    engines, runs = usable_engines(caes.settings.services), services.runs.latest(caes, LATEST_RUNS)
    return render("home", status_of(error), form=form, engines=engines, runs=runs, error=error)


@router.get("/")
def home(caes: Caes, request: Request, again: Id | None = None, whole: bool = False) -> Response:
    if not again:
        return screen(caes, Form(request.query_params))
    # A run that is repeated for the pages that it missed must not stop at the same limit.
    arguments = services.runs.read(caes, again)["arguments"]
    return screen(caes, repeating(arguments | {"max_pages": None} if whole else arguments))


@router.post("/runs")
def start(form: Posted, caes: Caes) -> Response:
    try:
        return see(f"/runs/{caes.crawls.start(crawl_options(form, CrawlOptions))}")
    except CaesError as error:
        return screen(caes, form, error)
