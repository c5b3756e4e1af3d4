"""Starting crawls, and reading their runs."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter
from fastapi.responses import FileResponse, PlainTextResponse
from pydantic import AliasChoices, Field

from caes_spiders.export.columns import Layout
from caes_spiders.schema.errors import about
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.run import DroppedPage, Run
from caes_spiders.store.lessons.fields import stored_field_names
from caes_spiders.store.offers import OfferView, Sorting, count_run_offers, run_offers
from caes_spiders.store.pages import run_pages
from caes_spiders.store.runs import list_runs, read_drops, read_run
from caes_spiders.store.upkeep import delete_run
from caes_spiders.web.api.pages import Deleted
from caes_spiders.web.downloads import Format, download_feed
from caes_spiders.web.schemas import MAX_ADDRESSES, Body, Count, Paged, Paging, Text
from caes_spiders.web.state import Id, Reader, Running, Stored
from caes_spiders.web.wording import explain_drop

router = APIRouter()

Rows = Literal["offers", "pages"]


class CrawlRequest(Body):
    q: Text | None = Field(None, validation_alias=AliasChoices("q", "query"))
    urls: Annotated[list[Text], Field(max_length=MAX_ADDRESSES)] | Text | None = None
    engine: Text | None = None
    site: Text | None = None
    lang: Text | None = None
    country: Text | None = None
    max_results: Count = 20
    render: Literal["auto", "always", "never"] = "auto"
    follow: list[Text] | Text | None = None
    max_pages: Count | None = None
    extractors: list[Text] | Text | None = None
    include: list[Text] | Text | None = None
    exclude: list[Text] | Text | None = None
    only: list[Text] | Text | None = None
    field: list[Text] | Text | None = Field(None, description="Fields to find by name.")


class StartRequest(CrawlRequest):
    """What a single crawl takes and a watch does not: a watch is stored, and has no download."""

    rows: Rows | None = Field(None, description="What its download has a row for.")
    cookies: str | None = Field(None, description="The text of a cookies.txt. It is never stored.")


class ExplainedDrop(DroppedPage):
    cause: str
    advice: str


@router.post("/crawls", status_code=202)
def start_crawl(body: StartRequest, crawls: Running) -> Run:
    """Start a crawl. Poll its `id` until `status` is neither queued nor running."""
    run_id = crawls.start(body.model_dump(exclude={"cookies"}), body.cookies)
    with crawls.database.read() as connection:
        return crawls.read(connection, run_id)


@router.get("/crawls", response_model=Paged[Run])
def list_crawls(connection: Reader, window: Paging) -> Any:
    return window.page(list_runs(connection, window.limit, window.offset))


@router.get("/crawls/{id}")
def read_crawl(id: Id, crawls: Running, connection: Reader) -> Run:
    with about("id"):
        return crawls.read(connection, id)


@router.get("/crawls/{id}/items", response_model=Paged[StoredPage])
def read_items(id: Id, connection: Reader, window: Paging) -> Any:
    """The crawl's pages so far, as it saw them and in the order of their arrival."""
    with about("id"):
        read_run(connection, id)
    return window.page(list(run_pages(connection, id, window.limit, window.offset)))


@router.get("/crawls/{id}/offers", response_model=Paged[StoredOffer])
def read_offers(
    id: Id, connection: Reader, window: Paging, q: Text = "", sort: Sorting = "name", descending: bool = False
) -> Any:
    """The crawl's offers, each once."""
    with about("id"):
        read_run(connection, id)
    return window.page(
        run_offers(connection, id, OfferView(q, sort, descending), window.limit, window.offset)
    )


@router.post("/crawls/{id}/cancel", status_code=202)
def cancel_crawl(id: Id, crawls: Running, connection: Reader) -> Run:
    """Ask a crawl to stop. It keeps the pages that it has."""
    with about("id"):
        crawls.cancel(id)
        return crawls.read(connection, id)


@router.get("/crawls/{id}/drops", response_model=Paged[ExplainedDrop])
def list_drops(id: Id, connection: Reader, window: Paging, reason: Text | None = None) -> Any:
    """The addresses that gave no item, each with the cause and what to do."""
    with about("id"):
        read_run(connection, id)
    drops = read_drops(connection, id, window.limit, window.offset, reason)
    return window.page([{**drop, **explain_drop(drop["reason"])._asdict()} for drop in drops])


@router.get("/crawls/{id}/log", response_class=PlainTextResponse)
def read_log(id: Id, crawls: Running, connection: Reader) -> str:
    """The end of the crawler's log."""
    with about("id"):
        read_run(connection, id)
    return crawls.log(id) or "This crawl has no log here."


@router.get("/crawls/{id}/download", response_class=FileResponse)
def download_crawl(
    id: Id, connection: Reader, format: Format = "csv", rows: Rows | None = None
) -> FileResponse:
    """The crawl as a feed. Unless `rows` says otherwise, a table has each offer once if there are any."""
    with about("id"):
        asked = read_run(connection, id)["arguments"].get("rows")
    chosen = rows or asked or ("offers" if count_run_offers(connection, id) else "pages")
    layout = Layout(chosen, asked=stored_field_names(connection, id))
    drops = [(one["url"], one["reason"], one["detail"]) for one in read_drops(connection, id, None)]
    return download_feed(f"caes-run-{id}.{format}", run_pages(connection, id, by_rank=True), layout, drops)


@router.delete("/crawls/{id}")
def delete_crawl(id: Id, database: Stored) -> Deleted:
    """Delete a run that has ended, and the pages that no other run has."""
    with database.write() as connection, about("id"):
        return Deleted(pages=delete_run(connection, id))
