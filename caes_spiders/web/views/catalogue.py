"""The Catalogue's screens: the report, one product, and the queue of doubtful matches."""

import asyncio
from collections import Counter
from functools import partial
from typing import Annotated
from urllib.parse import urlencode

from fastapi import APIRouter, Query, Response
from pydantic import BaseModel

from caes_spiders.offers.catalogue.standing import PriceRule
from caes_spiders.schema.catalogue import Loaded
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.plain import plain_string
from caes_spiders.services import catalogue, rival_search
from caes_spiders.services.uploads import uploaded
from caes_spiders.web.forms import Form, Posted, typed_url
from caes_spiders.web.line_chart import Point, line_chart
from caes_spiders.web.screen_pages import Offset, one_page
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see, status_of

router = APIRouter(prefix="/catalogue")

SHOWN_ROWS = 50
CHOSEN_COLUMNS = ("name", "price", "sku", "cost")
ANSWERS = {"yes": True, "no": False}


class View(BaseModel):
    """Which products the report shows, in what order, and by what rule it suggests prices."""

    q: Text = ""
    sort: catalogue.Order = "gap_percent"
    descending: bool = True
    undercut_by: Text = PriceRule.undercut_by
    margin: Text = PriceRule.margin
    offset: Offset = 0


def screen(
    caes: Caes, form: Form, view: View | None = None, error: CaesError | None = None, **more: object
) -> Response:
    view = view or View()
    asked = view.model_dump(exclude={"offset"})
    rows, page = one_page(partial(catalogue.report, caes, **asked), view.offset, SHOWN_ROWS)
    shares = catalogue.shares(caes)
    points = [
        Point(one["day"], round(100 * one["cheapest"] / one["compared"], 1))
        for one in shares
        if one["compared"]
    ]
    return render(
        "catalogue",
        status_of(error),
        rows=rows,
        page=page,
        asked=asked,
        rule=view.model_dump(include={"undercut_by", "margin"}),
        today=shares[-1] if shares else None,
        chart=line_chart({"Cheapest": points}, scale=(0, 100)),
        searched_at_once=rival_search.AT_ONCE,
        form=form,
        error=error,
        **more,
    )


@router.get("")
@router.get("/search")  # Where the links of a search's answer lead.
def report(caes: Caes, view: Annotated[View, Query()]) -> Response:
    try:
        return screen(caes, Form(), view)
    except CaesError as error:
        return screen(caes, Form(), View(q=view.q), error)


@router.post("")
def load(caes: Caes, form: Posted) -> Response:
    try:
        loaded = load_from(caes, form)
    except CaesError as error:
        return screen(caes, form, error=error)
    return screen(caes, Form(), loaded=loaded, replaced=form["replace"], is_sample_list=form["demo"])


def load_from(caes: Caes, form: Form) -> Loaded:
    currency, decimal, sheet, site = (
        plain_string(form[name]).strip() or None for name in ("currency", "decimal", "sheet", "site")
    )
    columns = [f"{name}={form[name].strip()}" for name in CHOSEN_COLUMNS if form[name].strip()]
    if form["demo"]:
        return catalogue.load_demo(caes)
    with uploaded(form.files("file")) as paths:
        if paths:
            return catalogue.load(
                caes, paths[0], columns, currency, decimal, sheet, site, bool(form["replace"])
            )
    if not site:
        raise CaesError("Choose a file, or name your shop.")
    return catalogue.load_shop(caes, site, bool(form["replace"]))


@router.post("/search")
async def search(caes: Caes, form: Posted) -> Response:
    sites = [typed_url(word) or word for word in plain_string(form["sites"]).replace(",", " ").split()]
    try:
        searched = await rival_search.search_some(caes, sites)
    except CaesError as error:
        return await asyncio.to_thread(screen, caes, form, error=error)
    return await asyncio.to_thread(screen, caes, form, searched=searched)


@router.post("/remove")
def remove(caes: Caes, form: Posted) -> Response:
    catalogue.remove(caes, [plain_string(form["sku"])], everything=bool(form["everything"]))
    return see("/catalogue")


@router.get("/product")
def product(caes: Caes, sku: Text, rejected: Text = "") -> Response:
    """`rejected` is the offer that was last taken off, which can be undone."""
    row, prices = catalogue.history(caes, sku)
    series, offers = {"You": prices["own"]}, Counter[str]()
    for rival in row["rivals"]:
        offers[site := rival["site"]] += 1
        series[site if offers[site] == 1 else f"{site} ({offers[site]})"] = prices[rival["key"]]
    lines = {label: [Point(*one) for one in own] for label, own in series.items()}
    return render("catalogue_product", product=row, chart=line_chart(lines), rejected=rejected)


@router.post("/product")
def reject(caes: Caes, form: Posted) -> Response:
    sku, offer = plain_string(form["sku"]), plain_string(form["offer"])
    # It counted before, perhaps only by the user's word, so forgetting that would not bring it back.
    catalogue.decide(caes, sku, offer, same=bool(form["undo"]))
    return see(f"/catalogue/product?{urlencode({'sku': sku, 'rejected': '' if form['undo'] else offer})}")


@router.get("/doubts")
def doubts(caes: Caes, offset: Offset = 0, sku: Text = "", offer: Text = "") -> Response:
    """`sku` and `offer` name the last answer, which can be undone."""
    doubt = next(iter(catalogue.doubts(caes, 1, offset)), None)
    left = sum(share["doubtful"] for share in catalogue.shares(caes)[-1:])
    return render("catalogue_doubts", doubt=doubt, left=left, offset=offset, sku=sku, offer=offer)


@router.post("/doubts")
def answer(caes: Caes, form: Posted, offset: Offset = 0) -> Response:
    named = {name: plain_string(form[name]) for name in ("sku", "offer")}
    catalogue.decide(caes, **named, same=ANSWERS.get(form["same"]))
    return see(
        f"/catalogue/doubts?{urlencode({'offset': offset, **(named if form['same'] in ANSWERS else {})})}"
    )
