"""Offers grouped into products: by their codes first, then by a model that compares their names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from caes_spiders.offers.matching.groups import Groups, telling_words
from caes_spiders.offers.matching.linkage import Linkage
from caes_spiders.offers.matching.name_matrices import Index, numbered
from caes_spiders.offers.matching.offer_fields import Offer, read_offers
from caes_spiders.offers.matching.pair_features import feature_batches
from caes_spiders.offers.matching.pairs import Pairs
from caes_spiders.offers.matching.product_names import Role
from caes_spiders.scoring.model_files import load_model
from caes_spiders.scoring.predictors import Floats, Ints, sigmoid, tree_scores

# By name alone, offers further apart in price than this are a product and something for it.
MAX_PRICE_RATIO = 4
# The least probability of two names with the same words in any order, one of which has a digit.
SAME_WORDS = 0.9


class Level(NamedTuple):
    """How alike the offers of one group are."""

    model: str
    is_exact: bool
    least_score: float
    """The mean probability at which two groups join."""


MODELS = Level("matching", is_exact=False, least_score=0.55)
EXACT = Level("exact_matching", is_exact=True, least_score=0.22)


def match_offers(offers: Iterable[Mapping[str, Any]], *, exact: bool = False) -> list[list[int]]:
    """Return the indexes of each product's offers, in the order of the offers.

    An offer is a dict with a `name` and, where known, its `site` and any other field of a `product`.
    A product is one model in one capacity or size, in any colour, for any carrier and in any condition.
    With `exact`, another colour or carrier is another group.
    """
    return group_offers(read_offers(offers), level=EXACT if exact else MODELS)


def group_offers(
    offers: Sequence[Offer],
    pins: Sequence[Hashable] | None = None,
    models: Path | None = None,
    level: Level = MODELS,
) -> list[list[int]]:
    """Offers with the same pin are one product, and those with different pins never are. `None` is no pin."""
    if not offers:
        return []
    groups = Groups(offers, pins or [None] * len(offers), is_exact=level.is_exact)
    Linkage(groups, *scored_pairs(offers, level, models), level.least_score).run()
    return [sorted(group.members) for group in groups.all()]


def scored_pairs(offers: Sequence[Offer], level: Level, models: Path | None = None) -> tuple[Ints, Floats]:
    """Return the pairs worth comparing, and the probability that each is one product."""
    pairs = Pairs(Index(offers, is_exact=level.is_exact))
    scores = [
        tree_scores(load_model(level.model, names, models), rows) for names, rows in feature_batches(pairs)
    ]
    probabilities = sigmoid(np.concatenate([np.zeros(0), *scores]))
    wordings = numbered(wording_of(offer, level) for offer in offers)[pairs.sides]
    is_reworded = (wordings[0] == wordings[1]) & (wordings[0] > 0)
    probabilities[is_reworded] = np.maximum(probabilities[is_reworded], SAME_WORDS)
    prices = np.array([offer.price or np.nan for offer in offers])[pairs.sides]
    currencies = numbered(offer.currency for offer in offers)[pairs.sides]
    is_far = (currencies[0] == currencies[1]) & (prices.max(axis=0) > MAX_PRICE_RATIO * prices.min(axis=0))
    probabilities[is_far] = 0
    return pairs.sides, probabilities


def wording_of(offer: Offer, level: Level) -> Hashable:
    """With no model number, the same words may only describe two products alike."""
    is_named = any(word.role in (Role.CODE, Role.NUMBER) for word in offer.name.words)
    return is_named and (telling_words(offer), level.is_exact and offer.name.traits.colour)
