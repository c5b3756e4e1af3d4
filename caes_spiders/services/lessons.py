"""Ratings, corrections of categories, training on those, and all that was taught as one file."""

from pathlib import Path
from typing import Annotated, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict, Field

from caes_spiders.export.drafts import replacing_text
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.inputs import MAX_ID, Id, Text
from caes_spiders.schema.training import Report
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import tables
from caes_spiders.store.lessons import ratings
from caes_spiders.store.lessons.labels import Correction, list_corrections
from caes_spiders.store.lessons.stale import count_stale
from caes_spiders.store.lessons.trainings import Training, training_in_use, undo_training
from caes_spiders.store.pages import read_page
from caes_spiders.teach.corrections import correct_page
from caes_spiders.teach.exchange import PARTS, Lessons, export_lessons, import_lessons, parse_lessons
from caes_spiders.teach.reanalysis import EVERY_PAGE, apply_lesson
from caes_spiders.text.urls import site_named
from caes_spiders.text.user_files import read_text

Part = Literal["fields", "patterns", "corrections", "topics", "entities"]
Rates = dict[str, dict[str, float]]


class AboutPage(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Text | None = Field(None, description="A stored page's URL; or give `page_id`.")
    page_id: Id | None = None

    def page(self) -> int | str:
        with about("url"):
            if not (page := self.page_id or self.url):
                raise CaesError("Name the page by `url` or `page_id`.")
        return page

    def stored_id(self, caes: Workspace) -> int:
        with about("page_id" if self.page_id else "url"):
            return caes.read(read_page, self.page()).id


class Rating(AboutPage):
    extractor: Text
    good: bool | None = Field(description="null takes the rating back.")


class Label(AboutPage):
    page_type: Text | None = Field(
        None, description="null takes the correction back; leave it out to keep it."
    )
    topic: Text | None = Field(None, description='As `page_type`. "none" is for a page on no topic.')


class Trained(NamedTuple):
    reports: list[Report]
    in_use: Training | None


def rates(caes: Workspace) -> Rates:
    """Each extractor's success rate on each type of page."""
    return caes.read(ratings.success_rates)


def rate(caes: Workspace, rating: Rating) -> Rates:
    """Rate an extractor's output on a stored page."""
    with about("extractor"):
        caes.write(ratings.rate, rating.stored_id(caes), rating.extractor, rating.good)
    return rates(caes)


def corrections(caes: Workspace) -> list[Correction]:
    """The corrected pages, the latest first."""
    return caes.read(list_corrections)


def label(caes: Workspace, label: Label) -> dict[str, str]:
    """Correct a stored page's type or topic, and analyse it again as that."""
    page, labels = label.page(), label.model_dump(include={"page_type", "topic"}, exclude_unset=True)
    with about("page_type"):
        if not labels:
            raise CaesError("Give `page_type` or `topic`.")
    return correct_page(caes.database, caes.base, page, labels)


def training(caes: Workspace) -> Training | None:
    """The training that is in use."""
    return caes.read(training_in_use, caes.base.models)


def train(caes: Workspace) -> Trained:
    """Learn from the corrections, and use the result unless it does worse. The stored pages follow."""
    from caes_spiders.teach.retraining import retrain  # scipy takes a while to load

    reports = retrain(caes.database, caes.base)
    if any(report.adopted for report in reports):
        apply_lesson(caes.database, caes.base)
    return Trained(reports, training(caes))


def undo(caes: Workspace, number: Annotated[int, Field(ge=0, le=MAX_ID)] | None = None) -> Training | None:
    """Go back to before the last training. With `number`, only if that training is in use."""
    caes.write(undo_training, caes.base.models, number)
    apply_lesson(caes.database, caes.base)
    return training(caes)


def reanalyse(caes: Workspace, site: Text | None = None) -> int:
    """Analyse the stored pages, or one site's, again with all that was taught. Counts the pages."""
    pages = tables.pages.c.site == site_named(site) if site else EVERY_PAGE
    return apply_lesson(caes.database, caes.base, pages, at_once=None)


def pages_left(caes: Workspace) -> int:
    """Count the stored pages that a lesson has yet to reach. A running server works through them."""
    return caes.read(count_stale)


def export(caes: Workspace, part: list[Part] | None = None) -> Lessons:
    """What was taught: all of it, or the named parts."""
    return caes.read(export_lessons, part or PARTS)


def import_(caes: Workspace, lessons: Lessons) -> dict[str, int]:
    """Import an export, and count its parts."""
    return import_lessons(caes.database, caes.base, lessons)


def export_file(caes: Workspace, file: Path, parts: list[Part]) -> None:
    with replacing_text(file) as written:
        written.write(export(caes, parts).model_dump_json(indent=1, exclude_defaults=True))


def import_file(caes: Workspace, file: Path) -> dict[str, int]:
    return import_(caes, parse_lessons(read_text(file), str(file)))
