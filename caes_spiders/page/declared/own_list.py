"""The list of products that a page holds only as data, for a script to draw."""

from collections import defaultdict
from typing import Any

from caes_spiders.page.declared.accessor import Declared
from caes_spiders.page.declared.embedded_json import Branch
from caes_spiders.page.declared.marked_things import Thing
from caes_spiders.page.declared.own_product import PRICE_WORD, has_price, keys

LEAST_ITEMS = 3
# A list under a key with one of these words is not the page's own.
OTHER_LISTS = (
    "relat",
    "recomm",
    "similar",
    "upsell",
    "cross",
    "also",
    "recent",
    "suggest",
    "cart",
    "basket",
    "varia",
)
KEY_LEVELS = 4


def listed_products(declared: Declared) -> list[Thing]:
    """Return the priced products of the page's longest `ItemList`, or else of its scripts' longest array."""
    lists = [marked_products(declared, listed) for listed in declared.of_type("ItemList", "OfferCatalog")]
    longest = max(lists, key=len, default=[])
    if len(longest) < LEAST_ITEMS and declared.own_product is None:
        longest = max(data_lists(declared), key=len, default=[])
    return longest if len(longest) >= LEAST_ITEMS else []


def marked_products(declared: Declared, listed: Thing) -> list[Thing]:
    things = (
        next(iter(declared.parts(entry, "item")), entry)
        for entry in declared.parts(listed, "itemListElement")
    )
    return [thing for thing in things if thing.get("name") and thing.get("offers")]


def data_lists(declared: Declared) -> list[list[dict[str, Any]]]:
    """Return the named and priced objects of each array. GraphQL wraps each of them in a `node`."""
    lists: dict[tuple[Branch | None, str | int], list[dict[str, Any]]] = defaultdict(list)
    for branch in declared.data.branches(PRICE_WORD):
        if keys("name").isdisjoint(branch.members) or not has_price(branch):
            continue
        member = branch.parent if branch.steps == ("node",) and branch.parent else branch
        if len(member.steps) > 1:
            above = " ".join(map(str, member.path[-KEY_LEVELS:])).lower()
            if not any(word in above for word in OTHER_LISTS):
                lists[member.parent, member.steps[0]].append(branch.members)
    return list(lists.values())
