"""A run's screens, on which its answer arrives, and the list of past runs."""

from functools import partial

from fastapi import APIRouter, Response

from caes_spiders.schema.comparison import ComparedOffer, ComparedProduct
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.options import Rows
from caes_spiders.services import products, runs
from caes_spiders.web.screen_pages import Offset, PageOf, one_page
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see
from caes_spiders.web.transfers import Format, download

router = APIRouter()

SHOWN_OFFERS, SHOWN_PAGES, SHOWN_PRODUCTS, SHOWN_DROPS = 50, 12, 6, 5
SHOWN_DOUBTS, SHOWN_CHANGES, LISTED_ROWS = 5, 50, 100


@router.get("/runs")
def past_runs(caes: Caes, offset: Offset = 0, deleted: Offset | None = None) -> Response:
    page = PageOf.at(offset, runs.count(caes))
    return render("runs", runs=runs.latest(caes, page.size, page.offset), page=page, deleted=deleted)


@router.get("/runs/{id}")
def show_run(
    id: Id,
    caes: Caes,
    q: Text = "",
    sort: runs.Sorting = "name",
    descending: bool = False,
    offset: Offset = 0,
    pages: Offset = 0,
    doubts: Offset = 0,
    changed: Offset = 0,
) -> Response:
    run = runs.follow(caes, id)
    # Matching is too much work to repeat each second.
    compared = products.of_run(caes, id, SHOWN_PRODUCTS) if run["ended_at"] else None
    summary = runs.summary(caes, run, doubts + SHOWN_DOUBTS, SHOWN_DROPS)
    of_offers = PageOf.at(offset, runs.count_offers(caes, id, q) if q else summary.offer_count, SHOWN_OFFERS)
    of_pages = PageOf.at(pages, run["kept"], SHOWN_PAGES)
    of_changes = PageOf.at(
        changed, runs.count_run_changes(caes, id) if run["status"] == "finished" else 0, SHOWN_CHANGES
    )
    offsets = {"offset": offset, "pages": pages, "doubts": doubts, "changed": changed}
    offers = runs.offers(caes, id, of_offers.size, of_offers.offset, q, sort, descending)
    shown = compared.results if compared and summary.sites[1:] else []
    return render(
        "run",
        **summary._asdict(),
        run=run,
        active=not run["ended_at"],
        asked={"q": q, "sort": sort, "descending": int(descending)} | offsets,
        of_doubts=PageOf.at(doubts, summary.doubts.total, SHOWN_DOUBTS),
        offers=offers,
        of_offers=of_offers,
        product_count=compared.total if compared and summary.sites[1:] else 0,
        products=shown,
        pages=runs.items(caes, id, of_pages.size, of_pages.offset, by_rank=True),
        of_pages=of_pages,
        changed=runs.changes(caes, id, of_changes.size, of_changes.offset),
        of_changes=of_changes,
        changes=runs.changes_in(caes, id, [*offers, *offers_of(shown)]),
    )


@router.get("/runs/{id}/products")
def show_products(id: Id, caes: Caes, offset: Offset = 0) -> Response:
    listed, page = one_page(partial(products.of_run, caes, id), offset)
    shown = {"products": listed, "changes": runs.changes_in(caes, id, offers_of(listed))}
    return render("run_products", run=runs.read(caes, id), page=page, **shown)


def offers_of(compared: list[ComparedProduct]) -> list[ComparedOffer]:
    return [offer for product in compared for offer in product["offers"]]


@router.get("/runs/{id}/drops")
def show_drops(id: Id, reason: Text, caes: Caes, offset: Offset = 0) -> Response:
    run = runs.read(caes, id)
    page = PageOf.at(offset, run["dropped"].get(reason, 0), LISTED_ROWS)
    drops = runs.drops(caes, id, page.size, page.offset, reason)
    return render("run_drops", run=run, reason=reason, drops=drops, page=page)


@router.post("/runs/{id}/cancel")
def cancel(id: Id, caes: Caes) -> Response:
    runs.cancel(caes, id)
    return see(f"/runs/{id}")


@router.post("/runs/{id}/delete")
def delete(id: Id, caes: Caes) -> Response:
    return see(f"/runs?deleted={runs.delete(caes, id)}")


@router.get("/runs/{id}/download.{ending}")
def download_run(id: Id, ending: Format, caes: Caes, rows: Rows | None = None) -> Response:
    return download(f"caes-run-{id}.{ending}", partial(runs.export, caes, id, rows=rows))


@router.get("/changes")
def show_changes(
    caes: Caes,
    q: Text = "",
    kind: Text = "",
    site: Text = "",
    since: Text = "",
    until: Text = "",
    offset: Offset = 0,
) -> Response:
    asked = {"q": q.strip(), "kind": kind, "site": site.strip(), "since": since, "until": until}
    try:
        page = PageOf.at(offset, runs.count_timeline(caes, **asked), LISTED_ROWS)
    except CaesError as error:
        return render("all_changes", 422, asked=asked, kinds=runs.KINDS, error=error)
    changes = runs.timeline(caes, **asked, all=True, limit=page.size, offset=page.offset)
    return render(
        "all_changes",
        asked=asked,
        kinds=runs.KINDS,
        changes=changes,
        page=page,
        watches=runs.watches_of(caes, changes),
    )
