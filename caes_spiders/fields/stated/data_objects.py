"""Candidates and variants from any shop's embedded data, by what its keys mean."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from caes_spiders.fields.candidates import Candidate, flags
from caes_spiders.fields.candidates.features import meanings, path_features
from caes_spiders.fields.stated.data_keys import field_of, value_of
from caes_spiders.fields.stated.platforms import is_shopify, shopify_amount
from caes_spiders.fields.stated.stated_offer import MAX_OFFERS, Offer, Statement, short_value
from caes_spiders.page import Page
from caes_spiders.page.declared import Branch, text_at
from caes_spiders.page.declared.own_product import OTHERS_KEY, PRICE_WORD, OwnObject, is_another, keys

MAX_DEPTH, MAX_LISTED, MAX_LEAVES, MAX_OBJECTS = 4, 3, 80, 4
MAX_IMAGES = 30
# More than these are a variant's specifications, not what sets it apart.
MAX_OPTIONS = 4
# Outside the product's own objects, values are read from this many objects at most this deep.
MAX_LOOSE_OBJECTS, MAX_LOOSE_DEPTH, MAX_LOOSE_VALUES = 80, 4, 4
# A larger object is a table of translations or settings.
MAX_LOOSE_KEYS = 150
LOOSE_KEY = re.compile("price|currency|sku|brand|prod|gtin|stock")
LOOSE_FIELDS = ("price", "currency", "sku", "id", "brand", "gtin", "stock")
OTHER_AMOUNTS = frozenset({"saving", "delivery", "instalment", "member", "net", "extra", "most", "used"})
FORMER = frozenset({"old", "regular"})


class Leaf(NamedTuple):
    field: str
    value: str
    branch: Branch
    key: str
    depth: int

    def candidate(self, source: str) -> Candidate:
        path = (*self.branch.path, self.key)
        features = {**path_features(path), "depth": self.depth / 2}
        return Candidate(self.field, self.value, source, features, path=path)


def leaves_of(top: Branch, max_depth: int = MAX_DEPTH) -> Iterator[Leaf]:
    """Yield the values that have a field's key in an object and below it, but not those of its variants."""
    queue: list[tuple[Branch, str | None, int]] = [(top, None, 0)]
    for branch, above, depth in queue:
        for key, value in branch.members.items():
            if not value and value != 0:
                continue
            field = field_of(key, above)
            if isinstance(value, dict) or (isinstance(value, list) and isinstance(value[0], dict)):
                if depth < max_depth and len(queue) < MAX_LEAVES and is_followed(key, value):
                    most = MAX_IMAGES if field == "image" else MAX_LISTED
                    queue += [(below, field, depth + 1) for below in branch.under(key)[:most]]
            elif field:
                texts = (value_of(field, key, one, branch.members) for one in scalars_of(field, value))
                yield from (Leaf(field, text, branch, key, depth) for text in texts if text)


def scalars_of(field: str, value: Any) -> list[Any]:
    values = value[: MAX_IMAGES if field == "image" else 1] if isinstance(value, list) else [value]
    return [one for one in values if isinstance(one, str | int | float)]


def is_followed(key: str, value: Any) -> bool:
    are_variants = key in keys("variants") and isinstance(value, list) and len(value) > 1
    return not are_variants and not OTHERS_KEY.search(key)


def own_candidates(page: Page) -> Iterator[Candidate]:
    """Yield the values in the objects that stand for the page's product."""
    for rank, own in enumerate(page.declared.own_objects[:MAX_OBJECTS]):
        about = {
            "data likeness": own.likeness,
            **flags({"data linked": own.is_linked, "later object": rank}),
        }
        if own.name:
            yield Candidate("name", own.name, "data", about.copy(), path=own.branch.path)
        in_cents = is_shopify(own.branch)
        for leaf in list(leaves_of(own.branch))[:MAX_LEAVES]:
            candidate = leaf.candidate("data")
            candidate.features |= about
            if in_cents and leaf.field == "price":
                candidate.value = shopify_amount(leaf.branch.members[leaf.key]) or leaf.value
            yield candidate


def loose_candidates(page: Page) -> Iterator[Candidate]:
    """Yield the first values elsewhere in scripts, such as those for analytics. They may be anything's."""
    own = {id(one.branch.members) for one in page.declared.own_objects}
    depths: dict[Branch | None, int] = {None: 0}
    found: dict[str, dict[str, Leaf]] = {field: {} for field in LOOSE_FIELDS}
    shallow = []
    for branch in page.declared.data.branches(PRICE_WORD):
        depth = depths.get(branch.parent, MAX_LOOSE_DEPTH) + 1
        if depth <= MAX_LOOSE_DEPTH and id(branch.members) not in own and branch.steps[1:] in ((), (0,)):
            depths[branch] = depth
            if LOOSE_KEY.search(" ".join(branch.members).lower()):
                shallow.append(branch)
    for branch in sorted(shallow, key=depths.__getitem__)[:MAX_LOOSE_OBJECTS]:
        if len(branch.members) > MAX_LOOSE_KEYS:
            continue
        leaves = [leaf for leaf in leaves_of(branch, 0) if leaf.field in found and leaf.key != "id"]
        for leaf in leaves if leaves and not is_another(branch) else ():
            found[leaf.field].setdefault(leaf.value, leaf)
    for values in found.values():
        for leaf in list(values.values())[:MAX_LOOSE_VALUES]:
            candidate = leaf.candidate("script")
            candidate.features |= flags({"only in scripts": len(values) == 1})
            yield candidate


def variant_statements(page: Page) -> Iterator[Statement]:
    """Yield the variants that the product's first object with any lists."""
    for own in page.declared.own_objects:
        if not is_shopify(own.branch) and (offers := variants_of(page, own)):
            yield Statement("data variant", offers=offers, likeness=own.likeness)
            return


def variants_of(page: Page, own: OwnObject) -> list[Offer]:
    for key in sorted(keys("variants").intersection(own.branch.members)):
        offers = [read_offer(page, branch) for branch in own.branch.under(key)[:MAX_OFFERS]]
        # Some keys hold other things too, such as a bundle's parts.
        are_variants = key in keys("sure_variants") or all(offer.options for offer in offers)
        if are_variants and len(offers) > 1 and any(offer.price or offer.sku for offer in offers):
            chosen = {text_at(own.branch.members, name) for name in keys("selected_id")} - {None}
            for offer in offers:
                offer.is_default |= not chosen.isdisjoint((offer.id, offer.sku))
            return offers
    return []


def read_offer(page: Page, branch: Branch) -> Offer:
    """Return the terms in a variant's object, or in that of a list's product."""
    first: dict[str, str] = {}
    amounts = []
    for leaf in leaves_of(branch, 2):
        first.setdefault(leaf.field, leaf.value)
        if leaf.field == "price":
            steps = (*leaf.branch.path[len(branch.path) :], leaf.key)
            meant = frozenset().union(*(meanings(str(key)) for key in steps))
            amounts += [(leaf.value, meant)] if meant.isdisjoint(OTHER_AMOUNTS) else []
    # A `lowestPrice` may be that of the last thirty days.
    amounts.sort(key=lambda one: (not FORMER.isdisjoint(one[1]), "least" in one[1], float(one[0])))
    higher = [amount for amount, _ in amounts if float(amount) > float(amounts[0][0])]
    members = branch.members
    return Offer(
        path=branch.path,
        id=first.get("id"),
        name=text_at(members, "name", "title", "label", "displayName"),
        url=page.absolute(text_at(members, "url", "href", "link")),
        options=variant_options(branch),
        is_default=any(members[key] is True for key in keys("selected").intersection(members)),
        price=amounts[0][0] if amounts else None,
        regular_price=max(higher, key=float, default=None),
        currency=first.get("currency"),
        stock_status=first.get("stock"),
        sku=first.get("sku"),
        mpn=first.get("mpn"),
        gtin=first.get("gtin"),
        image=page.absolute(first.get("image")),
        condition=first.get("condition"),
        seller=first.get("seller"),
        things=(members,),
    )


def variant_options(branch: Branch) -> dict[str, str]:
    """Return a variant's size, colour and the like, from its own keys, a mapping or a list of pairs."""
    members = branch.members
    options = {key: text_at(members, key) for key in members if key in keys("option")}
    for key in sorted(keys("options").intersection(members)):
        listed = branch.under(key)
        for below in listed if len(listed) <= MAX_OPTIONS else ():
            pair = below.members
            if isinstance(members[key], dict):
                options |= {name: text_at(pair, name) for name in pair if len(pair) <= MAX_OPTIONS}
            elif group := text_at(pair, "group", "attribute"):
                options[group] = text_at(pair, "option", "value", "name")
            elif name := text_at(pair, "name", "label", "code"):
                options[name] = text_at(pair, "value", "option", "values")
    return {name.lower(): text for name, value in options.items() if (text := short_value(value))}
