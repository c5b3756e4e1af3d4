"""Boosted trees of any library, as the arrays that `analysis.predictors.tree_scores` reads."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from caes_spiders.scoring.model_files import Arrays

TREE_DEPTH = 6


class Tree(NamedTuple):
    """A split, whose second child takes the rows above its threshold, or a leaf with its value."""

    feature: int = 0
    threshold: float = 0.0
    value: float = 0.0
    children: tuple["Tree", ...] = ()


def tree_arrays(trees: Sequence[Tree], bias: float) -> Arrays:
    """Return the trees a level at a time, each filled out to the full depth."""
    numbers: dict[tuple[int, float], int] = {}
    splits, values = [], []
    for tree in trees:
        level, tests = [tree], []
        for _ in range(TREE_DEPTH):
            tests += [(node.feature, node.threshold) for node in level]
            # Both children of an early leaf are that leaf.
            level = [node.children[side] if node.children else node for side in (0, 1) for node in level]
        splits.append([numbers.setdefault(test, len(numbers)) for test in tests])
        values.append([node.value for node in level])
    features, thresholds = zip(*numbers, strict=True)
    return {
        "split_features": np.array(features, dtype=np.intp),
        "split_thresholds": np.array(thresholds, dtype=np.float32),
        "tree_splits": np.array(splits, dtype=np.intp).T,
        "tree_values": np.array(values, dtype=np.float32),
        "tree_bias": np.array(bias, dtype=np.float32),
    }
