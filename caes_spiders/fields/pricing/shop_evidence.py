"""Features from a shop's other pages: the product's card, and where the sure pages' values stood."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

from caes_spiders.classify.shops import Shop
from caes_spiders.fields.candidates import Candidate, Decision, Features, Scorer
from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.page import Page
from caes_spiders.schema.result import SURE

# A place is known by the tags and classes of this many elements.
PLACE_LEVELS = 4
# A notice is everywhere once this many other pages, and this share of those like this one, have it.
LEAST_PAGES, LEAST_SHARE = 2, 0.9


class ShopEvidence:
    """One page beside its shop. `notes` gathers what the page has to tell the next ones."""

    def __init__(self, shop: Shop, page: Page, url: str) -> None:
        self.shop, self.page, self.url = shop, page, url
        self.card = shop.card_of(url)
        self.notes: set[Hashable] = set()

    def place_of(self, node: int) -> Hashable:
        page = self.page
        nodes = [node, *page.ancestors(node)][:PLACE_LEVELS]
        return tuple((page.outline.tags[one], page.looks[one]) for one in nodes)

    def source_of(self, candidate: Candidate) -> Hashable:
        keys = tuple(key for key in candidate.path if isinstance(key, str))
        return (
            candidate.field,
            candidate.source,
            keys if candidate.node is None else self.place_of(candidate.node),
        )

    def note_layout(self, headline: int) -> None:
        self.notes.add(self.place_of(headline))

    def is_everywhere(self, headline: int, node: int) -> bool:
        """Pages are alike where their headlines stand in the same place."""
        self.notes.add(note := (self.place_of(node), self.page.text_of(node)))
        alike = self.shop.others_with(self.place_of(headline), self.url)
        return self.shop.others_with(note, self.url) >= max(LEAST_PAGES, LEAST_SHARE * alike)

    def features(self, candidate: Candidate) -> Features:
        source = self.source_of(candidate)
        right, wrong = (self.shop.others_with((source, outcome), self.url) for outcome in (True, False))
        share = (right - wrong) / (right + wrong + 1)
        features = {"right on other pages": share} if share > 0 else {"wrong on other pages": -share}
        if listed := getattr(self.card, candidate.field, None):
            agrees = identity(listed) == identity(candidate.value)
            features["as on its card" if agrees else "unlike its card"] = 1.0
        return features

    def note(self, candidates: Sequence[Candidate], decision: Decision) -> None:
        """Note which places had the right value, where the page is sure or shows what its markup states."""
        answer = decision.value and identity(decision.value)
        agreeing = [one for one in candidates if identity(one.value) == answer]
        is_stated = any(one.source.startswith("markup") for one in agreeing)
        if decision.confidence >= SURE or (is_stated and any(one.source == "text" for one in agreeing)):
            self.notes |= {(self.source_of(one), one in agreeing) for one in candidates}


@dataclass(frozen=True, kw_only=True)
class ShopScorer(Scorer):
    """Asks the shop about a doubtful value. A sure one stands, whichever pages were read before it."""

    evidence: ShopEvidence

    def decide(self, field: str, candidates: Sequence[Candidate]) -> Decision:
        alone = super().decide(field, candidates)
        self.evidence.note(candidates, alone)
        if alone.confidence >= SURE:
            return alone
        for candidate in candidates:
            candidate.features |= self.evidence.features(candidate)
        return super().decide(field, candidates)
