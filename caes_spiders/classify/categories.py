"""A page's category vectors: the shipped models' verdicts, moved by what the user has taught."""

from collections.abc import Mapping
from math import log
from typing import NamedTuple

import numpy as np

from caes_spiders.classify.choice import BUILT_IN_RATES
from caes_spiders.classify.corrections import corrected, has_corrections, topic_profile, type_profile
from caes_spiders.classify.page_type.type_features import gather
from caes_spiders.classify.page_type.type_model import type_scores
from caes_spiders.classify.topic import NO_TOPIC, page_terms, topic_scores
from caes_spiders.classify.view import SURE_TYPE, Reading
from caes_spiders.scoring.predictors import softmax
from caes_spiders.text.urls import page_key

# The probability that a label which the user gave to a template's pages holds for another of them.
TEMPLATE_TRUST = 0.85
# The model has seen only web pages, and would take a report's figures for a shop's prices. In a PDF or a text
# file, other types than these lose this much of their log-probability.
FILE_TYPES, UNLIKE_A_FILE = frozenset({"article", "review", "documentation"}), 8
# The same for every page that its template settles, so that another crawl stores the same result.
OTHER_TYPES = [name for name in BUILT_IN_RATES if name != "product"]
SETTLED_SCORES = {"product": log(SURE_TYPE)} | dict.fromkeys(
    OTHER_TYPES, log((1 - SURE_TYPE) / len(OTHER_TYPES))
)


class Label(NamedTuple):
    """A type or a topic that the user gave, and the probability that it holds for the page."""

    name: str
    trust: float


def labels_of(reading: Reading, evident_type: str | None) -> dict[str, Label]:
    """Return the corrections of the page itself or else of its template, by kind.

    An `evident_type` counts where there is no correction.
    """
    profile, template, url = reading.profile, reading.template, reading.page.url
    shared = profile.template_labels.get(template.id, {}) if template else {}
    own = profile.page_labels.get(page_key(url), {}) if url and profile.page_labels else {}
    implied = {"page_type": evident_type} if evident_type else {}
    labels = {kind: Label(name, TEMPLATE_TRUST) for kind, name in {**implied, **shared}.items()}
    return labels | {kind: Label(name, 1.0) for kind, name in own.items()}


def page_types(reading: Reading, label: Label | None = None, *, is_settled: bool = False) -> dict[str, float]:
    """Return each type's probability, likeliest first. What the user has taught is always asked."""
    if is_settled and not (label or has_corrections("page_type", reading.profile)):
        return probabilities(SETTLED_SCORES, None)
    evidence, profile = gather(reading), reading.profile
    scores = type_scores(evidence, profile.models)
    if reading.page.converted_from:
        scores |= {name: scores[name] - UNLIKE_A_FILE for name in scores.keys() - FILE_TYPES}
    scores = corrected("page_type", scores, lambda: type_profile(evidence), profile)
    return probabilities(scores, label)


def page_topics(
    reading: Reading, types: Mapping[str, float], label: Label | None = None
) -> tuple[str | None, dict[str, float]]:
    """Return the likeliest topic and each topic's probability. What they leave is that of no topic."""
    terms, profile = page_terms(reading), reading.profile
    scores = corrected("topic", topic_scores(terms, profile, types), lambda: topic_profile(terms), profile)
    topics = probabilities(scores, label)
    best = next(iter(topics))
    del topics[NO_TOPIC]
    return None if best == NO_TOPIC else best, topics


def probabilities(scores: Mapping[str, float], label: Label | None) -> dict[str, float]:
    shares = dict(zip(scores, softmax(np.array(list(scores.values()))).tolist(), strict=True))
    if label and label.name in shares:
        shares = {
            name: (1 - label.trust) * share + label.trust * (name == label.name)
            for name, share in shares.items()
        }
    return {name: round(shares[name], 4) for name in sorted(shares, key=lambda name: -shares[name])}
