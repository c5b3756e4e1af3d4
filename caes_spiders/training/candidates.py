"""Fit the scorers of `fields.candidates`: the weights under which the right values are likeliest."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import minimize

from caes_spiders.fields.candidates import Candidate, Features
from caes_spiders.fields.candidates.scorer import NAMED_FEATURES, Weights, all_features
from caes_spiders.scoring.model_files import save_model
from caes_spiders.training.corpus import fold_of
from caes_spiders.training.fitting import LEAST_SITES

MAX_SCORE, MAX_STEPS = 40, 200
LEAST_WEIGHT = 0.005


@dataclass(frozen=True)
class Choice:
    """One page's candidates for one field. Where none of them is right, the right answer is none."""

    rows: Sequence[Features]
    right: Sequence[bool]
    site: str
    weight: float = 1.0

    @classmethod
    def among(
        cls, candidates: Sequence[Candidate], right: Iterable[bool], site: str, weight: float = 1.0
    ) -> "Choice":
        return cls(all_features(candidates), list(right), site, weight)


def fit_weights(choices: Sequence[Choice], prior: Mapping[str, float], penalty: float) -> dict[str, float]:
    """Return a field's weights. Labelled pages are few, so `penalty` holds each near its prior, or zero."""
    return Fitter(choices, prior, penalty).weights()


class Fitter:
    """One field's choices as a matrix, which can be fitted several times."""

    def __init__(self, choices: Sequence[Choice], prior: Mapping[str, float], penalty: float) -> None:
        self.choices, self.prior, self.penalty = [choice for choice in choices if choice.rows], prior, penalty
        self.names = sorted({*prior, *widespread_features(self.choices)})
        self.matrix = as_matrix(self.choices, self.names)

    def weights(self, without_fold: int | None = None) -> dict[str, float]:
        choices, matrix, penalty = self.choices, self.matrix, self.penalty
        if not choices:
            return dict(self.prior)
        right = np.concatenate([[*choice.right, not any(choice.right)] for choice in choices]).astype(float)
        owners = np.repeat(np.arange(len(choices)), [len(choice.rows) + 1 for choice in choices])
        shares = np.array([choice.weight * (fold_of(choice.site) != without_fold) for choice in choices])
        start = np.array([self.prior.get(name, 0.0) for name in self.names], dtype=float)

        def loss(weights: NDArray[Any]) -> tuple[float, NDArray[Any]]:
            odds = np.exp(np.clip(matrix @ weights, -MAX_SCORE, MAX_SCORE))
            every, good = np.bincount(owners, odds), np.bincount(owners, odds * right)
            errors = shares[owners] * odds * (1 / every[owners] - right / good[owners])
            drift = weights - start
            return shares @ np.log(
                every / good
            ) + penalty * drift @ drift / 2, errors @ matrix + penalty * drift

        fitted = minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": MAX_STEPS}).x
        weights = zip(self.names, fitted.round(3).tolist(), strict=True)
        return {name: weight for name, weight in weights if abs(weight) >= LEAST_WEIGHT}


def widespread_features(choices: Sequence[Choice]) -> list[str]:
    by_site: dict[str, set[str]] = {}
    for choice in choices:
        by_site.setdefault(choice.site, set()).update(*choice.rows)
    sites = Counter(name for names in by_site.values() for name in names)
    return [name for name, count in sites.items() if count >= LEAST_SITES]


def as_matrix(choices: Sequence[Choice], names: Sequence[str]) -> sparse.csr_array:
    """Return a row for each candidate, and after each choice's candidates an empty one for none."""
    columns = {name: column for column, name in enumerate(names)}
    values: list[float] = []
    indexes: list[int] = []
    ends = [0]
    for choice in choices:
        for row in (*choice.rows, {}):
            known = [name for name in row if name in columns]
            indexes += map(columns.__getitem__, known)
            values += map(row.__getitem__, known)
            ends.append(len(values))
    return sparse.csr_array((values, indexes, ends), shape=(len(ends) - 1, len(names)), dtype=float)


def save_scorer(name: str, weights: Weights, folder: Path) -> None:
    """Write the model file that `load_scorer` reads."""
    rows = [(field, feature, weight) for field in weights for feature, weight in weights[field].items()]
    fields, names, values = zip(*rows, strict=True)
    arrays = {"fields": np.array(fields), "names": np.array(names), "weights": np.array(values, np.float32)}
    save_model(name, NAMED_FEATURES, folder, arrays)
