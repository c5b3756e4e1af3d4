"""Offers grouped into products: by their codes first, then by a model that compares their names."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from caes_spiders.offers.matching.features import feature_batches
from caes_spiders.offers.matching.groups import Groups
from caes_spiders.offers.matching.index import Index, numbered
from caes_spiders.offers.matching.linkage import Linkage
from caes_spiders.offers.matching.offers import Offer, read_offers
from caes_spiders.offers.matching.pairs import Pairs
from caes_spiders.scoring.model_files import load_model
from caes_spiders.scoring.predictors import Floats, Ints, sigmoid, tree_scores

MODEL = "matching"
# By name alone, offers further apart in price than this are a product and something for it.
MAX_PRICE_RATIO = 4


def match_offers(offers: Iterable[Mapping[str, Any]]) -> list[list[int]]:
    """Return the indexes of each product's offers, in the order of the offers.

    An offer is a dict with a `name` and, where known, its `site` and any other field of a `product`.
    A product is one model in one capacity or size, in any colour, for any carrier and in any condition.
    """
    return group_offers(read_offers(offers))


def group_offers(
    offers: Sequence[Offer], pins: Sequence[Hashable] | None = None, models: Path | None = None
) -> list[list[int]]:
    """Offers with the same pin are one product, and those with different pins never are. `None` is no pin."""
    if not offers:
        return []
    sides, probabilities = scored_pairs(offers, models)
    groups = Groups(offers, pins or [None] * len(offers))
    Linkage(groups, sides, probabilities).run()
    return [sorted(group.members) for group in groups.all()]


def scored_pairs(offers: Sequence[Offer], models: Path | None) -> tuple[Ints, Floats]:
    """Return the pairs worth comparing, and the probability that each is one product."""
    pairs = Pairs(Index(offers))
    scores = [tree_scores(load_model(MODEL, names, models), rows) for names, rows in feature_batches(pairs)]
    probabilities = sigmoid(np.concatenate([np.zeros(0), *scores]))
    prices = np.array([offer.price or np.nan for offer in offers])[pairs.sides]
    currencies = numbered(offer.currency for offer in offers)[pairs.sides]
    is_far = (currencies[0] == currencies[1]) & (prices.max(axis=0) > MAX_PRICE_RATIO * prices.min(axis=0))
    probabilities[is_far] = 0
    return pairs.sides, probabilities
