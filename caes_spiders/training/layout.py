"""Fit the thesis's feature-vector classifier by randomized search."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.structure import COUNTS, LAYOUTS, class_scores, count_structure
from caes_spiders.scoring.model_files import save_model
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.fitting import SEED

# Forums and service pages mix prose and structure, so they teach neither layout.
LAYOUT_OF_TYPE = {
    "product": "structured", "product_list": "structured", "listing": "structured",
    "article": "text", "documentation": "text",
}  # fmt: skip
RESTARTS, STEPS = 4, 2500


@cache
def counts_of(example: Example) -> list[int]:
    return list(count_structure(example.page()).values())


def search_weights(counts: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """Return weights in [-1, 1] that class the most pages rightly, each class counting equally."""
    random = np.random.default_rng(SEED)
    worth = 1 / np.bincount(labels)[labels]
    # Steps suit each count's size: a page has thousands of words and few forms.
    scales = np.minimum(1, 10 / (counts.mean(axis=0) + 1))[:, None]
    shape = (counts.shape[1], labels.max() + 1)

    def merit(weights: NDArray[Any]) -> float:
        return float(worth @ (class_scores(weights, counts).argmax(axis=1) == labels))

    def climb() -> NDArray[Any]:
        best: NDArray[Any] = random.uniform(-1, 1, shape) * scales
        best_merit = merit(best)
        for _ in range(STEPS):
            trial = np.clip(
                best + random.normal(0, 0.3, shape) * scales * (random.random(shape) < 0.15), -1, 1
            )
            if (trial_merit := merit(trial)) >= best_merit:
                best, best_merit = trial, trial_merit
        return best

    return max((climb() for _ in range(RESTARTS)), key=merit)


def train(corpus: Corpus, folder: Path) -> None:
    examples = [
        example for example in corpus.examples("content") if example.labels["page_type"] in LAYOUT_OF_TYPE
    ]
    labels = np.array([LAYOUTS.index(LAYOUT_OF_TYPE[example.labels["page_type"]]) for example in examples])
    weights = search_weights(np.array([counts_of(example) for example in examples], dtype=float), labels)
    save_model("layout", COUNTS, folder, {"weights": weights.round(4)})
