"""Groups of offers that grow by joining, and the facts that forbid a join whatever the model says."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from caes_spiders.offers.matching.offer_fields import Offer
from caes_spiders.offers.matching.product_names import Role, listed
from caes_spiders.text.quantities import Amounts, amounts_differ

# Offers that differ in one of these are apart even with one GTIN, which some shops give to all their sizes.
FIRM_DIMENSIONS = frozenset({"storage", "count", "size", "mass", "volume", "inches"})
# A name that leaves one of these open may fit several products.
CHOICES = FIRM_DIMENSIONS | {"colour"}
# For one model of appliance, shops give its width or its height, its gross or its net volume, and the load
# that it washes or that it dries.
APPLIANCE_AMOUNTS = {"length": 400, "volume": 30_000, "mass": 3000}
LEAST_MODEL_LENGTH = 5
# Such as "1080p" and "1400rpm", which many models share.
MEASURE = re.compile(r"\d+[a-z]{1,4}")
# Groups that an offer is tried against for one code, which keeps a placeholder code from costing much.
MAX_TRIES = 20


class Edition(NamedTuple):
    """Which of a model's editions a name is of."""

    named: frozenset[str]
    """The words such as "Pro" at the start of the name."""
    mentioned: frozenset[str]
    """Those anywhere in it, since a shop may put its own words first."""
    is_accessory: bool

    def may_be(self, other: "Edition") -> bool:
        has_words = self.named <= other.mentioned and other.named <= self.mentioned
        return has_words and self.is_accessory == other.is_accessory


@dataclass(eq=False, slots=True)
class Group:
    members: list[int]
    shops: set[str]
    codes: set[str]
    editions: set[Edition]
    quantities: dict[str, set[Amounts]]
    claims: dict[Hashable, Hashable]
    """Values of which one product has only one, such as the GTIN of each colour."""

    def differs_in_quantity(self, other: "Group", dimensions: Iterable[str] | None = None) -> bool:
        is_one_model = not self.codes.isdisjoint(other.codes)
        return any(
            amounts_differ(own, theirs) and not (is_one_model and are_of_appliance(dimension, own, theirs))
            for dimension in dimensions or self.quantities
            for theirs in other.quantities.get(dimension, ())
            for own in self.quantities.get(dimension, ())
        )

    def contradicts(self, other: "Group") -> bool:
        fewer, more = sorted((self.claims, other.claims), key=len)
        claims_differ = any(more.get(key, value) != value for key, value in fewer.items())
        editions_differ = self.codes.isdisjoint(other.codes) and not any(
            own.may_be(theirs) for own in self.editions for theirs in other.editions
        )
        return claims_differ or editions_differ or self.differs_in_quantity(other)


class Groups:
    """Every offer's group. At first, those that a user, a code or a shop's own variants put together."""

    def __init__(self, offers: Sequence[Offer], pins: Sequence[Hashable], *, is_exact: bool) -> None:
        self.of = [group_of(index, offer, pins[index]) for index, offer in enumerate(offers)]
        for group, offer in zip(self.of, offers, strict=True) if is_exact else ():
            keep_to_item(group, offer)
        for members in sharing(pins):
            for member in members[1:]:
                self.join(self.of[members[0]], self.of[member])
        for members in chain(sharing(offer.gtin for offer in offers), sharing(map(sku_key, offers))):
            self.join_where_possible(members, may_share_gtin)
        for members in sharing(map(mpn_key, offers)):
            self.join_where_possible(members, may_share_mpn)
        for group in self.all():
            group.claims |= claims_of(
                [offers[member] for member in group.members], group.members[0], is_exact=is_exact
            )
        for members in variant_families(offers):
            self.join_variants(members, offers)

    def all(self) -> list[Group]:
        return list(dict.fromkeys(self.of))

    def join(self, first: Group, second: Group) -> Group:
        if first is second:
            return first
        smaller, larger = sorted((first, second), key=lambda group: len(group.members))
        larger.members += smaller.members
        larger.shops |= smaller.shops
        larger.codes |= smaller.codes
        larger.editions |= smaller.editions
        larger.claims |= smaller.claims
        for dimension, amounts in smaller.quantities.items():
            larger.quantities.setdefault(dimension, set()).update(amounts)
        for member in smaller.members:
            self.of[member] = larger
        return larger

    def join_where_possible(self, members: list[int], may_join: Callable[[Group, Group], bool]) -> None:
        firsts: list[int] = []
        for member in members:
            group = self.of[member]
            fitting = (self.of[first] for first in firsts[-MAX_TRIES:] if may_join(group, self.of[first]))
            if other := next(fitting, None):
                self.join(group, other)
            else:
                firsts.append(member)

    def join_variants(self, members: list[int], offers: Sequence[Offer]) -> None:
        """One shop's variants have SKUs of their own, so those do not keep them apart."""
        key = ("sku", offers[members[0]].shop)
        for member in members[1:]:
            first, other = self.of[members[0]], self.of[member]
            if first is not other:
                claim = other.claims.pop(key, None)
                if not first.contradicts(other):
                    other = self.join(first, other)
                if claim is not None:
                    other.claims.setdefault(key, claim)


def group_of(index: int, offer: Offer, pin: Hashable) -> Group:
    quantities = {dimension: {amounts} for dimension, amounts in offer.name.quantities.items()}
    # "Cola 330 ml" is one can, where "Knife set" may have any number of pieces.
    if "count" not in quantities and ("mass" in quantities or "volume" in quantities):
        quantities["count"] = {(1.0,)}
    # A case and a charger for one phone share all their other words.
    kinds = {word.text.removesuffix("s") for word in offer.name.words if word.role == Role.ACCESSORY}
    if offer.name.is_accessory and kinds:
        quantities["accessory"] = {tuple(sorted(kinds))}
    shops = {offer.shop} if offer.shop else set()
    words = (
        word.meaning
        for word in offer.name.words
        if word.role == Role.CODE and not MEASURE.fullmatch(word.meaning)
    )
    codes = {code for code in (*words, offer.gtin, offer.mpn) if code and len(code) >= LEAST_MODEL_LENGTH}
    mentioned = listed("firm_editions").intersection(word.meaning for word in offer.name.words)
    editions = {Edition(offer.name.editions, mentioned, offer.name.is_accessory)}
    return Group([index], shops, codes, editions, quantities, {} if pin is None else {"pin": pin})


def keep_to_item(group: Group, offer: Offer) -> None:
    """Let colour and carrier keep items apart. Their model weighs unclear amounts itself."""
    colour, carrier, _ = offer.name.traits
    group.editions = {edition._replace(is_accessory=False) for edition in group.editions}
    group.quantities = {
        dimension: stated
        for dimension, stated in group.quantities.items()
        if dimension in ("accessory", "memory")
        or (dimension in FIRM_DIMENSIONS and all(len(one) == 1 for one in stated))
    }
    # Of several colours, shops name different ones.
    if len(set(words := (colour or "").split()) - listed("shades")) == 1:
        group.quantities["colour"] = {tuple(sorted(words))}
    if carrier:
        group.claims["carrier"] = carrier


def are_of_appliance(dimension: str, first: Amounts, second: Amounts) -> bool:
    least = APPLIANCE_AMOUNTS.get(dimension)
    return least is not None and all(float(amounts[-1]) >= least for amounts in (first, second))


def may_share_gtin(first: Group, second: Group) -> bool:
    pins = {first.claims.get("pin"), second.claims.get("pin")} - {None}
    return len(pins) < 2 and not first.differs_in_quantity(second, FIRM_DIMENSIONS)


def may_share_mpn(first: Group, second: Group) -> bool:
    """A shop may give one part number to a whole range."""
    return first is second or (first.shops.isdisjoint(second.shops) and not first.contradicts(second))


def sharing(keys: Iterable[Hashable]) -> Iterator[list[int]]:
    """Yield the indexes that have each key, where there are several. `None` is no key."""
    members = defaultdict(list)
    for index, key in enumerate(keys):
        if key is not None:
            members[key].append(index)
    return (indexes for indexes in members.values() if len(indexes) > 1)


def mpn_key(offer: Offer) -> Hashable:
    return (offer.brand, offer.mpn) if offer.brand and offer.mpn else None


def sku_key(offer: Offer) -> Hashable:
    """The key has the name, since some shops give all their pages one SKU."""
    return (offer.shop, offer.sku, offer.name.words) if offer.shop and offer.sku else None


def claims_of(offers: list[Offer], group: int, *, is_exact: bool) -> dict[Hashable, Hashable]:
    """Return what no other group of the same product can have too, for offers that share their codes."""
    claims: dict[Hashable, Hashable] = {
        ("sku", offer.shop): group for offer in offers if offer.shop and offer.sku
    }
    coded = [offer.name.traits for offer in offers if offer.gtin]
    # A shop that refurbishes gives its own GTIN. One offer's colour stands for those that state none.
    new = [traits for traits in coded if traits.condition in (None, "new")]
    if is_exact:
        return claims | ({"gtin": group} if new else {})
    stated = [traits for traits in new if traits.colour] or new
    return claims | {("gtin", traits.colour, traits.carrier): group for traits in stated}


def variant_families(offers: Sequence[Offer]) -> Iterator[list[int]]:
    """Yield the offers of one shop whose names differ only in colour, carrier or condition."""
    for members in sharing((offer.shop, telling_words(offer)) if offer.shop else None for offer in offers):
        family = [offers[member] for member in members]
        codes = defaultdict(set)
        for member, offer in zip(members, family, strict=True):
            colour, carrier, condition = offer.name.traits
            codes[colour, carrier, condition or "new"].add(offer.sku or member)
        # A shop that gives two offers the very same name is describing them, not naming them.
        if family[0].name.words and all(len(skus) == 1 for skus in codes.values()):
            yield members


def telling_words(offer: Offer) -> frozenset[str]:
    return frozenset(word.meaning for word in offer.name.words if word.role != Role.NOISE)
