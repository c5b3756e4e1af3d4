"""A template whose pages were all surely products spares its later ones the page-type model."""

from collections import OrderedDict
from collections.abc import Hashable, Mapping
from math import inf

from caes_spiders.classify.view import SURE_TYPE, Reading
from caes_spiders.page.money.price_tags import price_tags_in

# So many sure pages settle a layout. Every so many pages after them, the model is asked again.
WITNESSES, SPOT_CHECK = 8, 16
# The price stands within this many blocks after the headline.
PRICE_REACH = 40
MAX_LAYOUTS = 2000


def layout_of(reading: Reading) -> Hashable | None:
    """Return a page's template, with the places of its headline and of the first price below that.

    A shop's lists and notices may share the template of its products, but not both of those places.
    """
    page, headline = reading.page, reading.headline
    if not reading.template or headline.node is None or page.converted_from:
        return None
    priced = next(price_tags_in(page, range(headline.block, headline.block + PRICE_REACH)), None)
    if priced is None:
        return None
    price = page.outline.run_nodes[page.blocks[priced].start]
    return reading.template.id, page.place_of(headline.node), page.place_of(price)


class SettledTypes:
    """Counts the pages of each layout. One that the model doubts keeps its layout unsettled for good."""

    def __init__(self) -> None:
        self.pages: OrderedDict[Hashable, float] = OrderedDict()

    def is_product(self, layout: Hashable | None) -> bool:
        """Tell whether the next page of this layout needs no model."""
        beyond = self.pages.get(layout, 0) - WITNESSES
        return beyond >= 0 and (beyond + 1) % SPOT_CHECK > 0

    def note(self, layout: Hashable | None, types: Mapping[str, float]) -> None:
        if layout:
            is_sure = types.get("product", 0) >= SURE_TYPE
            self.pages[layout] = self.pages.pop(layout, 0) + 1 if is_sure else -inf
        if len(self.pages) > MAX_LAYOUTS:
            self.pages.popitem(last=False)
