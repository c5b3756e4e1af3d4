"""A run's screens, on which its answer arrives, and the list of past runs."""

from functools import partial

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.options import Rows
from caes_spiders.schema.result import SURE
from caes_spiders.store.changes.timeline import KINDS, ChangeFilters, count_changes, find_changes, run_changes
from caes_spiders.store.doubts import doubtful_offers
from caes_spiders.store.pages import run_pages, run_sites
from caes_spiders.store.run_offers import OfferView, Sorting, count_run_offers, ready_run, run_offers
from caes_spiders.store.runs import ACTIVE, count_runs, list_runs, read_drops, read_run
from caes_spiders.web.screen_pages import PAGE_SIZE, Offset, PageOf
from caes_spiders.web.state import Caes, Reader
from caes_spiders.web.templating import render, see
from caes_spiders.web.transfers import Format, download

router = APIRouter()

SHOWN_OFFERS, SHOWN_PAGES, SHOWN_PRODUCTS, SHOWN_DROPS = 50, 12, 6, 5
SHOWN_DOUBTS, LISTED_ROWS = 10, 100


@router.get("/runs")
def past_runs(connection: Reader, offset: Offset = 0, deleted: Offset | None = None) -> Response:
    page = PageOf.at(offset, count_runs(connection))
    return render("runs", runs=list_runs(connection, page.size, page.offset), page=page, deleted=deleted)


@router.get("/runs/{id}")
def show_run(
    id: Id,
    caes: Caes,
    connection: Reader,
    q: Text = "",
    sort: Sorting = "name",
    descending: bool = False,
    offset: Offset = 0,
    pages: Offset = 0,
) -> Response:
    run = caes.crawls.read(connection, id)
    # Matching is too much work to repeat each second.
    is_active = run["status"] in ACTIVE
    compared = (
        services.products.Compared([], 0) if is_active else services.products.of_run(caes, id, SHOWN_PRODUCTS)
    )
    sites = ready.sites if (ready := ready_run(connection, id)) else run_sites(connection, id)
    offer_count = count_run_offers(connection, id)
    of_offers = PageOf.at(offset, count_run_offers(connection, id, q) if q else offer_count, SHOWN_OFFERS)
    of_pages = PageOf.at(pages, run["kept"], SHOWN_PAGES)
    return render(
        "run",
        run=run,
        sites=sites,
        active=is_active,
        cancelling=caes.crawls.is_cancelling(connection, id),
        asked={"q": q, "sort": sort, "descending": int(descending), "offset": offset, "pages": pages},
        offer_count=offer_count,
        doubts=doubtful_offers(connection, id, SHOWN_DOUBTS),
        sure=SURE,
        offers=run_offers(connection, id, OfferView(q, sort, descending), of_offers.size, of_offers.offset),
        of_offers=of_offers,
        product_count=compared.total if sites[1:] else 0,
        products=compared.results if sites[1:] else [],
        pages=list(run_pages(connection, id, of_pages.size, of_pages.offset, by_rank=True)),
        of_pages=of_pages,
        drops={reason: read_drops(connection, id, SHOWN_DROPS, reason=reason) for reason in run["dropped"]},
        changes=run_changes(connection, id) if run["status"] == "finished" else [],
    )


@router.get("/runs/{id}/products")
def show_products(id: Id, caes: Caes, connection: Reader, offset: Offset = 0) -> Response:
    products, total, _ = services.products.of_run(caes, id, PAGE_SIZE, offset)
    if (page := PageOf.at(offset, total)).offset != offset:
        products = services.products.of_run(caes, id, PAGE_SIZE, page.offset).results
    shown = {"products": products, "changes": run_changes(connection, id)}
    return render("run_products", run=read_run(connection, id), page=page, **shown)


@router.get("/runs/{id}/drops")
def show_drops(id: Id, reason: Text, connection: Reader, offset: Offset = 0) -> Response:
    run = read_run(connection, id)
    page = PageOf.at(offset, run["dropped"].get(reason, 0), LISTED_ROWS)
    drops = read_drops(connection, id, page.size, page.offset, reason)
    return render("run_drops", run=run, reason=reason, drops=drops, page=page)


@router.post("/runs/{id}/cancel")
def cancel(id: Id, caes: Caes) -> Response:
    caes.crawls.cancel(id)
    return see(f"/runs/{id}")


@router.post("/runs/{id}/delete")
def delete(id: Id, caes: Caes) -> Response:
    return see(f"/runs?deleted={services.runs.delete(caes, id)}")


@router.get("/runs/{id}/download.{ending}")
def download_run(id: Id, ending: Format, caes: Caes, rows: Rows | None = None) -> Response:
    return download(f"caes-run-{id}.{ending}", partial(services.runs.export, caes, id, rows=rows))


@router.get("/changes")
def show_changes(
    caes: Caes,
    connection: Reader,
    q: Text = "",
    kind: Text = "",
    site: Text = "",
    since: Text = "",
    until: Text = "",
    offset: Offset = 0,
) -> Response:
    asked = {"q": q.strip(), "kind": kind, "site": site.strip(), "since": since, "until": until}
    filters = ChangeFilters(asked["q"], kind, asked["site"], since, until)
    try:
        page = PageOf.at(offset, count_changes(connection, filters), LISTED_ROWS)
    except CaesError as error:
        return render("all_changes", 422, asked=asked, kinds=KINDS, error=error)
    changes = find_changes(connection, filters, page.size, page.offset)
    return render(
        "all_changes",
        asked=asked,
        kinds=KINDS,
        changes=changes,
        page=page,
        watches=services.runs.watches_of(caes, changes),
    )
