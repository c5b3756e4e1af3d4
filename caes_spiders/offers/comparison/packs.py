"""One thing in packs of different sizes: six cans and 24, or 500 g of coffee and 1 kg."""

from dataclasses import replace

from caes_spiders.offers.matching.offer_fields import Offer
from caes_spiders.offers.matching.product_names import Name, Role, listed
from caes_spiders.text.quantities import is_close

CONTENTS = ("mass", "volume")
PACK = ("count", *CONTENTS)


def has_pack(name: Name) -> bool:
    return not name.quantities.keys().isdisjoint(PACK)


def amount_of(name: Name, dimension: str) -> float | None:
    """Of two amounts, the larger is the whole pack's. "Cola 330 ml" is one can."""
    amounts = name.quantities.get(dimension) or ((1.0,) if dimension == "count" and has_pack(name) else ())
    return float(amounts[0]) if amounts else None


def ratio_in(own: Name, other: Name, dimension: str) -> float:
    first, second = amount_of(own, dimension), amount_of(other, dimension)
    return second / first if first and second and not is_close(first, second) else 1


def pack_ratio(own: Name, other: Name) -> float:
    """Return how many of the first pack the second holds."""
    # What has a model number is a device, whose litres and kilograms are not used up.
    is_device = any(word.role == Role.CODE and word in other.words for word in own.words)
    is_weighed = is_sold_by_amount(own, other) or not is_device
    contents = next((one for one in CONTENTS if one in own.quantities and one in other.quantities), None)
    return ratio_in(own, other, "count") * (ratio_in(own, other, contents) if contents and is_weighed else 1)


def is_sold_by_amount(*names: Name) -> bool:
    meanings = {word.meaning for name in names for word in name.words}
    return bool(meanings & listed("sold_by_amount")) and meanings.isdisjoint(listed("containers"))


def is_surely_more_of_it(own: Name, other: Name) -> bool:
    """Two kilograms of coffee are twice one. A 2 kg dumbbell is not, nor a set of ten knives twice five."""
    if any(word.meaning in listed("assortments") for word in (*own.words, *other.words)):
        return False
    return is_sold_by_amount(own, other) or all(ratio_in(own, other, one) == 1 for one in CONTENTS)


def without_pack(offer: Offer) -> Offer:
    """Return an offer as its name alone describes it, less the size of its pack."""
    name = offer.name
    words = tuple(
        word for word in name.words if not (word.role == Role.QUANTITY and word.meaning.endswith(PACK))
    )
    plain = name._replace(
        words=words,
        quantities={dimension: one for dimension, one in name.quantities.items() if dimension not in PACK},
        text=" ".join([*(word.text for word in words), name.traits.colour or ""]),
    )
    return replace(offer, name=plain, shop=None, gtin=None, mpn=None, sku=None, price=None)


def units_in(name: Name) -> tuple[float, str] | None:
    """Return how many kilograms, litres or pieces a pack holds, where it is sold by those."""
    count = amount_of(name, "count") or 1
    for dimension, unit in zip(CONTENTS, ("kg", "l"), strict=True):
        if (amount := amount_of(name, dimension)) and (count > 1 or is_sold_by_amount(name)):
            return count * amount / 1000, unit
    return (count, "piece") if count > 1 else None
