"""Test mode: every extractor's output on one page, to be rated."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from caes_spiders.analysis.templates import Match, Templates
from caes_spiders.analysis.templates.sketch import sketch_of
from caes_spiders.extractors.table import EXTRACTORS
from caes_spiders.knowledge.lessons import page_ratings, success_rates
from caes_spiders.knowledge.pages import latest_pages, read_html, read_page, read_templates
from caes_spiders.library import analyse
from caes_spiders.page import Page
from caes_spiders.stages import locate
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
    page, template = stored_page(id, connection)
    result = analyse(page, item.query, [*EXTRACTORS, *profile.extractors], profile, template)
    ratings, rates = page_ratings(connection, item.url), success_rates(connection)
    return render("test", item=item, result=result, ratings=ratings, rates=rates)


@router.get("/test/{id}/preview")
def show_preview(id: Id, connection: Reader, profile: Learned) -> Response:
    page, template = stored_page(id, connection)
    return HTMLResponse(preview(locate(page, profile, template)), headers={"Content-Security-Policy": POLICY})


def stored_page(page_id: int, connection: Reader) -> tuple[Page, Match | None]:
    item, templates = read_page(connection, page_id), Templates()
    page = Page(read_html(connection, page_id), item.url)
    templates.load(item.site, read_templates(connection, item.site))
    return page, templates.match(page, sketch_of(page))
