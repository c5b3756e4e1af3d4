"""Train mode: what the classifiers see, quick corrections, and retraining."""

from typing import Any

from fastapi import APIRouter, Response

from caes_spiders.analysis.structure import layout_weights
from caes_spiders.errors import CaesError
from caes_spiders.knowledge.lessons import all_topics, least_certain_pages, page_labels
from caes_spiders.knowledge.pages import read_page
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.web.rendering import render
from caes_spiders.web.state import Id, Learned, Reader, Stored

router = APIRouter()

QUEUE_LENGTH = 200


@router.get("/train")
def least_certain(connection: Reader, profile: Learned) -> Response:
    return show(next(iter(least_certain_pages(connection, 1)), None), connection, profile)


@router.get("/train/{id}")
def train_page(id: Id, connection: Reader, profile: Learned) -> Response:
    return show(id, connection, profile)


@router.post("/train")
def train(database: Stored, connection: Reader, profile: Learned) -> Response:
    from caes_spiders.retraining import retrain

    try:
        return show(None, connection, profile, reports=retrain(database))
    except CaesError as error:
        return show(None, connection, profile, message=str(error))


@router.post("/train/undo")
def undo_training(connection: Reader, profile: Learned) -> Response:
    from caes_spiders.training.corrections import undo

    undo(profile.models)
    return show(None, connection, profile, message="The last training is undone.")


def show(page_id: int | None, connection: Reader, profile: Learned, **outcome: Any) -> Response:
    queue, labels = least_certain_pages(connection, QUEUE_LENGTH), page_labels(connection)
    later = queue[queue.index(page_id) + 1 :] + queue if page_id in queue else queue
    return render(
        "train",
        item=page_id and read_page(connection, page_id),
        following=next((other for other in later if other != page_id), None),
        labels=labels.get(page_id or 0, {}),
        labelled=len(labels),
        weights=layout_weights(profile),
        types=PAGE_TYPES,
        topics=all_topics(connection),
        **outcome,
    )
