"""The attributes of a product's offers, merged, and those of several products side by side."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from caes_spiders.offers.comparison.members import Member
from caes_spiders.offers.matching.product_names import colours, fold
from caes_spiders.schema.comparison import ComparedProduct, Origin, Specification, SpecifiedValue
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.schema.result import Attribute
from caes_spiders.text.data import phrases

# Shops round, and convert between units.
TOLERANCE = 0.02
# In these, the offers of one product differ with no disagreement.
OF_VARIANTS = frozenset({"colour", "condition", "carrier", "gtin", "ean", "upc", "mpn"})


def merged_specifications(members: Sequence[Member]) -> list[Specification]:
    """Return each attribute with its distinct values, the best attested first, and where each was seen."""
    merged: dict[str, list[SpecifiedValue]] = {}
    for offer, stated_on_page, _, _ in members:
        source = Origin(site=offer["site"], url=offer["url"], seen_at=offer["seen_at"])
        attributes = [one for one in stated_on_page if not is_about_the_offer(one, offer)]
        named = {name_of(attribute): attribute for attribute in reversed(attributes)}
        for name in dict.fromkeys(map(name_of, attributes)):
            stated = named[name]
            value = SpecifiedValue(
                value=stated["value"], number=stated.get("number"), unit=stated.get("unit"), sources=[]
            )
            values = merged.setdefault(name, [])
            if (known := next((known for known in values if agree(known, value)), None)) is None:
                values.append(known := value)
            if source not in known["sources"]:
                known["sources"].append(source)
    return [
        {
            "name": name,
            "values": sorted(values, key=lambda value: -len(value["sources"])),
            "disputed": name not in OF_VARIANTS and do_shops_disagree(values),
        }
        for name, values in merged.items()
    ]


def do_shops_disagree(values: Sequence[SpecifiedValue]) -> bool:
    """One shop's pages may differ among themselves. Only two shops with no value in common disagree."""
    by_site = defaultdict(set)
    for place, value in enumerate(values):
        for source in value["sources"]:
            by_site[source["site"]].add(place)
    return any(first.isdisjoint(second) for first, second in combinations(by_site.values(), 2))


def is_about_the_offer(attribute: Attribute, offer: StoredOffer) -> bool:
    """Tell a shop's own code or price, on which shops differ with no disagreement, from a specification."""
    labels = (*phrases("product", "sku"), *phrases("prices", "former"))
    return attribute["name"].lower() in labels or attribute["value"] == offer["sku"]


def name_of(attribute: Attribute) -> str:
    return str(attribute.get("key") or attribute["name"].lower()).replace("_", " ")


def agree(first: SpecifiedValue, second: SpecifiedValue) -> bool:
    if first["number"] is not None and second["number"] is not None:
        return math.isclose(first["number"], second["number"], rel_tol=TOLERANCE)
    return plain(first["value"]) == plain(second["value"])


def plain(value: str) -> str:
    return colours().get(fold(value.lower())) or re.sub(r"\W", "", value.lower().replace("×", "x"))


def differences(products: Sequence[ComparedProduct]) -> dict[str, list[str | None]]:
    """Return each product's value, for only the attributes on which they differ (thesis 3.2.2)."""
    tables = [
        {entry["name"]: entry["values"][0] for entry in product["specifications"]} for product in products
    ]
    rows = {name: [table.get(name) for table in tables] for table in tables for name in table}
    return {
        name: [value["value"] if value else None for value in values]
        for name, values in rows.items()
        if not all(value and values[0] and agree(values[0], value) for value in values)
    }
