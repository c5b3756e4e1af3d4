"""Prediction from exported arrays, with numpy alone. `training.fitting` makes the arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.models import Arrays

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.intp]

# Rows scored at a time, which bounds memory on huge pages.
BATCH = 512


def sigmoid(scores: NDArray[Any]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), dtype=np.float32)


def softmax(scores: NDArray[Any]) -> Floats:
    shifted = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(shifted / shifted.sum(axis=-1, keepdims=True), dtype=np.float32)


def tree_scores(model: Arrays, rows: NDArray[Any]) -> Floats:
    """Return the log-odds that boosted trees give each row. All trees descend together, a level a step."""
    feature, threshold, left = model["tree_feature"], model["tree_threshold"], model["tree_left"]
    scores = np.empty(len(rows), dtype=np.float32)
    for start in range(0, len(rows), BATCH):
        batch = np.ascontiguousarray(rows[start : start + BATCH], dtype=np.float32)
        offsets = np.arange(len(batch))[:, None] * batch.shape[1]
        at = np.tile(model["tree_roots"], (len(batch), 1))
        for _ in range(int(model["tree_depth"])):
            at = left.take(at) + (batch.take(offsets + feature.take(at)) > threshold.take(at))
        scores[start : start + BATCH] = model["tree_value"].take(at).sum(axis=1) + model["tree_bias"]
    return scores
