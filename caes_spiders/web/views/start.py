"""The first screen, and the form that starts a crawl."""

from fastapi import APIRouter, Request, Response

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Id
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.web.forms import Form, Posted, crawl_options, repeating, usable_engines
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see, status_of

router = APIRouter()

LATEST_RUNS = 5


def screen(caes: Caes, form: Form, error: CaesError | None = None) -> Response:
    engines = usable_engines(caes.settings.services)
    return render("crawl", status_of(error), form=form, engines=engines, error=error)


@router.get("/")
def home(caes: Caes, request: Request, again: Id | None = None, whole: bool = False) -> Response:
    """A newcomer gets the form, and so does a link that fills it in."""
    runs = services.runs.latest(caes, LATEST_RUNS)
    if request.query_params or not runs:
        return new_crawl(caes, request, again, whole)
    news, engine = services.overview.read(caes), usable_engines(caes.settings.services)[0]
    return render(
        "home", news=news, runs=runs, engine=engine, watches=services.runs.watches_of(caes, news.changes)
    )


@router.get("/crawl")
def new_crawl(caes: Caes, request: Request, again: Id | None = None, whole: bool = False) -> Response:
    if not again:
        return screen(caes, Form.new(request.query_params))
    # A run that is repeated for the pages that it missed must not stop at the same limit.
    arguments = services.runs.read(caes, again)["arguments"]
    form = repeating(arguments | {"max_pages": None} if whole else arguments)
    return screen(caes, Form({**form, **request.query_params}))


@router.post("/runs")
def start(form: Posted, caes: Caes) -> Response:
    try:
        run_id = caes.crawls.start(crawl_options(form, CrawlOptions), once=form["once"])
    except CaesError as error:
        return screen(caes, form, error)
    return see(f"/runs/{run_id}")
