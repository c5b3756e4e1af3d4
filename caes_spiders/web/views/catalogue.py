"""The Catalogue's screens: the report, one product, and the queue of doubtful matches."""

from collections import Counter
from functools import partial
from urllib.parse import urlencode

from fastapi import APIRouter, Response

from caes_spiders.schema.catalogue import Loaded
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.plain import plain_string
from caes_spiders.services import catalogue
from caes_spiders.services.uploads import uploaded
from caes_spiders.web.forms import Form, Posted
from caes_spiders.web.line_chart import Point, line_chart
from caes_spiders.web.screen_pages import Offset, one_page
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see

router = APIRouter(prefix="/catalogue")

SHOWN_ROWS = 50
CHOSEN_COLUMNS = ("name", "price", "sku", "cost")
ANSWERS = {"yes": True, "no": False}


@router.get("")
def report(
    caes: Caes,
    q: Text = "",
    sort: catalogue.Order = "gap_percent",
    descending: bool = True,
    offset: Offset = 0,
) -> Response:
    return render("catalogue", **report_values(caes, q, sort, descending, offset), form=Form())


def report_values(
    caes: Caes, q: str = "", sort: catalogue.Order = "gap_percent", descending: bool = True, offset: int = 0
) -> dict[str, object]:
    report = partial(catalogue.report, caes, q=q, sort=sort, descending=descending)
    rows, page = one_page(report, offset, SHOWN_ROWS)
    shares = catalogue.shares(caes)
    points = [
        Point(one["day"], round(100 * one["cheapest"] / one["compared"], 1)) for one in shares if one["compared"]
    ]
    return {
        "rows": rows,
        "page": page,
        "asked": {"q": q, "sort": sort, "descending": int(descending)},
        "today": shares[-1] if shares else None,
        "chart": line_chart({"Cheapest": points}, scale=(0, 100)),
    }


@router.post("")
def load(caes: Caes, form: Posted) -> Response:
    try:
        loaded = load_from(caes, form)
    except CaesError as error:
        return render("catalogue", 422, **report_values(caes), form=form, error=str(error))
    return render("catalogue", **report_values(caes), form=Form(), loaded=loaded)


def load_from(caes: Caes, form: Form) -> Loaded:
    typed = {
        name: plain_string(form[name]).strip() or None for name in ("currency", "decimal", "sheet", "site")
    }
    columns = [f"{name}={form[name].strip()}" for name in CHOSEN_COLUMNS if form[name].strip()]
    if form["demo"]:
        return catalogue.load_demo(caes)
    with uploaded(form.files("file")) as paths:
        if paths:
            return catalogue.load(
                caes, paths[0], columns, typed["currency"], typed["decimal"], typed["sheet"], typed["site"]
            )
    if not typed["site"]:
        raise CaesError("Choose a file, or name your shop.")
    return catalogue.load_shop(caes, typed["site"])


@router.get("/product")
def product(caes: Caes, sku: Text) -> Response:
    row, prices = catalogue.history(caes, sku)
    series, offers = {"You": prices["own"]}, Counter[str]()
    for rival in row["rivals"]:
        offers[site := rival["site"]] += 1
        series[site if offers[site] == 1 else f"{site} ({offers[site]})"] = prices[rival["key"]]
    lines = {label: [Point(*one) for one in own] for label, own in series.items()}
    return render("catalogue_product", product=row, chart=line_chart(lines))


@router.post("/product")
def reject(caes: Caes, form: Posted) -> Response:
    catalogue.decide(caes, plain_string(form["sku"]), plain_string(form["offer"]), same=False)
    return see(f"/catalogue/product?{urlencode({'sku': form['sku']})}")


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
