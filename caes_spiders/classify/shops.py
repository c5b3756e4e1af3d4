"""What a shop's pages and cards showed, which settles the doubtful values of each of them."""

from collections import Counter, OrderedDict
from collections.abc import Hashable, Iterable
from functools import lru_cache
from typing import Final

from caes_spiders.schema.result import Result
from caes_spiders.text.urls import page_key, without_tracking

# A shop keeps the notes of its first pages and its latest cards, and a crawl those of its latest shops.
MAX_PAGES, MAX_CARDS, MAX_SHOPS = 200, 5000, 200
CARD_FIELDS: Final = ("price", "regular_price", "availability")
UNSETTLED = "unsettled"
"""The note of a page whose offer the shop's other pages may change."""


class Shop:
    """Counts, for any note, the product pages that left it. A page counts once, however often it is read."""

    def __init__(self) -> None:
        self.notes: dict[str, frozenset[Hashable]] = {}
        self.counts: Counter[Hashable] = Counter()
        self.cards: OrderedDict[str, set[tuple[str, str]]] = OrderedDict()

    def has_note(self, note: Hashable, url: str) -> bool:
        return note in self.notes.get(key_of(url), ())

    def others_with(self, note: Hashable, url: str) -> int:
        """Return how many pages but the one at this URL left a note."""
        return self.counts[note] - self.has_note(note, url)

    def may_change(self, url: str) -> bool:
        """Tell whether a product's page is unsettled, or came too late for its notes to be kept."""
        is_late = len(self.notes) >= MAX_PAGES and key_of(url) not in self.notes
        return is_late or self.has_note(UNSETTLED, url)

    def note_page(self, url: str, notes: Iterable[Hashable]) -> None:
        if (key := key_of(url)) in self.notes or len(self.notes) < MAX_PAGES:
            self.counts.subtract(self.notes.get(key, ()))
            self.notes[key] = frozenset(notes)
            self.counts.update(self.notes[key])

    def note_cards(self, result: Result) -> None:
        for record in result.records if result.page_type == "product_list" else ():
            if record["url"]:
                said = self.cards.setdefault(key_of(record["url"]), set())
                said |= {(field, value) for field in CARD_FIELDS if (value := record[field])}
        while len(self.cards) > MAX_CARDS:
            self.cards.popitem(last=False)

    def listed(self, url: str, field: str) -> str | None:
        """Return what a product's cards say of a field, unless they disagree."""
        values = [value for name, value in self.cards.get(key_of(url), ()) if name == field]
        return values[0] if len(values) == 1 else None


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
