"""A stored page as CaES read it, and the pictures of its offers."""

import asyncio

from fastapi import APIRouter, Response

from caes_spiders import services
from caes_spiders.crawling.downloads.gate import origin_of
from caes_spiders.demo import is_sample
from caes_spiders.demo.drawings import draw
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.store.history import read_history
from caes_spiders.store.offers import Pictured, pictured_offer, price_history, read_offers
from caes_spiders.store.pages import page_in_run, read_page, runs_of_page
from caes_spiders.store.tables import offers
from caes_spiders.text.urls import site_of
from caes_spiders.web.picture_proxy import fetch_picture
from caes_spiders.web.state import Caes, Reader
from caes_spiders.web.templating import render, see

router = APIRouter()

SHOWN_RUNS, CHARTED_OFFERS = 30, 12
KEPT_FOR_A_DAY = {"Cache-Control": "private, max-age=86400"}


@router.get("/pages/{id}")
def show_page(id: Id, caes: Caes, connection: Reader, run: Id | None = None) -> Response:
    page = page_in_run(connection, id, run) if run else read_page(connection, id)
    own = read_offers(connection, [offers.c.page_id == id, ~offers.c.listed], CHARTED_OFFERS)
    return render(
        "page",
        page=services.fields.without_foreign(caes, page),
        run_id=run,
        offers=[{**offer, "history": price_history(connection, offer)} for offer in own],
        history=read_history(connection, id),
        runs=runs_of_page(connection, id, SHOWN_RUNS),
    )


@router.get("/pages/{id}/picture")
async def show_picture(id: Id, url: Text, caes: Caes) -> Response:
    """Only what a stored offer names is fetched, so that this is no open proxy."""

    def stored() -> Pictured | None:
        with caes.database.read() as connection:
            return pictured_offer(connection, id, url)

    if offer := await asyncio.to_thread(stored):
        if is_sample(site_of(url)):
            return Response(draw(offer.name), media_type="image/svg+xml", headers=KEPT_FOR_A_DAY)
        # A page chooses this address, so it may lead to no private host but the page's own.
        trusted = origin_of(offer.page_url) if caes.settings.allow_private_hosts else None
        if picture := await fetch_picture(url, caes.database, trusted):
            return Response(picture.content, media_type=picture.media_type, headers=KEPT_FOR_A_DAY)
    return see("/static/no-picture.svg")
