"""Ratings of extractors, and corrections of categories."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from caes_spiders.errors import CaesError, about
from caes_spiders.knowledge import lessons
from caes_spiders.knowledge.pages import read_page
from caes_spiders.web.schemas import Body, Text
from caes_spiders.web.state import MAX_ID, Reader, Stored

router = APIRouter()


class AboutPage(Body):
    url: Text | None = Field(None, description="A stored page's address; or give `page_id`.")
    page_id: int | None = Field(None, ge=1, le=MAX_ID)


class Rating(AboutPage):
    extractor: Text
    good: bool | None = Field(description="null takes the rating back.")


class Label(AboutPage):
    page_type: Text | None = Field(
        None, description="null takes the correction back; leave it out to keep it."
    )
    topic: Text | None = Field(None, description='As `page_type`. "none" is for a page on no topic.')


class Rates(BaseModel):
    rates: dict[str, dict[str, float]] = Field(description="Success rates by page type and extractor.")


class Labels(BaseModel):
    labels: dict[str, str]


@router.post("/ratings")
def rate(body: Rating, database: Stored) -> Rates:
    """Rate an extractor's output on a stored page."""
    with database.write() as connection, about("extractor"):
        lessons.rate(connection, page_of(body, connection), body.extractor, body.good)
        return Rates(rates=lessons.success_rates(connection))


@router.post("/labels")
def label(body: Label, database: Stored) -> Labels:
    """Correct a stored page's type or topic."""
    with database.write() as connection, about("page_type"):
        page = page_of(body, connection)
        if not (kinds := body.model_fields_set & {"page_type", "topic"}):
            raise CaesError("Give `page_type` or `topic`.")
        for kind in kinds:
            with about(kind):
                lessons.set_label(connection, page, kind, getattr(body, kind))
        return Labels(labels=lessons.page_labels(connection).get(page, {}))


def page_of(body: AboutPage, connection: Reader) -> int:
    with about("page_id" if body.page_id else "url"):
        if not (page := body.page_id or body.url):
            raise CaesError("Name the page by `url` or `page_id`.")
        return read_page(connection, page).id
