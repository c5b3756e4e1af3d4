"""Test mode: every extractor's output on one page, to rate, and a preview, to teach a field by a click."""

from dataclasses import replace

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from caes_spiders.classify.choice import ON_REQUEST, SUITED
from caes_spiders.content.templates import Templates
from caes_spiders.extraction.extractors import EXTRACTORS
from caes_spiders.extraction.library import analyse
from caes_spiders.extraction.stages import locate
from caes_spiders.schema.inputs import Id
from caes_spiders.services.fields import without_foreign
from caes_spiders.store.lessons.ratings import page_ratings, success_rates
from caes_spiders.store.pages import latest_pages, read_page
from caes_spiders.teach.reanalysis import parsed_again
from caes_spiders.web.preview import POLICY, preview
from caes_spiders.web.state import Caes, Reader
from caes_spiders.web.templating import render

router = APIRouter()

LISTED_PAGES = 60
CHOICE = {"on_request": ON_REQUEST, "suited": SUITED}


@router.get("/test")
def choose_page(connection: Reader) -> Response:
    pages = latest_pages(connection, LISTED_PAGES)
    return render("test_pages", pages=pages, rates=success_rates(connection), **CHOICE)


@router.get("/test/{id}")
def test_page(id: Id, connection: Reader, caes: Caes) -> Response:
    item = read_page(connection, id)
    page, _, match = parsed_again(connection, item, Templates())
    profile = caes.learned()
    result = analyse(page, item.query, [*EXTRACTORS, *profile.extractors], profile, match)
    ratings, rates = page_ratings(connection, item.url), success_rates(connection)
    fields = {
        name: value
        for name, value in without_foreign(
            caes, replace(result, extras=item.extras | result.extras)
        ).extras.items()
        if name not in (*item.extractors, *result.extractors)
    }
    return render("test", item=item, result=result, fields=fields, ratings=ratings, rates=rates, **CHOICE)


@router.get("/test/{id}/preview")
def show_preview(id: Id, connection: Reader, caes: Caes) -> Response:
    item = read_page(connection, id)
    page, _, match = parsed_again(connection, item, Templates())
    return HTMLResponse(
        preview(locate(page, caes.base, match), item.page_type), headers={"Content-Security-Policy": POLICY}
    )
