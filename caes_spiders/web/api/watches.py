"""Watches, their alerts, and what changed between runs."""

from typing import Annotated, Any

from fastapi import APIRouter
from pydantic import Field

from caes_spiders.schema.change import Change
from caes_spiders.schema.errors import about
from caes_spiders.schema.watch import Alert, Watch
from caes_spiders.services.watching.definition import Wishes, define_watch
from caes_spiders.store import watches
from caes_spiders.store.alerts import list_alerts, resend_alert
from caes_spiders.store.changes import find_changes, run_changes
from caes_spiders.store.database import Database
from caes_spiders.store.runs import read_run
from caes_spiders.web.api.crawls import CrawlRequest
from caes_spiders.web.schemas import Paged, Paging, Text
from caes_spiders.web.state import Id, Reader, Scheduling, Stored

router = APIRouter()

MAX_ADDRESSES = 10


class WatchRequest(CrawlRequest):
    """A crawl's arguments, with when to repeat it and what to tell."""

    name: Text
    every: Text | int | None = Field(None, description='Such as "6h", or a number of seconds.')
    below: Text | int | float | None = Field(None, description="Alert when a price comes below this.")
    drop: Text | float | None = Field(None, description="Alert when a price falls by this percentage.")
    back_in_stock: bool = False
    notify: Annotated[list[Text], Field(max_length=MAX_ADDRESSES)] | Text = Field(
        [], description="Apprise addresses."
    )

    def definition(self) -> watches.Definition:
        given = self.model_dump(include=set(CrawlRequest.model_fields), exclude_defaults=True)
        crawl = {"query" if name == "q" else name: value for name, value in given.items() if value}
        wishes = Wishes(
            every=f"{self.every}s" if isinstance(self.every, int) else self.every,
            below=None if self.below is None else str(self.below),
            drop=None if self.drop is None else str(self.drop),
            back_in_stock=self.back_in_stock,
            notify=self.notify.split() if isinstance(self.notify, str) else self.notify,
        )
        return define_watch(self.name, crawl, wishes, None)


def add_watch(body: WatchRequest, database: Database) -> Watch:
    definition = body.definition()
    with database.write() as connection, about("name"):
        watches.add_watch(connection, definition)
        return watches.read_watch(connection, definition.name)


def set_paused(name: str, database: Database, *, paused: bool) -> Watch:
    with database.write() as connection, about("name"):
        watches.pause_watch(connection, name, paused=paused)
        return watches.read_watch(connection, name)


@router.post("/watches", status_code=201)
def create_watch(body: WatchRequest, database: Stored) -> Watch:
    """Add a watch. The server runs it at once, and then on its schedule."""
    return add_watch(body, database)


@router.get("/watches", response_model=Paged[Watch])
def list_watches(connection: Reader, window: Paging) -> Any:
    return window.page(watches.list_watches(connection, window.limit, window.offset))


@router.get("/watches/{name}")
def read_watch(name: Text, connection: Reader) -> Watch:
    with about("name"):
        return watches.read_watch(connection, name)


@router.delete("/watches/{name}", status_code=204)
def remove_watch(name: Text, database: Stored) -> None:
    """Remove a watch and its alerts. Its runs stay."""
    with database.write() as connection, about("name"):
        watches.remove_watch(connection, name)


@router.post("/watches/{name}/run", status_code=202)
def run_watch(name: Text, scheduler: Scheduling, connection: Reader) -> Watch:
    """Run a watch now. Poll it until `status` is not running."""
    with about("name"):
        scheduler.run_now(name)
        return watches.read_watch(connection, name)


@router.post("/watches/{name}/pause")
def pause_watch(name: Text, database: Stored) -> Watch:
    return set_paused(name, database, paused=True)


@router.post("/watches/{name}/resume")
def resume_watch(name: Text, database: Stored) -> Watch:
    return set_paused(name, database, paused=False)


@router.get("/alerts", response_model=Paged[Alert])
def read_alerts(connection: Reader, window: Paging, watch: Text | None = None) -> Any:
    """The alerts of one watch or of all, the latest first."""
    with about("watch"):
        return window.page(list_alerts(connection, watch, window.limit, window.offset))


@router.post("/alerts/{id}/resend", status_code=204)
def resend(id: Id, database: Stored) -> None:
    """Send an alert again to the addresses for which it is `unconfirmed`."""
    with database.write() as connection, about("id"):
        resend_alert(connection, id)


@router.get("/changes", response_model=Paged[Change])
def read_changes(connection: Reader, window: Paging, q: Text | None = None) -> Any:
    """What moved in the last run of a query or a watch, or of each."""
    with about("q"):
        return window.page(find_changes(connection, q)[window.offset :][: window.limit])


@router.get("/crawls/{id}/changes", response_model=Paged[Change])
def read_crawl_changes(id: Id, connection: Reader, window: Paging) -> Any:
    """What a finished crawl found changed since the one before it."""
    with about("id"):
        read_run(connection, id)
    return window.page(run_changes(connection, id)[window.offset :][: window.limit])
