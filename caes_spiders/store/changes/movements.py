"""The changes from what was known of each product to what a run saw."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from decimal import Decimal

from caes_spiders.offers.identity import Identity
from caes_spiders.schema.change import Change, Kind
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.store.changes.sightings import SeenProduct, Sightings
from caes_spiders.store.offers import as_listed

Offers = dict[Identity, StoredOffer]

# A price that is multiplied or divided by this much may have been misread, or mistyped by the shop.
SUSPECT_RATIO = 10


def advance(known: Mapping[str, SeenProduct], seen: Sightings) -> tuple[dict[str, SeenProduct], list[Change]]:
    """Return what is known after a run, and what the run found changed."""
    after, changes = {}, []
    for product, now in seen.products.items():
        last = known.get(product)
        may_vanish = not (seen.run.is_incomplete or (last and last.own_pages & seen.failed))
        after[product], moved = product_changes(last, now, may_vanish=may_vanish)
        changes += moved
    for product in known.keys() - seen.products.keys():
        if kind := seen.absence(product, known[product]):
            changes += [change(kind, offer, offer["price"], None) for offer in offers_of(known[product])]
        else:
            after[product] = known[product]
    return after, changes


def offers_of(product: SeenProduct) -> list[StoredOffer]:
    return [*product.offers.values()] or ([product.record] if product.record else [])


def product_changes(
    last: SeenProduct | None, now: SeenProduct, *, may_vanish: bool
) -> tuple[SeenProduct, list[Change]]:
    """Compare like with like where possible, since a list and a page may state a price differently."""
    if last is None:
        return now, [change("new", offer, None, offer["price"]) for offer in offers_of(now)]
    if last.offers and now.offers:
        offers, changes = variant_changes(last.offers, now.offers, may_vanish=may_vanish)
        told = [one for one in changes if last.run.kept_variants or one["change"] != "new"]
        return replace(now, offers=offers), told
    if last.offers and now.record:
        offers, changes = listed_changes(last, now.record)
        return replace(now, offers=offers, pages=last.pages | now.pages), changes
    (old,), new = offers_of(last), offers_of(now)
    # A record may stand for any of several variants.
    same = now.record or (None if new[1:] else new[0])
    changes = list(movements(old, same)) if same else []
    record = completed(now.record, old) if now.record else None
    return replace(now, record=record), [one | {"key": new[0]["key"]} for one in changes]


def listed_changes(last: SeenProduct, record: StoredOffer) -> tuple[Offers, list[Change]]:
    """Return a product page's offers and their changes, when only a list has shown the product again."""
    (identity, offer), *others = last.offers.items()
    if others or (last.record and not any(movements(last.record, record))):
        return last.offers, []
    listed = completed(as_listed(offer, record), offer)
    return {identity: listed}, [one | {"key": record["key"]} for one in movements(offer, listed)]


def variant_changes(old: Offers, new: Offers, *, may_vanish: bool) -> tuple[Offers, list[Change]]:
    earlier, missing = paired(old, new)
    changes = [change("new", new[one], None, new[one]["price"]) for one in new if one not in earlier]
    changes += [moved for one, offer in earlier.items() for moved in movements(offer, new[one])]
    offers = {one: completed(offer, earlier.get(one, offer)) for one, offer in new.items()}
    if not may_vanish:
        return offers | missing, changes
    return offers, changes + [change("vanished", offer, offer["price"], None) for offer in missing.values()]


def paired(old: Offers, new: Offers) -> tuple[Offers, Offers]:
    """Return each new identity's earlier offer, and the old offers that have no successor."""
    earlier = {identity: old[identity] for identity in new if identity in old}
    missing = {identity: offer for identity, offer in old.items() if identity not in new}
    # Which offer went by a vaguer identity before? One whose price is unchanged, or else the selected one.
    prices = {offer["price"] for offer in missing.values()}
    unpaired = [identity for identity in new if identity not in old]
    for identity in sorted(unpaired, key=lambda one: new[one]["price"] not in prices):
        offer = new[identity]
        if alike := [one for one in missing if may_be_same(one, missing[one], identity, offer)]:
            best = next((one for one in alike if missing[one]["price"] == offer["price"]), alike[0])
            earlier[identity] = missing.pop(best)
    return earlier, missing


def may_be_same(old: Identity, old_offer: StoredOffer, new: Identity, new_offer: StoredOffer) -> bool:
    """Tell whether two identities differ only in what one of them leaves unsaid."""
    same_variant = not (old.variant and new.variant) or old_offer["variant"] == new_offer["variant"]
    same_seller = not (old.seller and new.seller) or old.seller == new.seller
    return same_variant and same_seller and old.condition == new.condition


def completed(offer: StoredOffer, earlier: StoredOffer) -> StoredOffer:
    """Return the offer with what was last known where it says nothing, so that a gap hides no change."""
    priced = earlier if hides_price(offer) else offer
    availability = offer["availability"] or earlier["availability"]
    return offer | {"price": priced["price"], "currency": priced["currency"], "availability": availability}


def hides_price(offer: StoredOffer) -> bool:
    """Many shops show no price for what is sold out."""
    return not offer["price"] and offer["availability"] == "OutOfStock"


def movements(old: StoredOffer, new: StoredOffer) -> Iterator[Change]:
    before, after = (Decimal(offer["price"]) if offer["price"] else None for offer in (old, new))
    other_currency = bool(old["currency"] and new["currency"] and old["currency"] != new["currency"])
    if (before != after or other_currency) and not hides_price(new):
        jumps = (
            before is not None
            and after is not None
            and max(before, after) >= SUSPECT_RATIO * min(before, after)
        )
        moved = change("price", new, old["price"], new["price"])
        yield moved | {"old_currency": old["currency"], "suspect": jumps or other_currency}
    if old["availability"] != new["availability"] and old["availability"] and new["availability"]:
        yield change("stock", new, old["availability"], new["availability"])


def change(kind: Kind, offer: StoredOffer, old: str | None, new: str | None) -> Change:
    return Change(
        change=kind,
        name=offer["name"],
        site=offer["site"],
        url=offer["url"],
        seen_at=offer["seen_at"],
        old=old,
        new=new,
        currency=offer["currency"],
        old_currency=offer["currency"],
        query="",
        page_url=offer["page_url"],
        variant=offer["variant"],
        key=offer["key"],
        price=offer["price"],
        availability=offer["availability"],
        suspect=False,
    )
