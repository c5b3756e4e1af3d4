"""Choose among candidates, or none of them, by a learned linear score."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np

from caes_spiders.analysis.models import load_model
from caes_spiders.analysis.predictors import Floats, softmax

Features: TypeAlias = Mapping[str, float]


def as_matrix(candidates: Sequence[Features]) -> Floats:
    return np.array([list(features.values()) for features in candidates], dtype=np.float32)


def chances(name: str, candidates: Sequence[Features], models: Path) -> list[float]:
    """Return each candidate's probability of being the answer. What they leave is that of no answer."""
    if not candidates:
        return []
    scores = as_matrix(candidates) @ load_model(name, tuple(candidates[0]), models)["weights"]
    return list(softmax(np.append(scores, 0))[:-1].tolist())
