"""The changes between two sightings of a product."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import cast

from caes_spiders.offers.changes.memory import Known, Sighting
from caes_spiders.schema.blank import blank
from caes_spiders.schema.change import Change, Kind

# A price that is multiplied or divided by this much may have been misread, or mistyped by the shop.
SUSPECT_RATIO = 10


def product_changes(last: Known, now: Known, *, may_vanish: bool) -> tuple[Known, list[Change]]:
    """Return what is known after a sighting, and what changed. Like is compared with like where possible."""
    if last.offers and now.offers:
        offers, changes = variant_changes(last.offers, now.offers, may_vanish=may_vanish)
        return replace(now, offers=offers), changes
    if last.offers and now.record:
        return listed_changes(last, now, now.record)
    (old,), new = last.sightings, now.sightings
    # A record may stand for any of several variants.
    same = now.record or (None if new[1:] else new[0])
    changes = [one | {"key": new[0]["key"]} for one in movements(old, same)] if same else []
    offers = now.offers if now.offers[1:] else [completed(one, old) for one in now.offers]
    return replace(now, offers=offers, record=now.record and completed(now.record, old)), changes


def listed_changes(last: Known, now: Known, record: Sighting) -> tuple[Known, list[Change]]:
    """Only a list has shown the product again. It speaks for the page where the two used to agree."""
    offer, *others = last.offers
    if others or (
        last.record and (any(movements(offer, last.record)) or not any(movements(last.record, record)))
    ):
        return replace(now, offers=last.offers), []
    listed = completed(record, offer)
    values = offer | {"price": listed["price"], "currency": listed["currency"], "lowest": listed["lowest"]}
    values |= {"availability": listed["availability"], "seen_at": record["seen_at"]}
    return replace(now, offers=[values]), list(movements(offer, record))


def variant_changes(
    old: Sequence[Sighting], new: Sequence[Sighting], *, may_vanish: bool
) -> tuple[list[Sighting], list[Change]]:
    # Variants that were not read one time, or are read for the first, have not come or gone.
    if old[1:] and not any(one["variant"] for one in new):
        return list(old), []
    were_read = any(one["variant"] for one in old) or not new[0]["variant"]
    earlier, missing = paired(old, new)
    offers: list[Sighting] = []
    changes: list[Change] = []
    for offer, before in zip(new, earlier, strict=True):
        offers.append(completed(offer, before or offer))
        changes += (
            movements(before, offer) if before else [change("new", offer, None, offer["price"])] * were_read
        )
    if not may_vanish:
        return offers + missing, changes
    return offers, changes + [change("vanished", offer, offer["price"], None) for offer in missing]


def paired(old: Sequence[Sighting], new: Sequence[Sighting]) -> tuple[list[Sighting | None], list[Sighting]]:
    """Return the earlier sighting of each new one, and the old ones that have no successor."""
    missing = {tuple(one["identity"]): one for one in old}
    earlier = [missing.pop(tuple(one["identity"]), None) for one in new]
    # Which offer went by a vaguer identity before? One whose price is unchanged, or else the selected one.
    prices = {one["price"] for one in missing.values()}
    unpaired = [place for place, before in enumerate(earlier) if not before]
    for place in sorted(unpaired, key=lambda place: new[place]["price"] not in prices):
        if alike := [key for key, one in missing.items() if may_be_same(one, new[place])]:
            best = next((key for key in alike if missing[key]["price"] == new[place]["price"]), alike[0])
            earlier[place] = missing.pop(best)
    return earlier, list(missing.values())


def may_be_same(old: Sighting, new: Sighting) -> bool:
    """Tell whether two identities differ only in what one of them leaves unsaid."""
    variants, conditions, sellers = zip(old["identity"], new["identity"], strict=True)
    same_variant = not all(variants) or old["variant"] == new["variant"]
    return same_variant and (not all(sellers) or sellers[0] == sellers[1]) and conditions[0] == conditions[1]


def completed(offer: Sighting, earlier: Sighting) -> Sighting:
    """Return the offer with what was last known where it says nothing, so that a gap hides no change."""
    priced = earlier if hides_price(offer) else offer
    lows = [offer["price"], None if changes_currency(earlier, offer) else earlier["lowest"]]
    return offer | {
        "price": priced["price"],
        "currency": priced["currency"],
        "availability": offer["availability"] or earlier["availability"],
        "lowest": min(filter(None, lows), key=Decimal, default=None),
    }


def hides_price(offer: Sighting) -> bool:
    """Many shops show no price for what is sold out."""
    return not offer["price"] and offer["availability"] == "OutOfStock"


def changes_currency(old: Sighting, new: Sighting) -> bool:
    return bool(old["currency"] and new["currency"] and old["currency"] != new["currency"])


def movements(old: Sighting, new: Sighting) -> Iterator[Change]:
    before, after = (Decimal(offer["price"]) if offer["price"] else None for offer in (old, new))
    other_currency, now = changes_currency(old, new), completed(new, old)
    if (before != after or other_currency) and not hides_price(new):
        jumps = is_jump(old["price"], new["price"])
        is_lowest = bool(after and old["lowest"] and after < Decimal(old["lowest"]) and not other_currency)
        moved = change("price", now, old["price"], new["price"])
        yield moved | {
            "old_currency": old["currency"],
            "suspect": jumps or other_currency,
            "lowest_ever": is_lowest,
        }
    if old["availability"] != new["availability"] and old["availability"] and new["availability"]:
        yield change("stock", now, old["availability"], new["availability"])


def arrivals(now: Known) -> Iterator[Change]:
    for offer in now.sightings:
        jumps = is_jump(now.record and now.record["price"], now.sightings[0]["price"])
        yield change("new", offer, None, offer["price"]) | {"suspect": jumps}


def is_jump(old: str | None, new: str | None) -> bool:
    prices = sorted(Decimal(price) for price in (old, new) if price)
    return len(prices) == 2 and prices[1] >= SUSPECT_RATIO * prices[0]


def is_doubtful(change: Change, now: Known) -> bool:
    """Tell whether a change rests on a value that may have been misread, or on one that was not read."""
    field = {"price": "price", "new": "price", "stock": "availability"}.get(change["change"])
    is_withdrawn = change["change"] in ("vanished", "price") and not change["new"]
    return change["suspect"] or is_withdrawn or any(field in one["doubtful"] for one in now.sightings)


def change(kind: Kind, offer: Sighting, old: str | None, new: str | None) -> Change:
    shared = {name: value for name, value in offer.items() if name in Change.__annotations__}
    flags = {"suspect": False, "lowest_ever": False}
    return cast(
        Change,
        blank(Change)
        | shared
        | flags
        | {"change": kind, "old": old, "new": new, "old_currency": offer["currency"]},
    )
