"""The thesis's table 7.1 on real pages: its two classifiers on tag counts, beside our page-type model."""

import warnings
from collections.abc import Iterator

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from benchmarks.figures import Figure, Run
from benchmarks.figures.categories import THREE_TYPES, true_type
from caes_spiders.classify.structure import COUNTS, class_scores
from caes_spiders.training.fitting import SEED
from caes_spiders.training.layout import counts_of, search_weights

TASKS = {
    "two classes": (("product", "product_list"), ("review",)),
    "three classes": tuple((kind,) for kind in THREE_TYPES),
}


def figures(run: Run) -> Iterator[Figure]:
    examples = [example for example in run.corpus.examples("content") if true_type(example) in THREE_TYPES]
    counts, folds = (
        np.array([counts_of(e) for e in examples], dtype=float),
        np.array([e.fold for e in examples]),
    )
    vectors = {example: result.page_types for example, result in run.results("content")}
    tested = np.isin(folds, run.folds)
    for task, classes in TASKS.items():
        labels = np.array(
            [next(n for n, kinds in enumerate(classes) if true_type(e) in kinds) for e in examples]
        )
        guesses = {name: np.zeros_like(labels) for name in ("feature vectors", "perceptron")}
        for fold in run.folds:
            known, unseen = folds != fold, folds == fold
            weights = search_weights(counts[known], labels[known])
            guesses["feature vectors"][unseen] = class_scores(weights, counts[unseen]).argmax(axis=1)
            guesses["perceptron"][unseen] = perceptron(counts[known], labels[known]).predict(
                np.log1p(counts[unseen])
            )
        guesses["ours"] = np.array(
            [
                np.argmax([sum(vectors.get(e, {}).get(kind, 0) for kind in kinds) for kinds in classes])
                for e in examples
            ]
        )
        for name, guessed in guesses.items():
            yield Figure(f"{task}: {name}", float((guessed == labels)[tested].mean()))


def perceptron(counts: np.ndarray, labels: np.ndarray) -> MLPClassifier:
    """Return a network of n, n+1 and k neurons. It reads logarithms, as raw counts saturate it."""
    network = MLPClassifier(
        (len(COUNTS) + 1,), activation="logistic", solver="lbfgs", alpha=1, max_iter=500, random_state=SEED
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return network.fit(np.log1p(counts), labels)
