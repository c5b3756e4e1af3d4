"""Rank a field's candidates by a learned linear score, and choose one value or none."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import exp, log
from pathlib import Path
from typing import NamedTuple, Self, TypeAlias

from caes_spiders.fields.candidates.candidate import TAUGHT, Candidate, Features, agreement, flags, identity
from caes_spiders.scoring.model_files import Model, load_model

Weights: TypeAlias = Mapping[str, Mapping[str, float]]
"""By field, then by feature."""

# A scorer's file names its own features, so every such file lists just this one.
NAMED_FEATURES = ("named",)
# The weights for a field that has none of its own.
ANY_FIELD = "any field"
# Far above any score that evidence adds up to.
TAUGHT_SCORE = 100.0
# A ranking is never trusted to be surer than this, as the right value may be no candidate at all.
MOST_LOG_ODDS, FAIR_LOG_ODDS = 8.0, 2.0
# Only a taught value is certain.
MOST_CONFIDENCE = 0.999
UNCALIBRATED = {"log odds": 1.0, "high log odds": 0.5, "no candidates": -3.0}


class Ranked(NamedTuple):
    candidate: Candidate
    """The best-placed of those with one value."""
    chance: float
    """That the value is the answer. What the values leave is the chance that there is none."""


class Decision(NamedTuple):
    candidate: Candidate | None
    confidence: float
    """That the value, or there being none, is right on a site that the scorer never saw."""

    @property
    def value(self) -> str | None:
        return self.candidate.value if self.candidate else None


@dataclass(frozen=True)
class Scorer:
    weights: Weights
    taught: Sequence[Candidate] = ()

    def with_taught(self, candidates: Sequence[Candidate]) -> Self:
        """Return a scorer that adds these candidates, whose source is `TAUGHT`, to those of their fields."""
        return replace(self, taught=(*self.taught, *candidates))

    def choose(self, field: str, candidates: Sequence[Candidate]) -> Candidate | None:
        """Return the best candidate of the likeliest value, or None where no value is likelier than none."""
        return winner(self.rank(field, candidates))[0]

    def decide(self, field: str, candidates: Sequence[Candidate]) -> Decision:
        """Return the chosen candidate with its confidence, which has weights of its own."""
        chosen, features = self.certainty(field, candidates)
        if chosen and chosen.source == TAUGHT:
            return Decision(chosen, 1.0)
        log_odds = weighed(features, self.weights.get(f"{field} confidence", UNCALIBRATED))
        return Decision(chosen, min(1 / (1 + exp(-log_odds)), MOST_CONFIDENCE))

    def certainty(self, field: str, candidates: Sequence[Candidate]) -> tuple[Candidate | None, Features]:
        """Return the chosen candidate, and what tells how far to trust the choice."""
        chosen, chance = winner(self.rank(field, candidates))
        log_odds = min(log(chance / max(1 - chance, 1e-9)), MOST_LOG_ODDS)
        features = {
            "any": 1.0,
            "log odds": min(log_odds, FAIR_LOG_ODDS),
            "high log odds": max(log_odds - FAIR_LOG_ODDS, 0),
            **flags({"none": chosen is None, "no candidates": not candidates}),
        }
        if chosen in candidates and chosen is not None:
            features |= all_features(candidates)[candidates.index(chosen)]
        return chosen, features

    def value(self, field: str, candidates: Sequence[Candidate]) -> str | None:
        """Return the chosen candidate's value."""
        chosen = self.choose(field, candidates)
        return chosen.value if chosen else None

    def rank(self, field: str, candidates: Sequence[Candidate]) -> list[Ranked]:
        """Return the values, likeliest first. A value's chance is the sum of its candidates' chances."""
        candidates = [*candidates, *(one for one in self.taught if one.field == field)]
        if not candidates:
            return []
        scores = self.scores(field, candidates)
        highest = max(0.0, *scores)
        odds: dict[str, float] = defaultdict(float)
        best: dict[str, Candidate] = {}
        for score, candidate in sorted(zip(scores, candidates, strict=True), key=lambda pair: -pair[0]):
            value = identity(candidate.value)
            odds[value] += exp(score - highest)
            best.setdefault(value, candidate)
        total = sum(odds.values()) + exp(-highest)
        ranking = [Ranked(best[value], odds[value] / total) for value in best]
        return sorted(ranking, key=lambda ranked: -ranked.chance)

    def scores(self, field: str, candidates: Sequence[Candidate]) -> list[float]:
        weights = self.weights.get(field) or self.weights.get(ANY_FIELD, {})
        shared = {value: weighed(features, weights) for value, features in agreement(candidates).items()}
        return [
            shared[identity(candidate.value)]
            + weights.get(candidate.source, TAUGHT_SCORE * (candidate.source == TAUGHT))
            + weighed(candidate.features, weights)
            for candidate in candidates
        ]


def winner(ranking: list[Ranked]) -> tuple[Candidate | None, float]:
    """Return the likeliest answer, which may be none, with its chance."""
    chance_of_none = 1 - sum(ranked.chance for ranked in ranking)
    return ranking[0] if ranking and ranking[0].chance > chance_of_none else (None, chance_of_none)


def weighed(features: Features, weights: Mapping[str, float]) -> float:
    return sum([weights[name] * value for name, value in features.items() if name in weights])


def all_features(candidates: Sequence[Candidate]) -> list[Features]:
    """Return all that a score weighs, for each candidate: its source, its features, and who agrees."""
    shared = agreement(candidates)
    return [{one.source: 1.0, **one.features, **shared[identity(one.value)]} for one in candidates]


def load_scorer(name: str, folder: Path | None = None) -> Scorer:
    """Return the scorer in the model file of this name."""
    return Scorer(weights_of(load_model(name, NAMED_FEATURES, folder)))


@lru_cache(maxsize=16)
def weights_of(model: Model) -> Weights:
    weights: dict[str, dict[str, float]] = defaultdict(dict)
    columns = (model[column].tolist() for column in ("fields", "names", "weights"))
    for field, name, weight in zip(*columns, strict=True):
        weights[field][name] = weight
    return dict(weights)
