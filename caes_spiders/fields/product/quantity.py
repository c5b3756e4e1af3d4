"""The number in stock."""

from caes_spiders.fields.candidates import Candidate
from caes_spiders.fields.pricing import Pricing
from caes_spiders.fields.pricing.availability import is_plain
from caes_spiders.text.stock import stock_count

KEYS = ("inventoryLevel", "inventory_quantity", "quantityAvailable", "max_qty")


def find_quantity(pricing: Pricing) -> int | None:
    focus, candidates = pricing.shown.focus, pricing.stated.under_keys(pricing.chosen, "quantity", *KEYS)
    for notice in filter(is_plain, pricing.stock.notices):
        if count := stock_count(focus.page.blocks[focus.nodes.block_at(notice.node or 0)].text):
            candidates.append(Candidate("quantity", count, "text", notice.features, notice.node))
    # A shop that does not count its stock states zero or less.
    counts = [one for one in candidates if one.value.isdecimal() and len(one.value) < 7 and int(one.value)]
    quantity = pricing.scorer.value("quantity", counts)
    return int(quantity) if quantity and pricing.availability.value == "InStock" else None
