"""Boosted trees for the block model's many rows, fitted with LightGBM and exported for `tree_scores`."""

from typing import Any

from numpy.typing import NDArray

from caes_spiders.schema.errors import CaesError
from caes_spiders.scoring.model_files import Arrays
from caes_spiders.training.fitting import SEED
from caes_spiders.training.trees import TREE_DEPTH, Tree, tree_arrays

# Thresholds drawn at random (`extra_trees`) carry over to new sites better than the best ones do.
OPTIONS = {
    "objective": "binary",
    "max_depth": TREE_DEPTH,
    "num_leaves": 48,
    "min_data_in_leaf": 100,
    "max_bin": 31,
    "extra_trees": True,
    "feature_fraction": 0.25,
    "bin_construct_sample_cnt": 30_000,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "seed": SEED,
    "verbose": -1,
}


def boost(rows: NDArray[Any], labels: NDArray[Any], weights: NDArray[Any], trees: int, rate: float) -> Any:
    """Return LightGBM's model of two classes."""
    try:
        import lightgbm
    except ImportError as error:
        raise CaesError("Fitting the block model needs LightGBM: pip install 'caes[train]'.") from error
    dataset = lightgbm.Dataset(rows, labels, weight=weights)
    return lightgbm.train(OPTIONS | {"learning_rate": rate}, dataset, trees)


def exported(booster: Any) -> Arrays:
    """Return LightGBM's trees as arrays. Its first tree holds the bias."""
    return tree_arrays([tree_from(tree["tree_structure"]) for tree in booster.dump_model()["tree_info"]], 0)


def tree_from(node: dict[str, Any]) -> Tree:
    if "leaf_value" in node:
        return Tree(value=node["leaf_value"])
    children = tree_from(node["left_child"]), tree_from(node["right_child"])
    return Tree(node["split_feature"], node["threshold"], children=children)
