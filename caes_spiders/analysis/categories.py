"""A page's category vectors: the shipped models' verdicts, moved by what the user has taught."""

from collections.abc import Mapping

import numpy as np

from caes_spiders.analysis.corrections import corrected, topic_profile, type_profile
from caes_spiders.analysis.page_type.features import gather
from caes_spiders.analysis.page_type.model import type_scores
from caes_spiders.analysis.predictors import softmax
from caes_spiders.analysis.topic import NO_TOPIC, page_terms, topic_scores
from caes_spiders.analysis.view import Reading

# The probability that a label which the user gave to a template's pages holds for another of them.
TEMPLATE_TRUST = 0.85


def page_types(reading: Reading, label: str | None = None) -> dict[str, float]:
    """Return each type's probability, likeliest first."""
    evidence, profile = gather(reading), reading.profile
    scores = corrected(
        "page_type", type_scores(evidence, profile.models), lambda: type_profile(evidence), profile.models
    )
    return probabilities(scores, label)


def page_topics(
    reading: Reading, types: Mapping[str, float], label: str | None = None
) -> tuple[str | None, dict[str, float]]:
    """Return the likeliest topic and each topic's probability. What they leave is that of no topic."""
    terms, profile = page_terms(reading), reading.profile
    scores = corrected(
        "topic", topic_scores(terms, profile, types), lambda: topic_profile(terms), profile.models
    )
    topics = probabilities(scores, label)
    best = next(iter(topics))
    del topics[NO_TOPIC]
    return None if best == NO_TOPIC else best, topics


def probabilities(scores: Mapping[str, float], label: str | None) -> dict[str, float]:
    shares = dict(zip(scores, softmax(np.array(list(scores.values()))).tolist(), strict=True))
    if label in shares:
        shares = {
            name: (1 - TEMPLATE_TRUST) * share + TEMPLATE_TRUST * (name == label)
            for name, share in shares.items()
        }
    return {name: round(shares[name], 4) for name in sorted(shares, key=lambda name: -shares[name])}
