"""The screens that teach: Test, Train, Fields and Topics. Their scripts act through the API."""

from fastapi import APIRouter, Response
from fastapi.responses import HTMLResponse

from caes_spiders.classify.choice import ON_REQUEST, SUITED
from caes_spiders.classify.structure import layout_weights
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.taught import ENTITY_TYPES
from caes_spiders.services import fields, inspection, lessons, pages, vocabulary
from caes_spiders.web.preview import POLICY, preview
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render

router = APIRouter()

LISTED, LISTED_CORRECTIONS = 60, 300
CHOICE = {"on_request": ON_REQUEST, "suited": SUITED}


@router.get("/test")
def choose_page(caes: Caes) -> Response:
    return render("test_pages", pages=pages.latest(caes, LISTED), rates=lessons.rates(caes), **CHOICE)


@router.get("/test/{id}")
def show_test(id: Id, caes: Caes, teach: Text = "", run: Id | None = None) -> Response:
    """`teach` is a doubtful field to settle, and `run` has the list that it came from."""
    shown = inspection.tested(caes, id)._asdict() | CHOICE
    return render("test", **shown, rates=lessons.rates(caes), teach=teach, run_id=run)


@router.get("/test/{id}/preview")
def show_preview(id: Id, caes: Caes) -> Response:
    return HTMLResponse(preview(*inspection.located(caes, id)), headers={"Content-Security-Policy": POLICY})


@router.get("/train")
@router.get("/train/{id}")
def show_train(caes: Caes, id: Id | None = None) -> Response:
    labelling, corrections = inspection.labelling(caes, id), lessons.corrections(caes)
    return render(
        "train",
        **labelling._asdict() if labelling else {},
        labelled=len(corrections),
        corrections=corrections[:LISTED_CORRECTIONS],
        training=lessons.training(caes),
        weights=layout_weights(caes.base),
        types=PAGE_TYPES,
        topics=[*vocabulary.topics(caes)],
    )


@router.get("/topics")
def show_topics(caes: Caes) -> Response:
    topics, patterns = vocabulary.topics(caes), vocabulary.patterns(caes)
    return render("topics", topics=topics, patterns=patterns, pages=pages.latest(caes, LISTED))


@router.get("/fields")
def show_fields(caes: Caes) -> Response:
    return render(
        "fields",
        fields=fields.statuses(caes),
        pages=pages.latest(caes, LISTED),
        entities=vocabulary.entities(caes, limit=LISTED),
        entity_types=ENTITY_TYPES,
    )
