"""The watches screen."""

from contextlib import suppress
from typing import Literal

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.demo.second_day import DAY_VARIABLE
from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.options import LocalCrawl, NewWatch, WatchEdit
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.watch import Rules, Watch
from caes_spiders.services import watches
from caes_spiders.services.watching.messages import watch_in_words
from caes_spiders.services.watching.periods import duration
from caes_spiders.web.forms import Form, Posted, crawl_options, repeating, usable_engines
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see, status_of

router = APIRouter()

SAMPLE, SHOWN_ALERTS = "Sample laptops", 20
USUAL_TICKS = {"back_in_stock": "on", "sold_out": "on", "anything": "on"}
ACTIONS = {"run": watches.start, "pause": watches.pause, "resume": watches.resume, "remove": watches.remove}


def screen(caes: Caes, form: Form, error: CaesError | None = None, **more: object) -> Response:
    shown = {"watches": watches.listed(caes), "alerts": watches.alerts(caes, SHOWN_ALERTS), "form": form}
    shown |= {
        "engines": usable_engines(caes.settings.services),
        "in_words": watch_in_words,
        "edited": None,
        "tested": (),
        **more,
    }
    return render("watches", status_of(error), error=error, **shown)


@router.get("/watches")
def show_watches(caes: Caes, like: Id | None = None, edit: Text = "", undercut: Text = "") -> Response:
    if edit:
        watch = watches.read(caes, edit)
        return screen(caes, form_of(watch), edited=watch)
    form = repeating(services.runs.read(caes, like)["arguments"]) if like else Form.new()
    form |= {"every": "1d"} | ({"undercut": "on"} if undercut else USUAL_TICKS)
    return screen(caes, form)


def form_of(watch: Watch) -> Form:
    crawl = LocalCrawl.of({name: value for name, value in watch["crawl"].items() if name != "set"})
    form = Form() if watch["local"] else repeating(crawl.given())
    if crawl.urls and not watch["local"]:
        form["q"] = crawl.urls if isinstance(crawl.urls, str) else " ".join(crawl.urls)
    rules = {name: str(value) for name, value in watch.items() if name in Rules.__annotations__ and value}
    form |= rules | ({} if rules.keys() - {"text"} else USUAL_TICKS)
    form["every"] = duration(watch["every"]) if watch["every"] else ""
    return form


def ticked_rules(form: Form) -> dict[str, str]:
    """Return the rules. A watch that tells of anything has none, since any rule narrows it."""
    rules = {name: form[name] for name in Rules.__annotations__}
    narrows = any(value.strip() for name, value in rules.items() if name not in (*USUAL_TICKS, "text"))
    return rules if narrows or not form["anything"] else dict.fromkeys(rules, "") | {"text": form["text"]}


@router.post("/watches")
def create(form: Posted, caes: Caes) -> Response:
    try:
        watches.add(caes, crawl_options(form, NewWatch, **ticked_rules(form)))
    except CaesError as error:
        return screen(caes, form, error)
    return see("/watches")


@router.post("/watches/edit")
def save(form: Posted, caes: Caes) -> Response:
    watch, schedule = (
        watches.read(caes, plain_value(form["name"])),
        ticked_rules(form) | {"every": form["every"]},
    )
    try:
        edit = WatchEdit.of(schedule) if watch["local"] else crawl_options(form, WatchEdit, **schedule)
        # The form never shows the URLs or a URL's login, and what it does not show stays.
        kept = {
            "name",
            "notify",
            *(["urls"] if edit.urls and form["q"].split() == form_of(watch)["q"].split() else []),
        }
        given = {name: value for name, value in edit.given().items() if name not in kept - {"notify"}}
        offered = (
            schedule
            if watch["local"]
            else [name for name in NewWatch.declared() if name not in (*kept, "cookies")]
        )
        watches.edit(
            caes,
            watch["name"],
            WatchEdit.of(given | {"unset": [name for name in offered if name not in given]}),
        )
    except CaesError as error:
        return screen(caes, form, error, edited=watch)
    return see("/watches")


@router.post("/watches/test")
def send_test(form: Posted, caes: Caes) -> Response:
    return screen(
        caes, Form.new(USUAL_TICKS | {"every": "1d"}), tested=watches.test(caes, plain_value(form["name"]))
    )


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
