"""Ratings, corrections of categories, training on those, and all that was taught as one file."""

from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.training import Report
from caes_spiders.store import tables as t
from caes_spiders.store.lessons import ratings
from caes_spiders.store.lessons.labels import Correction, list_corrections
from caes_spiders.store.lessons.trainings import Training, training_in_use, undo_training
from caes_spiders.store.pages import read_page
from caes_spiders.teach.corrections import correct_page
from caes_spiders.teach.exchange import PARTS, Lessons, export_lessons, import_lessons
from caes_spiders.teach.reanalysis import analyse_again
from caes_spiders.text.urls import site_named
from caes_spiders.web.schemas import Body, Paged, Paging, Text
from caes_spiders.web.state import MAX_ID, Configured, Reader, Stored

router = APIRouter()

PartName = Literal["fields", "patterns", "corrections", "topics", "entities"]


class AboutPage(Body):
    url: Text | None = Field(None, description="A stored page's address; or give `page_id`.")
    page_id: int | None = Field(None, ge=1, le=MAX_ID)

    def page(self) -> int | str:
        with about("url"):
            if not (page := self.page_id or self.url):
                raise CaesError("Name the page by `url` or `page_id`.")
        return page


class Rating(AboutPage):
    extractor: Text
    good: bool | None = Field(description="null takes the rating back.")


class Label(AboutPage):
    page_type: Text | None = Field(
        None, description="null takes the correction back; leave it out to keep it."
    )
    topic: Text | None = Field(None, description='As `page_type`. "none" is for a page on no topic.')


class Undoing(Body):
    number: int | None = Field(None, ge=0, le=MAX_ID, description="Undo it only if this training is in use.")


class Reanalysis(Body):
    site: Text | None = Field(None, description="Only this site's pages.")


class Rates(BaseModel):
    rates: dict[str, dict[str, float]] = Field(description="Success rates by page type and extractor.")


class Labels(BaseModel):
    labels: dict[str, str]


class InUse(BaseModel):
    in_use: Training | None


class Trained(InUse):
    reports: list[Report]


class Applied(BaseModel):
    pages_left: int = Field(description="Older stored pages, which only a reanalysis reaches.")


class Analysed(BaseModel):
    pages: int


@router.get("/ratings")
def rates(connection: Reader) -> Rates:
    """Give each extractor's success rate on each type of page."""
    return Rates(rates=ratings.success_rates(connection))


@router.post("/ratings")
def rate(body: Rating, database: Stored) -> Rates:
    """Rate an extractor's output on a stored page."""
    with database.write() as connection, about("extractor"):
        with about("page_id" if body.page_id else "url"):
            page = read_page(connection, body.page())
        ratings.rate(connection, page.id, body.extractor, body.good)
        return Rates(rates=ratings.success_rates(connection))


@router.get("/labels", response_model=Paged[Correction])
def corrections(connection: Reader, window: Paging) -> object:
    """List the corrected pages, the latest first."""
    return window.page(list_corrections(connection)[window.offset :][: window.limit])


@router.post("/labels")
def label(body: Label, database: Stored, base: Configured) -> Labels:
    """Correct a stored page's type or topic, and analyse it again as that."""
    page, kinds = body.page(), sorted(body.model_fields_set & {"page_type", "topic"})
    with about("page_type"):
        if not kinds:
            raise CaesError("Give `page_type` or `topic`.")
    return Labels(labels=correct_page(database, base, page, {kind: getattr(body, kind) for kind in kinds}))


@router.get("/training")
def training(connection: Reader, base: Configured) -> InUse:
    """Say which training is in use."""
    return InUse(in_use=training_in_use(connection, base.models))


@router.post("/training")
def train(database: Stored, connection: Reader, base: Configured) -> Trained:
    """Learn from the corrections, and use the result unless it does worse."""
    from caes_spiders.teach.retraining import retrain  # scipy takes a while to load

    reports = retrain(database, base)
    return Trained(reports=reports, in_use=training_in_use(connection, base.models))


@router.post("/training/undo")
def undo(body: Undoing, database: Stored, base: Configured) -> InUse:
    """Go back to before the last training."""
    with database.write() as connection:
        undo_training(connection, base.models, body.number)
        return InUse(in_use=training_in_use(connection, base.models))


@router.post("/reanalysis")
def reanalyse(body: Reanalysis, database: Stored, base: Configured) -> Analysed:
    """Analyse the stored pages again with all that was taught. It answers when it is done."""
    with about("site"):
        conditions = [t.pages.c.site == site_named(body.site)] if body.site else []
    return Analysed(pages=analyse_again(database, base, *conditions))


@router.get("/lessons")
def export(connection: Reader, part: Annotated[list[PartName] | None, Query()] = None) -> Lessons:
    """Export what was taught: all of it, or the named parts."""
    return export_lessons(connection, part or PARTS)


@router.post("/lessons")
def import_(body: Lessons, database: Stored, base: Configured) -> dict[str, int]:
    """Import an export, and count its parts."""
    return import_lessons(database, base, body)
