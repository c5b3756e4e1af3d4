"""The watches screen."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter, Form, Query, Response
from sqlalchemy import Connection

from caes_spiders.demo.second_day import DAY_VARIABLE
from caes_spiders.schema.errors import CaesError
from caes_spiders.services.watching.messages import watch_in_words
from caes_spiders.store import watches
from caes_spiders.store.alerts import list_alerts
from caes_spiders.store.runs import read_run
from caes_spiders.web.api.watches import WatchRequest, add_watch, resend, set_paused
from caes_spiders.web.crawl_form import CrawlForm, usable_engines
from caes_spiders.web.rendering import render, see
from caes_spiders.web.schemas import Text
from caes_spiders.web.state import MAX_ID, Id, Reader, Running, Scheduling, Stored

router = APIRouter()

SAMPLE = "Sample laptops"


class WatchForm(CrawlForm):
    name: Text = ""
    every: Text = "1d"
    below: Text = ""
    drop: Text = ""
    back_in_stock: bool = False
    notify: Text = ""

    def as_request(self) -> WatchRequest:
        own = self.model_dump(exclude=set(CrawlForm.model_fields))
        crawl = {name: value for name, value in self.arguments().items() if value}
        return WatchRequest.model_construct(None, **own, **crawl)


def screen(
    connection: Connection, crawls: Running, form: WatchForm, error: CaesError | None = None
) -> Response:
    listed = watches.list_watches(connection)
    values: dict[str, Any] = {
        "watches": listed,
        "in_words": watch_in_words,
        "alerts": list_alerts(connection),
    }
    return render(
        "watches",
        422 if error else 200,
        **values,
        engines=usable_engines(crawls.services),
        form=form,
        error=error,
        at_fault=error and error.field,
    )


@router.get("/watches")
def show_watches(
    connection: Reader, crawls: Running, like: Annotated[int | None, Query(ge=1, le=MAX_ID)] = None
) -> Response:
    form = WatchForm.repeating(read_run(connection, like)["arguments"]) if like else WatchForm()
    return screen(connection, crawls, form)


@router.post("/watches")
def create(
    form: Annotated[WatchForm, Form()], database: Stored, connection: Reader, crawls: Running
) -> Response:
    try:
        add_watch(form.as_request(), database)
    except CaesError as error:
        return screen(connection, crawls, form, error)
    return see("/watches")


@router.post("/watches/sample")
def try_sample(database: Stored, scheduler: Scheduling) -> Response:
    """Watch the demo's laptops over its two days."""
    with database.write() as connection:
        if any(watch["name"] == SAMPLE for watch in watches.list_watches(connection)):
            watches.remove_watch(connection, SAMPLE)
        request = WatchForm(name=SAMPLE, q="folio", engine="demo").as_request()
        watches.add_watch(connection, request.definition())
        watches.pause_watch(connection, SAMPLE, paused=True)
    scheduler.run_now(SAMPLE, [{DAY_VARIABLE: "1"}, {DAY_VARIABLE: "2"}])
    return see("/watches")


@router.post("/alerts/{id}/resend")
def send_again(id: Id, database: Stored) -> Response:
    resend(id, database)
    return see("/watches")


@router.post("/watches/{action}")
def act(
    action: Literal["run", "pause", "resume", "remove"],
    name: Annotated[Text, Form()],
    database: Stored,
    scheduler: Scheduling,
) -> Response:
    if action == "run":
        scheduler.run_now(name)
    elif action == "remove":
        with database.write() as connection:
            watches.remove_watch(connection, name)
    else:
        set_paused(name, database, paused=action == "pause")
    return see("/watches")
