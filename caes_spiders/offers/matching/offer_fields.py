"""An offer as the matcher sees it, from the fields that a caller gives."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from caes_spiders.offers.matching.product_names import CONDITIONS, Name, Role, Traits, fold, listed, read_name
from caes_spiders.schema.errors import CaesError

TEXT_FIELDS = ("name", "site", "seller", "brand", "currency", "condition")
CODE_FIELDS = ("gtin", "mpn", "sku")
# A shorter part number is a placeholder, such as "N/A".
LEAST_MPN_LENGTH = 4
LISTING_WORDS = 12
GTIN = re.compile(r"\d{8,14}")


@dataclass(frozen=True, slots=True)
class Offer:
    name: Name
    shop: str | None
    """The site, with the seller where it is a marketplace."""
    brand: str
    gtin: str | None
    mpn: str | None
    sku: str | None
    price: float | None
    currency: str | None


def read_offers(offers: Iterable[Mapping[str, Any]]) -> list[Offer]:
    """Return the offers, or raise an error that names the first bad one."""
    if isinstance(offers, str | bytes | Mapping) or not isinstance(offers, Iterable):
        raise CaesError(
            f'Give a list of offers, such as [{{"name": ..., "site": ...}}], not {type(offers).__name__}.'
        )
    read = []
    for index, fields in enumerate(offers):
        try:
            read.append(read_offer(fields))
        except CaesError as error:
            raise CaesError(f"Offer {index}: {error}") from None
    return read


def read_offer(fields: Mapping[str, Any]) -> Offer:
    check(fields)
    gtin, mpn, sku = (squeezed(fields.get(field)) for field in CODE_FIELDS)
    site, seller = (fields.get("site") or "").strip().lower().removeprefix("www."), fields.get("seller")
    name = name_of(fields)
    is_shop_known = site and (seller or not is_sellers_listing(name))
    return Offer(
        name=name,
        shop=f"{site} {squeezed(seller)}" if is_shop_known else None,
        brand=squeezed(fields.get("brand")),
        gtin=gtin.lstrip("0") or None if GTIN.fullmatch(gtin) else None,
        mpn=mpn if len(mpn) >= LEAST_MPN_LENGTH and mpn != "doesnotapply" else None,
        sku=sku or None,
        price=price_of(fields.get("price")),
        currency=fields.get("currency"),
    )


def is_sellers_listing(name: Name) -> bool:
    """A marketplace's sellers open a title with a boast and fill it with keywords. Their site is no shop."""
    return len(name.words) >= LISTING_WORDS and name.words[0].text in listed("boasts")


def check(fields: object) -> None:
    if not isinstance(fields, Mapping):
        raise CaesError(f'give a dict such as {{"name": ..., "site": ...}}, not {type(fields).__name__}.')
    if "name" not in fields:
        raise CaesError(f'"name" is missing. It has {", ".join(map(repr, fields)) or "no field"}.')
    for field in (*TEXT_FIELDS, *CODE_FIELDS):
        value = fields.get(field)
        if not (value is None or isinstance(value, str) or (field in CODE_FIELDS and isinstance(value, int))):
            raise CaesError(f'"{field}" must be text or None, not {value!r:.40}.')
    attributes = fields.get("attributes") or []
    if not isinstance(attributes, list | tuple) or not all(isinstance(one, Mapping) for one in attributes):
        raise CaesError('"attributes" must be a list of dicts, as extract() gives it.')
    if not isinstance(fields.get("options") or {}, Mapping):
        raise CaesError('"options" must be a dict, such as {"size": "L"}.')


def squeezed(value: str | int | None) -> str:
    return "".join(filter(str.isalnum, fold(str(value).lower()))) if value else ""


def price_of(price: object) -> float | None:
    if price is None or price == "":
        return None
    try:
        amount = float(price if isinstance(price, int | float | Decimal) else str(price))
    except (ValueError, OverflowError):
        raise CaesError(f'"price" must be a number, such as "39.90", not {price!r:.40}.') from None
    return amount if 0 < amount < math.inf else None


def name_of(fields: Mapping[str, Any]) -> Name:
    """Return the offer's name, with what its other fields add: brand, model, capacity, size and traits."""
    stated = stated_values(fields)
    title, brand = fields["name"] or "", fields.get("brand")
    if title and brand and squeezed(brand) not in squeezed(title):
        title = f"{brand} {title}"
    name = read_name(title, colour := stated.get("colour"))
    additions = [
        template.format(stated[key])
        for key, template in (("storage", "{}"), ("size", "size {}"))
        if key in stated and key not in name.quantities
    ]
    # Some shops describe a product in its title, and give its model only apart from it.
    model = str(fields.get("mpn") or stated.get("model") or "")
    if title and not any(word.role in (Role.CODE, Role.NUMBER) for word in name.words):
        additions += [model] if re.search(r"\d", model) else []
    if additions:
        name = read_name(", ".join([title, *additions]), colour)
    # Few titles give the memory, so as a word it would only set this one apart from them.
    if "memory" in stated:
        name = name._replace(quantities=read_name(f"{stated['memory']} ram").quantities | name.quantities)
    condition = (fields.get("condition") or "").lower()
    traits = Traits(
        name.traits.colour or (colour.lower() if colour else None),
        name.traits.carrier or stated.get("carrier"),
        condition if condition in CONDITIONS[1:] else name.traits.condition or condition or None,
    )
    return name._replace(traits=traits)


def stated_values(fields: Mapping[str, Any]) -> dict[str, str]:
    """Return the page's attributes and the variant's options, by their common keys."""
    stated = {
        one["key"]: str(one.get("value", ""))
        for one in reversed(fields.get("attributes") or ())
        if "key" in one and one.get("source") != "text"
    }
    for option, value in (fields.get("options") or {}).items():
        key = str(option).lower()
        stated[{"color": "colour", "capacity": "storage"}.get(key, key)] = str(value)
    return stated
