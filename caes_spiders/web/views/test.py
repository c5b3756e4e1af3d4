"""Test mode: every extractor's output on one page, to be rated."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from caes_spiders.analysis.templates import Templates
from caes_spiders.analysis.templates.sketch import sketch_of
from caes_spiders.extractors.table import EXTRACTORS
from caes_spiders.knowledge.lessons import page_ratings, success_rates
from caes_spiders.knowledge.pages import latest_pages, read_html, read_page, read_templates
from caes_spiders.library import analyse
from caes_spiders.page import Page
from caes_spiders.schema.result import Result
from caes_spiders.web.preview import POLICY, preview
from caes_spiders.web.rendering import render
from caes_spiders.web.state import Id, Learned, Reader

router = APIRouter()

LISTED_PAGES = 60


@router.get("/test")
def choose_page(connection: Reader) -> Response:
    return render("test_pages", pages=latest_pages(connection, LISTED_PAGES), rates=success_rates(connection))


@router.get("/test/{id}")
def test_page(id: Id, connection: Reader, profile: Learned) -> Response:
    item = read_page(connection, id)
    result = analysed(id, connection, profile, [*EXTRACTORS, *profile.extractors])[1]
    ratings, rates = page_ratings(connection, item.url), success_rates(connection)
    return render("test", item=item, result=result, ratings=ratings, rates=rates)


@router.get("/test/{id}/preview")
def show_preview(id: Id, connection: Reader, profile: Learned) -> Response:
    page = analysed(id, connection, profile, [])[0]
    return HTMLResponse(preview(page, profile), headers={"Content-Security-Policy": POLICY})


def analysed(
    page_id: int, connection: Reader, profile: Learned, extractors: list[str]
) -> tuple[Page, Result]:
    item, templates = read_page(connection, page_id), Templates()
    page = Page(read_html(connection, page_id), item.url)
    templates.load(item.site, read_templates(connection, item.site))
    return page, analyse(page, item.query, extractors, profile, templates.match(page, sketch_of(page)))
