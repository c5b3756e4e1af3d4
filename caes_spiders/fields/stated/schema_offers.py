"""schema.org's Offer, with its aggregates and its price specifications."""

import re
from datetime import UTC, datetime

from caes_spiders.fields.stated.stated_offer import (
    MAX_OFFERS,
    Offer,
    condition_of,
    short_value,
    status_of,
)
from caes_spiders.page import Page
from caes_spiders.page.declared import Thing, number_at, text_at, types_of
from caes_spiders.page.money import page_currency, stated_amount
from caes_spiders.schema.result import OtherPrice
from caes_spiders.text.gtin import valid_gtin

GTIN_NAMES = ("gtin13", "gtin", "gtin12", "gtin14", "gtin8", "isbn", "ean", "upc")
OWN_FORMER_PRICE = re.compile(r"Strikethrough|RegularPrice", re.IGNORECASE)
LIST_PRICE = re.compile(r"ListPrice|SRP", re.IGNORECASE)
NOT_A_PRICE = frozenset({"DeliveryChargeSpecification", "PaymentChargeSpecification"})
RECURRING = re.compile(r"Installment|Subscription|Downpayment|LeaseOut")
ISO_DAY = re.compile(r"\d{4}-\d\d-\d\d")
BILLING = ("billingDuration", "billingIncrement", "leaseLength")
# UN/CEFACT's codes for one piece, and for spans of time.
PIECE_UNITS, TIME_UNITS = ("C62", "H87", "EA", "PCE", "NAR"), ("MON", "WEE", "DAY", "ANN")
# And its codes for measures, in grams or millilitres.
MEASURES = {"KGM": 1000, "KG": 1000, "LTR": 1000, "L": 1000, "CLT": 10, "CL": 10, "MGM": 0.001}


def offer_things(page: Page, product: Thing) -> list[Thing]:
    """Return a product's offers, with those inside an aggregate in its place."""
    parts = page.declared.parts
    found = []
    for offer in (parts(product, "offers") or parts(product, "offerDetails"))[:MAX_OFFERS]:
        shared = {name: offer[name] for name in ("priceCurrency", "availability") if name in offer}
        inner = [shared | part for part in parts(offer, "offers")[:MAX_OFFERS]]
        found += inner if any("price" in one or "priceSpecification" in one for one in inner) else [offer]
    return found[:MAX_OFFERS]


def read_offer(page: Page, product: Thing, offer: Thing) -> Offer:
    """Return the terms of an offer, with the codes of the product or variant that it is for."""
    specifications = page.declared.parts(offer, "priceSpecification")
    signs = (text_at(part, "priceCurrency", "currency") for part in (offer, *specifications))
    currency = page_currency(page, next(filter(None, signs), None))
    things = (product, offer)
    read = Offer(
        path=("offers",),
        name=text_at(product, "name") or text_at(offer, "name"),
        url=page.absolute(text_at(offer, "url") or text_at(product, "url") or variant_id(things)),
        currency=currency,
        stock_status=status_of(text_at(offer, "availability")),
        sku=first_value(things, "sku"),
        mpn=first_value(things, "mpn"),
        gtin=next(
            filter(None, (valid_gtin(text_at(one, name)) for one in things for name in GTIN_NAMES)), None
        ),
        condition=condition_of(text_at(offer, "itemCondition") or text_at(product, "itemCondition")),
        seller=name_at(page, offer, "seller") or name_at(page, offer, "offeredBy"),
        things=(offer, product),
    )
    add_prices(page, read, offer, specifications)
    return read


def add_prices(page: Page, read: Offer, offer: Thing, specifications: list[Thing]) -> None:
    """Sort an offer's amounts into its price, its former price and its prices on other terms."""
    plain = []
    prices = [one for one in specifications if NOT_A_PRICE.isdisjoint(types_of(one))]
    # A saved page's dates have all passed, so a price lapses only beside one that holds.
    holding = [one for one in prices if is_valid_today(one)]
    if not any("priceType" not in one and price_kind(page, one) is None for one in holding):
        holding = prices
    for terms in (offer, *holding):
        if not (amount := stated_amount(text_at(terms, "price", "lowPrice", "minPrice"), read.currency)):
            continue
        price_type = text_at(terms, "priceType") or ""
        if OWN_FORMER_PRICE.search(price_type):
            read.regular_price = amount
        elif LIST_PRICE.search(price_type):
            read.regular_price = read.regular_price or amount
        elif kind := price_kind(page, terms) or price_kind(page, offer):
            read.other_prices.append(OtherPrice(kind=kind, price=amount, label=price_label(page, terms)))
        else:
            plain.append((terms, amount))
            read.other_prices += reference_price(page, terms, amount)
    # An offer's own price often repeats one of its specifications, which says what that is.
    qualified = {float(other["price"]) for other in read.other_prices if other["kind"] != "unit"}
    plain = [
        (terms, amount) for terms, amount in plain if terms is not offer or float(amount) not in qualified
    ]
    plain.sort(key=lambda one: (is_net(one[0]), one[0] is not offer and "validThrough" not in one[0]))
    if plain:
        terms, read.price = plain[0]
        read.is_lowest = "price" not in terms
        net = [amount for terms, amount in plain if is_net(terms) and float(amount) < float(read.price)]
        read.other_prices += [OtherPrice(kind="net", price=amount, label=None) for amount in net[:1]]


def is_valid_today(terms: Thing) -> bool:
    today = datetime.now(UTC).date().isoformat()
    first, last = (
        ISO_DAY.match(day or "")
        for day in (text_at(terms, "validFrom"), text_at(terms, "validThrough", "priceValidUntil"))
    )
    return (not first or first[0] <= today) and (not last or today <= last[0])


def is_net(terms: Thing) -> bool:
    stated = terms.get("valueAddedTaxIncluded")
    return stated is False or (text_at(terms, "valueAddedTaxIncluded") or "").lower().endswith("false")


def price_kind(page: Page, terms: Thing) -> str | None:
    """Return the kind of a price that is not what anyone pays for one item."""
    if terms.get("validForMemberTier") or "member" in (text_at(terms, "eligibleCustomerType") or "").lower():
        return "member"
    stated = f"{text_at(terms, 'priceComponentType')} {text_at(terms, 'businessFunction')}"
    measure = next(iter(page.declared.parts(terms, "referenceQuantity")), {})
    unit = text_at(measure, "unitCode", "unitText") or text_at(terms, "unitCode")
    if RECURRING.search(stated) or any(map(terms.get, BILLING)) or unit in TIME_UNITS:
        return "instalment"
    quantities = page.declared.parts(terms, "eligibleQuantity")
    if any((number_at(quantity, "minValue", "value") or 1) > 1 for quantity in quantities):
        return "bulk"
    # With a `valueReference`, the quantity is the whole pack's, and so is the price.
    is_measured = (
        "valueReference" not in measure
        and unit
        and unit not in PIECE_UNITS
        and "Offer" not in types_of(terms)
    )
    return "unit" if is_measured else None


def reference_price(page: Page, terms: Thing, amount: str) -> list[OtherPrice]:
    """Return a pack's price by the measure that its `referenceQuantity` refers to, such as 100 ml."""
    for pack in page.declared.parts(terms, "referenceQuantity")[:1]:
        for base in page.declared.parts(pack, "valueReference")[:1]:
            sizes = [
                (number_at(one, "value") or 0, text_at(one, "unitCode", "unitText") or "")
                for one in (pack, base)
            ]
            whole, part = (size * MEASURES.get(unit.upper(), 1) for size, unit in sizes)
            if whole and part:
                label = f"{sizes[1][0]:g} {sizes[1][1]}".strip()
                return [OtherPrice(kind="unit", price=f"{float(amount) * part / whole:.2f}", label=label)]
    return []


def price_label(page: Page, terms: Thing) -> str | None:
    measure = next(iter(page.declared.parts(terms, "referenceQuantity")), {})
    words = filter(None, (text_at(measure, "value"), text_at(measure, "unitText", "unitCode")))
    return text_at(terms, "name") or name_at(page, terms, "validForMemberTier") or " ".join(words) or None


def variant_id(things: tuple[Thing, ...]) -> str | None:
    """Return an id that is a URL with a query, as variants without a `url` have."""
    return next((one for thing in things if "?" in (one := text_at(thing, "@id") or "")), None)


def first_value(things: tuple[Thing, ...], name: str) -> str | None:
    return next(filter(None, (short_value(text_at(thing, name)) for thing in things)), None)


def name_at(page: Page, thing: Thing, name: str) -> str | None:
    """Return the name of what a property holds or refers to, or its text."""
    return first_value(tuple(page.declared.parts(thing, name)), "name") or short_value(text_at(thing, name))
