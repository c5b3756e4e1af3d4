"""Hands the corrections in the knowledge base to the trainer, and puts what it learns in use."""

from collections.abc import Iterator, Mapping

from sqlalchemy import Connection, select

from caes_spiders.page import Page
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.training import Report
from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.lessons import learned_profile
from caes_spiders.store.lessons.labels import OF_PAGE, labels_at
from caes_spiders.store.lessons.trainings import add_training
from caes_spiders.store.pages import HAS_HTML, read_html
from caes_spiders.training.corrections import learn

# Fitting grows with the square of the labelled pages, so only the newest count.
MAX_PAGES = 1000


def retrain(database: Database, base: Profile) -> list[Report]:
    with database.read() as connection:
        reports, model = learn(labelled_pages(connection), learned_profile(connection, base))
    if model:
        with database.write() as connection:
            add_training(connection, base.models, model, reports)
    return reports


def labelled_pages(connection: Connection) -> Iterator[tuple[Page, Mapping[str, str]]]:
    labelled = select(t.pages.c.id, t.pages.c.url).join(t.labels, OF_PAGE).where(HAS_HTML).distinct()
    newest = connection.execute(labelled.order_by(t.pages.c.id.desc()).limit(MAX_PAGES)).all()
    for page_id, url in reversed(newest):
        yield Page(read_html(connection, page_id), url), labels_at(connection, url)
