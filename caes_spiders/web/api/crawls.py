"""Starting crawls, and reading their runs."""

from typing import Annotated, Any, Literal

from fastapi import APIRouter
from pydantic import AliasChoices, Field

from caes_spiders.errors import about
from caes_spiders.knowledge.offers import OfferView, Sorting, run_offers
from caes_spiders.knowledge.pages import run_pages
from caes_spiders.knowledge.runs import list_runs, read_run
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.pages import StoredPage
from caes_spiders.schema.run import Run
from caes_spiders.web.schemas import Body, Count, Paged, Paging, Text
from caes_spiders.web.state import Id, Reader, Running

router = APIRouter()


class CrawlRequest(Body):
    q: Text | None = Field(None, validation_alias=AliasChoices("q", "query"))
    urls: Annotated[list[Text], Field(max_length=500)] | Text | None = None
    engine: Text | None = None
    site: Text | None = None
    lang: Text | None = None
    country: Text | None = None
    max_results: Count = 20
    render: Literal["auto", "always", "never"] = "auto"
    follow: list[Text] | Text | None = None
    max_pages: Count | None = None
    extractors: list[Text] | None = None
    include: list[Text] | Text | None = None
    exclude: list[Text] | Text | None = None
    only: list[Text] | Text | None = None
    field: list[Text] | Text | None = Field(None, description="Fields to find by name.")


@router.post("/crawls", status_code=202)
def start_crawl(body: CrawlRequest, crawls: Running) -> Run:
    """Start a crawl. Poll its `id` until `status` is neither queued nor running."""
    run_id = crawls.start(body.model_dump())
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
    crawls.cancel(id)
    return crawls.read(connection, id)
