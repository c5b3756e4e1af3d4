"""The fields of `product` that an example corrects, and a taught text as the value of one."""

from caes_spiders.fields.asked.taught.cuts import amount_in
from caes_spiders.fields.asked.taught.reading import Found
from caes_spiders.fields.asked.taught.spans import Spans
from caes_spiders.fields.candidates.features import name_words
from caes_spiders.page.money import page_currency, stated_amount
from caes_spiders.schema.taught import TaughtField
from caes_spiders.text.stock import availability_of, stock_status

PRICES = ("price", "regular_price")
# Under these names, a user says what a notice means that the word lists do not know.
NOTICES = {"in stock": "InStock", "out of stock": "OutOfStock"}
CORRECTED = {
    **{name: name for name in ("name", "price", "currency", "availability", "brand", "sku", "mpn", "gtin")},
    "description": "description",
    **dict.fromkeys(("regular price", "former price"), "regular_price"),
    **dict.fromkeys(("stock", *NOTICES), "availability"),
}


def corrected_field(name: str) -> str | None:
    """Return the field of `product` that a name stands for, if any."""
    return CORRECTED.get(" ".join(name.lower().replace("_", " ").split()))


def product_value(examples: list[TaughtField], found: Found, spans: Spans) -> str | None:
    """Return what was read as the field's own kind of value: an amount, a currency's code, "InStock"."""
    field, text = corrected_field(examples[0].name), found.candidate.value
    if field in PRICES:
        is_shown = found.span and not found.place.cut.amount and not found.place.attribute
        return amount_in(spans, found.span, text) if found.span and is_shown else stated_amount(text)
    if field == "currency":
        return page_currency(spans.page, text)
    if field == "availability":
        taught = (
            one
            for one in reversed(examples)
            if any(wording(place.text) == wording(text) for place in one.places)
        )
        return next(
            filter(None, (NOTICES.get(name_words(one.name)) for one in taught)), None
        ) or notice_value(text)
    return text


def notice_value(text: str) -> str | None:
    """Return "InStock" or "OutOfStock" for a notice, or for one of schema.org's values."""
    return availability_of(stock_status(text) or stock_status(name_words(text.rpartition("/")[2])))


def wording(notice: str) -> str:
    return "".join(filter(str.isalpha, notice.lower()))
