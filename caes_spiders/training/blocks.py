"""Fit the block model. Each pass learns from the earlier pass's scores on sites that it had not seen."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from caes_spiders.analysis.content.features import Description, describe, second_pass_columns, token_columns
from caes_spiders.analysis.content.model import TOKEN_KINDS, as_rows, token_scores
from caes_spiders.analysis.content.tokens import Tokens
from caes_spiders.analysis.models import Arrays, save_model
from caes_spiders.analysis.predictors import Floats, Ints, sigmoid, tree_scores
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.training.block_labels import label_by_snippets, label_by_text
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.fitting import SEED, fit_trees, widespread

INNER_FOLDS = 3
# Blocks drawn for a page's worth of content. Drawing by weight spares the fit most of the menus.
DRAWS, MOST_DRAWS = 60, 7
# A block matters by its length, and somewhat however short it is.
LEAST_LENGTH = 15
SNIPPET_DRAWS = 3
# Composed pages are easy and alike, so a few blocks of each say all that they can.
COMPOSED_SHARE = 0.35
ALPHA = 1e-4
# The share of pages shown without their words, or their class names, so that the trees lean on neither.
WORDLESS, NAMELESS = 0.15, 0.05
FIRST_PASS = {
    "max_iter": 70,
    "learning_rate": 0.15,
    "max_features": 0.2,
    "min_samples_leaf": 150,
    "max_bins": 63,
}
SECOND_PASS = FIRST_PASS | {"max_iter": 160, "learning_rate": 0.05, "max_features": 0.15}


@dataclass(frozen=True)
class Sample:
    """A page, and the blocks of it that were drawn for training."""

    example: Example
    description: Description
    drawn: Ints
    labels: NDArray[np.bool_]

    @property
    def inner_fold(self) -> int:
        return zlib.adler32(self.example.group.encode()) % INNER_FOLDS

    @property
    def lot(self) -> float:
        return zlib.crc32(self.example.path.name.encode()) / 2**32


@cache
def sample_of(example: Example) -> Sample | None:
    page, labels = example.page(), example.labels
    if not page.blocks:
        return None
    if "text" in labels:
        return draw(example, describe(page), label_by_text(page, labels["text"]))
    return draw(example, describe(page), label_by_snippets(page, labels["with"], labels["without"]))


def draw(example: Example, description: Description, shares: Floats) -> Sample:
    random = np.random.default_rng(zlib.crc32(example.path.name.encode()))
    if "text" in example.labels:
        sizes = description.surroundings.lengths + LEAST_LENGTH
        expected = DRAWS * sizes / (0.9 * sizes @ shares + 0.1 * sizes.sum())
        expected *= COMPOSED_SHARE if example.set_name == "composed" else 1
    else:
        expected = SNIPPET_DRAWS * np.isfinite(shares)
    times = np.minimum(expected + random.random(len(shares)), MOST_DRAWS).astype(int)
    drawn = np.repeat(np.arange(len(shares)), times)
    return Sample(example, description, drawn, shares[drawn] > 0.5)


def train(corpus: Corpus, folder: Path) -> None:
    examples = [*corpus.examples("content"), *corpus.examples("multilingual"), *composed_examples(corpus)]
    fit([sample for sample in map(sample_of, examples) if sample], folder)


def fit(samples: list[Sample], folder: Path) -> None:
    labels = np.concatenate([sample.labels for sample in samples])
    folds = np.concatenate([np.full(len(sample.drawn), sample.inner_fold) for sample in samples])
    sites = np.concatenate([np.full(len(sample.drawn), sample.example.group) for sample in samples])

    matrices = {
        kind: sparse.vstack(
            [token_matrix(sample.description.tokens[kind], sample.drawn) for sample in samples], "csr"
        )
        for kind in TOKEN_KINDS
    }

    def fit_tokens(rows: Ints) -> Arrays:
        parts = {kind: matrix[rows] for kind, matrix in matrices.items()}
        (own, around), (words,) = (
            fit_linear([parts[kind] for kind in kinds], labels[rows], sites[rows])
            for kinds in (("own", "around"), ("words",))
        )
        return {"own": own, "around": around, "words": words}

    save_model("block_tokens", TOKEN_KINDS, folder, fit_tokens(np.arange(len(labels))))
    unseen = [fit_tokens(np.flatnonzero(folds != fold)) for fold in range(INNER_FOLDS)]
    pages = [
        sample.description.columns | blurred_token_columns(sample, unseen[sample.inner_fold])
        for sample in samples
    ]

    rows = np.concatenate([as_rows(page)[sample.drawn] for page, sample in zip(pages, samples, strict=True)])
    save_model("block_first_pass", tuple(pages[0]), folder, fit_trees(rows, labels, **FIRST_PASS))
    others = [folds != fold for fold in range(INNER_FOLDS)]
    unseen = [fit_trees(rows[other], labels[other], **FIRST_PASS) for other in others]
    for page, sample in zip(pages, samples, strict=True):
        page |= second_pass_columns(
            sample.description, sigmoid(tree_scores(unseen[sample.inner_fold], as_rows(page)))
        )

    rows = np.concatenate([as_rows(page)[sample.drawn] for page, sample in zip(pages, samples, strict=True)])
    save_model("block_second_pass", tuple(pages[0]), folder, fit_trees(rows, labels, **SECOND_PASS))


def blurred_token_columns(sample: Sample, weights: Arrays) -> dict[str, Floats]:
    scores = token_scores(sample.description, weights)
    blanked = ("words",) if sample.lot < WORDLESS else ("around",) if sample.lot > 1 - NAMELESS else ()
    scores |= {kind: np.zeros_like(scores[kind]) for kind in blanked}
    return {
        name: column.astype(np.float32) for name, column in token_columns(sample.description, scores).items()
    }


def token_matrix(tokens: Tokens, blocks: Ints) -> sparse.csr_array:
    """Return the matrix whose product with the weights is `tokens.scores` at these blocks."""
    values = np.repeat(1 / np.sqrt(np.maximum(tokens.sizes, 1)), tokens.sizes).astype(np.float32)
    limits = np.concatenate(([0], np.cumsum(tokens.sizes)))
    groups = sparse.csr_array((values, tokens.buckets, limits), shape=(len(tokens.sizes), BUCKETS))
    applies = (tokens.low <= blocks[:, None]) & (blocks[:, None] < tokens.high)
    used = np.unique(tokens.buckets)
    narrow = sparse.csr_array(applies, dtype=np.float32) @ groups[:, used]
    return sparse.csr_array((narrow.data, used[narrow.indices], narrow.indptr), shape=(len(blocks), BUCKETS))


def fit_linear(matrices: list[sparse.csr_array], labels: NDArray[np.bool_], sites: Ints) -> list[Floats]:
    """Return a weight for each bucket of each matrix, fitted together."""
    matrix = sparse.hstack(matrices, "csr")
    kept = widespread(matrix, sites)
    matrix = matrix[:, kept]
    matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
    model = SGDClassifier(
        loss="log_loss",
        alpha=ALPHA,
        learning_rate="constant",
        eta0=0.05,
        max_iter=5,
        tol=None,
        average=True,
        random_state=SEED,
    ).fit(matrix, labels)
    coefficients = np.zeros(len(matrices) * BUCKETS, dtype=np.float16)
    coefficients[kept] = model.coef_[0]
    return np.split(coefficients, len(matrices))
