"""Prediction from exported arrays, with numpy alone. `training.fitting` makes the arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from caes_spiders.analysis.models import Arrays

Floats: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.intp]

# Rows scored at a time, which bounds memory on huge pages.
BATCH = 128


def sigmoid(scores: NDArray[Any]) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(scores / 2), dtype=np.float32)


def softmax(scores: NDArray[Any]) -> Floats:
    shifted = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return np.asarray(shifted / shifted.sum(axis=-1, keepdims=True), dtype=np.float32)


def tree_scores(model: Arrays, rows: NDArray[Any]) -> Floats:
    """Return the log-odds that boosted trees give each row. All trees descend together, a level a step."""
    feature, threshold, left = model["tree_feature"], model["tree_threshold"], model["tree_left"]
    scores = np.empty(len(rows), dtype=np.float32)
    columns, roots = np.ascontiguousarray(rows.T, dtype=np.float32), model["tree_roots"]
    column_starts = feature * len(rows)
    for start in range(0, len(rows), BATCH):
        batch = slice(start, start + BATCH)
        numbers = np.arange(start, min(start + BATCH, len(rows)))
        at = left[roots, None] + (columns[feature[roots], batch] > threshold[roots, None])
        for _ in range(int(model["tree_depth"]) - 1):
            at = left.take(at) + (columns.take(column_starts.take(at) + numbers) > threshold.take(at))
        scores[batch] = model["tree_value"].take(at).sum(axis=0) + model["tree_bias"]
    return scores
