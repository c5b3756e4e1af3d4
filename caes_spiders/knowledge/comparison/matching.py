"""Offers grouped into products: by GTIN, by brand and MPN, then by name. In doubt they stay apart."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from caes_spiders.knowledge.comparison.names import Name, contradict, is_code, read_name, same_model

# By name alone, offers further apart in price than this are a product and something for it.
MAX_PRICE_RATIO = 4
# Products compared with one offer, which keeps the whole linear.
MAX_RIVALS = 40


class Identity(NamedTuple):
    name: Name
    gtin: str | None
    mpn: str | None


@dataclass(eq=False)
class Group:
    identities: set[Identity] = field(default_factory=set)
    members: list[int] = field(default_factory=list)
    prices: dict[str | None, float] = field(default_factory=dict)


def identity_of(offer: Mapping[str, Any]) -> Identity:
    brand, mpn = (re.sub(r"\W", "", (offer.get(name) or "").lower()) for name in ("brand", "mpn"))
    stated = [
        one for one in reversed(offer.get("attributes", ())) if "key" in one and one["source"] != "text"
    ]
    numbers = {one["key"]: one["number"] for one in stated if "number" in one}
    name = read_name(offer["name"], offer.get("brand"), numbers)
    # Some shops describe a product in its title, and give its model only among its attributes.
    model = offer.get("mpn") or next((one["value"] for one in stated if one["key"] == "model"), "")
    if not re.search(r"\d", name.model) and is_code(model):
        name = read_name(f"{model} {offer['name']}", offer.get("brand"), numbers)
    return Identity(
        name,
        (offer.get("gtin") or "").lstrip("0") or None,
        f"{brand} {mpn}" if brand and len(mpn) > 3 else None,
    )


def match_offers(offers: Sequence[Mapping[str, Any]]) -> list[list[int]]:
    """Return the indexes of each product's offers. Only offers that share a code or a model number meet."""
    identities = [identity_of(offer) for offer in offers]
    index: dict[object, list[Group]] = defaultdict(list)
    groups: list[Group] = []
    # The most telling first, so that a vague name finds all the products that it could mean.
    for number in sorted(
        range(len(offers)), key=lambda n: (identities[n].gtin is None, -len(identities[n].name.traits))
    ):
        identity, offer = identities[number], offers[number]
        group = coded_group(identity, index) or named_group(identity, offer, index)
        if group is None:
            groups.append(group := Group())
        group.members.append(number)
        if offer.get("price"):
            group.prices.setdefault(offer.get("currency"), float(offer["price"]))
        if identity not in group.identities and len(group.identities) < MAX_RIVALS:
            group.identities.add(identity)
            for key in (identity.gtin, identity.mpn, *name_keys(identity.name)):
                if key and group not in index[key][-MAX_RIVALS:]:
                    index[key].append(group)
    return [sorted(group.members) for group in groups]


def name_keys(name: Name) -> Iterator[object]:
    yield from ((name.model, word, name.editions) for word in ([""] if name.is_code else sorted(name.family)))


def fits(identity: Identity, group: Group) -> bool:
    return not any(
        contradict(identity.name, other.name) or codes_differ(identity, other) for other in group.identities
    )


def codes_differ(first: Identity, second: Identity) -> bool:
    """Two GTINs are two products, except for one screen, which resellers and regions label anew."""
    is_one_screen = first.name.is_screen and first.name.model == second.name.model
    return bool(first.gtin and second.gtin and first.gtin != second.gtin and not is_one_screen)


def coded_group(identity: Identity, index: Mapping[object, list[Group]]) -> Group | None:
    for key in filter(None, (identity.gtin, identity.mpn)):
        for group in index.get(key, [])[-MAX_RIVALS:]:
            # Shops word one product in many ways, so beside a shared GTIN only plain facts can contradict.
            if fits(identity, group):
                return group
    return None


def named_group(
    identity: Identity, offer: Mapping[str, Any], index: Mapping[object, list[Group]]
) -> Group | None:
    """Return the one product that the name fits. A name that fits several joins only its own kind."""
    rivals = dict.fromkeys(
        group for key in name_keys(identity.name) for group in index.get(key, [])[-MAX_RIVALS:]
    )
    fitting = [
        group for group in rivals
        if any(same_model(identity.name, other.name) for other in group.identities)
        and fits(identity, group) and is_like_in_price(offer, group)
    ]  # fmt: skip
    alike = [
        group
        for group in fitting
        if any(other.name.traits == identity.name.traits for other in group.identities)
    ]
    return next(iter(alike or (fitting if len(fitting) == 1 else ())), None)


def is_like_in_price(offer: Mapping[str, Any], group: Group) -> bool:
    usual = group.prices.get(offer.get("currency"))
    return (
        not usual
        or not offer.get("price")
        or 1 / MAX_PRICE_RATIO <= float(offer["price"]) / usual <= MAX_PRICE_RATIO
    )
