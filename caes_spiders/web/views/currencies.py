"""The screen of exchange rates."""

from typing import Annotated

from fastapi import APIRouter, Form, Response

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.services import rates
from caes_spiders.web.state import Caes
from caes_spiders.web.templating import render, see

router = APIRouter(prefix="/currencies")

Field = Annotated[Text, Form()]


@router.get("")
def show_rates(caes: Caes) -> Response:
    return render("currencies", rates=rates.listed(caes))


@router.post("")
def set_rate(caes: Caes, currency: Field, worth: Annotated[float, Form()], to: Field) -> Response:
    try:
        rates.put(caes, currency, worth, to)
    except CaesError as error:
        typed = {"currency": currency, "worth": worth, "to": to}
        return render("currencies", 422, rates=rates.listed(caes), error=error, **typed)
    return see("/currencies")


@router.post("/remove")
def remove_rate(caes: Caes, currency: Field) -> Response:
    rates.remove(caes, currency)
    return see("/currencies")
