"""Which offers are of which of the user's items, and how sure that is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from typing import NamedTuple

from caes_spiders.offers.catalogue.standing import compared_price
from caes_spiders.offers.comparison.members import Member
from caes_spiders.offers.comparison.packs import (
    amount_of,
    has_pack,
    is_surely_more_of_it,
    pack_ratio,
    without_pack,
)
from caes_spiders.offers.matching import EXACT, scored_pairs
from caes_spiders.offers.matching.groups import Groups
from caes_spiders.offers.matching.linkage import Linkage
from caes_spiders.offers.matching.offer_fields import Offer, read_offer
from caes_spiders.offers.matching.product_names import Name, Role
from caes_spiders.offers.rates import Rates
from caes_spiders.schema.catalogue import Item

# A match counts from the first probability, and is put to the user from the second.
SURE, DOUBTFUL = 0.5, 0.1
# A rival that is this many times cheaper or dearer may well sell something else.
SUSPECT_RATIO = 2.5
TELLING = (Role.PLAIN, Role.CODE, Role.NUMBER, Role.EDITION, Role.KIND)


class Match(NamedTuple):
    matched_by: str
    probability: float
    is_sure: bool
    pack_ratio: float = 1


Matches = dict[tuple[int, int], Match]
"""By the index of the item, and that of the offer."""


def find_matches(
    items: Sequence[Item], members: Sequence[Member], linked: Mapping[int, list[list[int]]], rates: Rates
) -> Matches:
    """`linked` has, for an item, the offers at each of the rivals' URLs that the user gave for it."""
    own = list(map(as_offer, items))
    others = [member.read for member in members]
    matches = dict(same_items(own, others))
    matches = dict(other_packs(own, others, matches)) | matches
    for (item, offer), match in matches.items():
        price = compared_price(items[item], members[offer].offer, match.pack_ratio, rates)
        is_far = price and not 1 / SUSPECT_RATIO < float(price) / float(items[item].price) < SUSPECT_RATIO
        if is_far and match.matched_by == "name":
            matches[item, offer] = match._replace(is_sure=False)
    for item, pages in linked.items():
        for variants in pages:
            # Of a page's several variants, the user means the one that is like the item.
            sure = [offer for offer in variants if (item, offer) in matches and matches[item, offer].is_sure]
            meant = sure or [offer for offer in variants if (item, offer) in matches] or variants
            for offer in meant:
                ratio = pack_ratio(own[item].name, others[offer].name)
                matches[item, offer] = Match("url", 1, bool(sure) or len(meant) == 1, ratio)
    return matches


def same_items(own: Sequence[Offer], others: Sequence[Offer]) -> Iterator[tuple[tuple[int, int], Match]]:
    for (item, offer), (probability, is_sure) in likely_pairs(own, others).items():
        first, second = own[item], others[offer]
        if (first.gtin and first.gtin == second.gtin) or (is_sure and first.mpn and first.mpn == second.mpn):
            yield (item, offer), Match("code", 1, is_sure)
        else:
            # "Socks" may or may not be the rival's "Socks, 3 pairs".
            counts = {amount_of(one.name, "count") or 1 for one in (first, second)}
            yield (
                (item, offer),
                Match(
                    "name",
                    probability,
                    is_sure and len(counts) == 1 and not is_reworded(first.name, second.name),
                ),
            )


def other_packs(
    own: Sequence[Offer], others: Sequence[Offer], exact: Matches
) -> Iterator[tuple[tuple[int, int], Match]]:
    """Yield the matches with packs of other sizes, from the shops that do not sell the item's own."""
    sold = {(item, others[offer].shop) for (item, offer), match in exact.items() if match.is_sure}
    items, offers = (
        [place for place, one in enumerate(side) if has_pack(one.name)] for side in (own, others)
    )
    unpacked = likely_pairs(
        [without_pack(own[one]) for one in items], [without_pack(others[one]) for one in offers]
    )
    for (first, second), (probability, is_sure) in unpacked.items():
        item, offer = items[first], offers[second]
        names = own[item].name, others[offer].name
        if (ratio := pack_ratio(*names)) != 1 and (item, others[offer].shop) not in sold:
            is_plain = is_surely_more_of_it(*names) and not is_reworded(*names)
            yield (item, offer), Match("name", probability, is_sure and is_plain, ratio)


def is_reworded(own: Name, other: Name) -> bool:
    """Tell whether each name has a word that the other lacks, as two flavours do, and no code joins them."""

    def has_own_word(name: Name, beside: Name) -> bool:
        known = " ".join(
            [*(word.meaning for word in beside.words), "".join(word.text for word in beside.words)]
        )
        return any(
            word.role in TELLING and word.meaning.removesuffix("s") not in known for word in name.words
        )

    has_code = any(word.role == Role.CODE and word in other.words for word in own.words)
    return not has_code and has_own_word(own, other) and has_own_word(other, own)


def likely_pairs(own: Sequence[Offer], others: Sequence[Offer]) -> dict[tuple[int, int], tuple[float, bool]]:
    """Return the probability of each likely pair of an item and an offer, and whether they are one group."""
    if not (own and others):
        return {}
    offers, count = [*own, *others], len(own)
    sides, probabilities = scored_pairs(offers, EXACT)
    alone, groups = (Groups(offers, [None] * len(offers), is_exact=True) for _ in range(2))
    Linkage(groups, sides, probabilities, SURE).run()
    is_likely = (sides[0] < count) & (sides[1] >= count) & (probabilities >= DOUBTFUL)
    chances = dict(
        zip(map(tuple, sides.T[is_likely].tolist()), probabilities[is_likely].tolist(), strict=True)
    )
    items_of = defaultdict(list)
    for item in range(count):
        items_of[groups.of[item]].append(item)
    doubtful = {
        (item, offer - count): (probability, False)
        for (item, offer), probability in chances.items()
        if groups.of[offer] not in items_of and not alone.of[item].contradicts(alone.of[offer])
    }
    return doubtful | {
        (item, offer - count): (chances.get((item, offer), SURE), True)
        for offer in range(count, len(offers))
        for item in items_of.get(groups.of[offer], ())
    }


def decided_match(item: Item, member: Member) -> Match:
    """Return the match that the user has confirmed."""
    return Match("user", 1, is_sure=True, pack_ratio=pack_ratio(as_offer(item).name, member.read.name))


def as_offer(item: Item) -> Offer:
    return read_offer(asdict(item) | {"site": "catalogue", "sku": item.key})
