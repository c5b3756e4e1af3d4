"""Train mode: what the classifiers see, quick corrections, and the training in use."""

from fastapi import APIRouter, Response

from caes_spiders.classify.structure import layout_weights
from caes_spiders.schema.inputs import Id
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.store.lessons.labels import labels_at, least_certain_pages, list_corrections
from caes_spiders.store.lessons.topics import all_topics
from caes_spiders.store.lessons.trainings import training_in_use
from caes_spiders.store.pages import read_html, read_page
from caes_spiders.web.state import Caes, Reader
from caes_spiders.web.templating import render

router = APIRouter()

QUEUE_LENGTH, LISTED_CORRECTIONS = 200, 300


@router.get("/train")
def least_certain(connection: Reader, caes: Caes) -> Response:
    return show(next(iter(least_certain_pages(connection, 1)), None), connection, caes.base)


@router.get("/train/{id}")
def train_page(id: Id, connection: Reader, caes: Caes) -> Response:
    return show(id, connection, caes.base)


def show(page_id: int | None, connection: Reader, base: Profile) -> Response:
    queue, corrections = least_certain_pages(connection, QUEUE_LENGTH), list_corrections(connection)
    later = queue[queue.index(page_id) + 1 :] + queue if page_id in queue else queue
    item = read_page(connection, page_id) if page_id else None
    return render(
        "train",
        item=item,
        has_html=bool(item and read_html(connection, item.id)),
        following=next((other for other in later if other != page_id), None),
        labels=labels_at(connection, item.url) if item else {},
        labelled=len(corrections),
        corrections=corrections[:LISTED_CORRECTIONS],
        training=training_in_use(connection, base.models),
        weights=layout_weights(base),
        types=PAGE_TYPES,
        topics=all_topics(connection),
    )
