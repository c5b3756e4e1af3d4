"""Features from a shop's other pages: the product's card, and which place had the right value on them.

A page leaves its notes when it is read alone, so they do not depend on the pages that came before it.
"""

from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from itertools import product

from caes_spiders.classify.shops import UNSETTLED, Shop
from caes_spiders.fields.candidates import Candidate, Decision, Scorer, flags
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.page import Page
from caes_spiders.schema.result import SURE

# Fewer pages than this show no habit of the shop's.
LEAST_PAGES = 2
# A notice is everywhere once this share of the pages like this one have it.
LEAST_SHARE = 0.9


class ShopEvidence:
    """One page beside its shop. `notes` gathers what the page has to tell the others."""

    def __init__(self, shop: Shop, page: Page, url: str) -> None:
        self.shop, self.page, self.url = shop, page, url
        self.notes: set[Hashable] = set()

    def places(self, candidates: Sequence[Candidate]) -> dict[str | None, set[Hashable]]:
        """Return where each value stands, on the page or in its data. "None" has a place of its own."""
        found: dict[str | None, set[Hashable]] = defaultdict(set, {None: {None}})
        for one in candidates:
            keys = tuple(key for key in one.path if isinstance(key, str))
            place = keys if one.node is None else self.page.place_of(one.node)
            found[identity(one.value)].add((one.field, one.source, place))
        return found

    def note_layout(self, headline: int) -> None:
        self.notes.add(self.page.place_of(headline))

    def is_everywhere(self, headline: int, node: int) -> bool:
        """Pages are alike where their headlines stand in the same place."""
        self.notes |= {note := (self.page.place_of(node), self.page.text_of(node)), UNSETTLED}
        alike = self.shop.others_with(self.page.place_of(headline), self.url)
        return self.shop.others_with(note, self.url) >= max(LEAST_PAGES, LEAST_SHARE * alike)

    def note(self, candidates: Sequence[Candidate], decision: Decision) -> None:
        """Note which places beat which, where the page is sure or shows what its markup states."""
        answer = decision.value and identity(decision.value)
        sources = {one.source for one in candidates if identity(one.value) == answer}
        if decision.confidence < SURE:
            self.notes.add(UNSETTLED)
        if decision.confidence >= SURE or sources >= {"markup", "text"}:
            places = self.places(candidates)
            right = places.pop(answer, set())
            self.notes.update(product(right, set().union(*places.values())))

    def has_beaten(self, ours: set[Hashable], theirs: set[Hashable]) -> bool:
        """Tell whether one value's places were right against another's on other pages, and never wrong.

        Being right counts only against that rival: a plain price is right on every page that has no sale.
        """
        pairs = list(product(ours, theirs))
        return any(self.shop.others_with(pair, self.url) >= LEAST_PAGES for pair in pairs) and not any(
            self.shop.others_with(pair[::-1], self.url) for pair in pairs
        )

    def describe(self, field: str, candidates: Sequence[Candidate]) -> None:
        places = self.places(candidates)
        beaten = {
            value
            for value, own in places.items()
            if any(self.has_beaten(other, own) for other in places.values() if other is not own)
        }
        listed = self.shop.listed(self.url, field)
        for candidate in candidates:
            value = identity(candidate.value)
            candidate.features |= flags(
                {
                    "beaten on other pages": value in beaten,
                    "none was beaten on other pages": None in beaten,
                    "as on its card": listed and identity(listed) == value,
                }
            )


@dataclass(frozen=True, kw_only=True)
class ShopScorer(Scorer):
    """Asks the shop about a doubtful value. A sure one stands."""

    evidence: ShopEvidence

    def decide(self, field: str, candidates: Sequence[Candidate]) -> Decision:
        alone = super().decide(field, candidates)
        self.evidence.note(candidates, alone)
        if alone.confidence >= SURE:
            return alone
        self.evidence.describe(field, candidates)
        return super().decide(field, candidates)
