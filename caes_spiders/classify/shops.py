"""What a shop's other pages showed, which settles the doubtful values of its next one."""

from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import NamedTuple

from caes_spiders.schema.result import Result
from caes_spiders.text.urls import page_key, without_tracking

# A shop keeps the notes of its latest pages and cards, and a crawl those of its latest shops.
MAX_PAGES, MAX_CARDS, MAX_SHOPS = 200, 5000, 200


class Listed(NamedTuple):
    """What a list's card says of a product."""

    price: str | None
    regular_price: str | None
    availability: str | None


class Shop:
    """Counts, for any note, the product pages that left it. A page counts once, however often it is read."""

    def __init__(self) -> None:
        self.notes: OrderedDict[str, frozenset[Hashable]] = OrderedDict()
        self.counts: Counter[Hashable] = Counter()
        self.cards: OrderedDict[str, Listed] = OrderedDict()

    def others_with(self, note: Hashable, url: str) -> int:
        """Return how many pages but the one at this URL left a note."""
        return self.counts[note] - (note in self.notes.get(key_of(url), ()))

    def note_page(self, url: str, notes: Iterable[Hashable]) -> None:
        replaced = self.notes.pop(key_of(url), frozenset())
        if len(self.notes) >= MAX_PAGES:
            replaced = self.notes.popitem(last=False)[1]
        self.notes[key_of(url)] = frozenset(notes)
        self.counts.update(self.notes[key_of(url)])
        self.counts -= Counter(replaced)

    def note_cards(self, result: Result) -> None:
        for record in result.records if result.page_type == "product_list" else ():
            if record["url"]:
                self.cards[key_of(record["url"])] = Listed(
                    record["price"], record["regular_price"], record["availability"]
                )
        while len(self.cards) > MAX_CARDS:
            self.cards.popitem(last=False)

    def card_of(self, url: str) -> Listed | None:
        return self.cards.get(key_of(url))


class Shops:
    def __init__(self) -> None:
        self.by_site: OrderedDict[str, Shop] = OrderedDict()

    def of(self, site: str | None) -> Shop | None:
        if not site:
            return None
        self.by_site.setdefault(site, Shop())
        self.by_site.move_to_end(site)
        if len(self.by_site) > MAX_SHOPS:
            self.by_site.popitem(last=False)
        return self.by_site[site]


@lru_cache(maxsize=64)
def key_of(url: str) -> str:
    return page_key(without_tracking(url))
