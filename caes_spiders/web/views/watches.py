"""The watches screen."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.demo.second_day import DAY_VARIABLE
from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.inputs import Id
from caes_spiders.schema.options import NewWatch
from caes_spiders.schema.plain import plain_value
from caes_spiders.services import watches
from caes_spiders.services.watching.messages import watch_in_words
from caes_spiders.web.forms import Form, Posted, crawl_options, repeating, usable_engines
from caes_spiders.web.rendering import render, see, status_of
from caes_spiders.web.state import Caes

router = APIRouter()

SAMPLE, SHOWN_ALERTS = "Sample laptops", 20
ACTIONS = {"run": watches.start, "pause": watches.pause, "resume": watches.resume, "remove": watches.remove}


def screen(caes: Caes, form: Form, error: CaesError | None = None) -> Response:
    shown = {"watches": watches.listed(caes), "alerts": watches.alerts(caes, SHOWN_ALERTS), "form": form}
    engines = usable_engines(caes.settings.services)
    return render("watches", status_of(error), engines=engines, in_words=watch_in_words, error=error, **shown)


@router.get("/watches")
def show_watches(caes: Caes, like: Id | None = None) -> Response:
    form = repeating(services.runs.read(caes, like)["arguments"]) if like else Form()
    form["every"] = "1d"
    return screen(caes, form)


@router.post("/watches")
def create(form: Posted, caes: Caes) -> Response:
    try:
        watches.add(caes, crawl_options(form, NewWatch))
    except CaesError as error:
        return screen(caes, form, error)
    return see("/watches")


@router.post("/watches/sample")
def try_sample(caes: Caes) -> Response:
    """Watch the demo's laptops over its two days."""
    with suppress(NotStoredError):
        watches.remove(caes, SAMPLE)
    watches.add(caes, NewWatch(name=SAMPLE, q="folio", engine="demo", every="1d"), paused=True)
    caes.scheduler.run_now(SAMPLE, [{DAY_VARIABLE: "1"}, {DAY_VARIABLE: "2"}])
    return see("/watches")


@router.post("/alerts/{id}/resend")
def send_again(id: Id, caes: Caes) -> Response:
    watches.resend(caes, id)
    return see("/watches")


@router.post("/watches/{action}")
def act(action: Literal["run", "pause", "resume", "remove"], form: Posted, caes: Caes) -> Response:
    ACTIONS[action](caes, plain_value(form["name"]))
    return see("/watches")
