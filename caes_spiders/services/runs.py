"""Runs: starting one on a server, and what each has found."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.schema.change import Change
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.options import CHUNK_SIZE, CrawlOptions, Rows
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.run import DroppedPage, Run
from caes_spiders.services.drop_advice import explain_drop
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import runs
from caes_spiders.store.catching_up import catch_up_with_run
from caes_spiders.store.changes.timeline import KINDS as KINDS
from caes_spiders.store.changes.timeline import (
    ChangeFilters,
    count_changes,
    find_changes,
    offer_changes,
)
from caes_spiders.store.lessons.fields import stored_field_names
from caes_spiders.store.pages import run_pages
from caes_spiders.store.run_index import indexed_run
from caes_spiders.store.run_offers import (
    Doubts,
    OfferView,
    count_run_offers,
    has_offers,
    run_doubts,
    run_offers,
)
from caes_spiders.store.run_offers import Sorting as Sorting
from caes_spiders.store.upkeep import delete_run

if TYPE_CHECKING:
    from caes_spiders.services.server import Server


class ExplainedDrop(DroppedPage):
    cause: str
    advice: str


class Summary(NamedTuple):
    sites: list[str]
    cancelling: bool
    offer_count: int
    doubts: Doubts
    drops: dict[str, list[DroppedPage]]
    """The first few for each reason."""


def start(caes: "Server", options: CrawlOptions) -> Run:
    """Start a crawl. Poll its `id` until `status` is neither queued nor running."""
    return follow(caes, caes.crawls.start(options))


def follow(caes: "Server", id: Id) -> Run:
    """A crawl's status and counts."""
    return caes.read(caes.crawls.read, id)


def summary(caes: "Server", run: Run, doubts: int, drops: int) -> Summary:
    """Return what a run has come to so far, with at most this many doubtful offers and drops."""
    id = indexed(caes, run["id"])
    with caes.database.read() as connection:
        return Summary(
            counts.sites if (counts := indexed_run(connection, id)) else [],
            caes.crawls.is_cancelling(connection, id),
            count_run_offers(connection, id),
            run_doubts(connection, id, doubts),
            {reason: runs.read_drops(connection, id, drops, reason=reason) for reason in run["dropped"]},
        )


def cancel(caes: "Server", id: Id) -> Run:
    """Ask a crawl to stop. It keeps the pages that it has."""
    caes.crawls.cancel(id)
    return follow(caes, id)


def log(caes: "Server", id: Id) -> str:
    """The end of the crawler's log."""
    return caes.crawls.log(read(caes, id)["id"]) or "This crawl has no log here."


def latest(caes: Workspace, limit: int, offset: int = 0) -> list[Run]:
    """Past crawls, the latest first."""
    return caes.read(runs.list_runs, limit, offset)


def count(caes: Workspace) -> int:
    return caes.read(runs.count_runs)


def read(caes: Workspace, id: Id) -> Run:
    return caes.read(runs.read_run, id)


def indexed(caes: Workspace, id: Id) -> int:
    """Return the id of a stored run, once its index is up to date."""
    catch_up_with_run(caes.database, read(caes, id)["id"])
    return id


def watches_of(caes: Workspace, changes: Sequence[Change]) -> dict[int, str | None]:
    """Return the name of the watch, if any, of each run that found one of these changes."""
    return {id: read(caes, id)["arguments"].get("watch") for id in {one["run"] for one in changes} if id}


def items(caes: Workspace, id: Id, limit: int, offset: int = 0, *, by_rank: bool = False) -> list[StoredPage]:
    """The crawl's pages so far, as it saw them and in the order of their arrival."""
    with caes.database.read() as connection:
        return list(run_pages(connection, read(caes, id)["id"], limit, offset, by_rank=by_rank))


def offers(
    caes: Workspace,
    id: Id,
    limit: int,
    offset: int = 0,
    q: Text = "",
    sort: Sorting = "name",
    descending: bool = False,
) -> list[StoredOffer]:
    """The crawl's offers, each once."""
    return caes.read(run_offers, indexed(caes, id), OfferView(q, sort, descending), limit, offset)


def count_offers(caes: Workspace, id: Id, q: str) -> int:
    return caes.read(count_run_offers, id, q)


def drops(
    caes: Workspace, id: Id, limit: int | None, offset: int = 0, reason: Text | None = None
) -> list[ExplainedDrop]:
    """The URLs that gave no item, each with the cause and what to do."""
    found = caes.read(runs.read_drops, read(caes, id)["id"], limit, offset, reason)
    return [{**drop, **explain_drop(drop["reason"])} for drop in found]


def changes(caes: Workspace, id: Id, limit: int | None = None, offset: int = 0) -> list[Change]:
    """What a finished crawl found changed since the one before it."""
    return caes.read(find_changes, ChangeFilters(run=read(caes, id)["id"]), limit, offset)


def count_run_changes(caes: Workspace, id: Id) -> int:
    return caes.read(count_changes, ChangeFilters(run=id))


def changes_in(caes: Workspace, id: Id, offers: Iterable[StoredOffer]) -> list[Change]:
    """Return what a run found changed in these offers."""
    return caes.read(offer_changes, id, {offer["key"] for offer in offers})


def timeline(
    caes: Workspace,
    q: Text | None = None,
    kind: Text | None = None,
    site: Text | None = None,
    since: Text | None = None,
    until: Text | None = None,
    all: bool = False,
    limit: int | None = None,
    offset: int = 0,
) -> list[Change]:
    """What the last run of a query or a watch, or of each, found changed. `all` or a date widens it."""
    last = not (all or since or until)
    return caes.read(find_changes, ChangeFilters(q, kind, site, since, until, last=last), limit, offset)


def count_timeline(caes: Workspace, q: str, kind: str, site: str, since: str, until: str) -> int:
    """Count the changes of every run that `timeline` gives with these filters."""
    return caes.read(count_changes, ChangeFilters(q, kind, site, since, until))


def export(caes: Workspace, id: Id, file: str, rows: Rows | None = None) -> None:
    """The crawl as a feed. Unless `rows` says otherwise, a table has each offer once if there are any."""
    arguments = read(caes, id)["arguments"]
    asked, size = rows or arguments.get("rows"), arguments.get("chunk_size", CHUNK_SIZE)
    dropped = [(one["url"], one["reason"], one["detail"]) for one in drops(caes, id, None)]
    with caes.database.read() as connection:
        chosen = asked or ("offers" if has_offers(connection, id) else "pages")
        layout = Layout(chosen, asked=stored_field_names(connection, id), chunk_size=size)
        write_feed(run_pages(connection, id, by_rank=True), file, layout, dropped)


def delete(caes: Workspace, id: Id) -> int:
    """Delete a run that has ended, and count the pages that went with it because no other run has them."""
    return caes.write(delete_run, id)
