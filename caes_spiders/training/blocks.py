"""Fit the block model. Each pass learns from the earlier pass's scores on sites that it had not seen."""

import zlib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.linear_model import SGDClassifier

from caes_spiders.content.main_text import block_model
from caes_spiders.content.main_text.block_features import (
    Description,
    describe,
    second_pass_columns,
    token_columns,
)
from caes_spiders.content.main_text.block_model import (
    HOPELESS,
    TOKEN_KINDS,
    as_table,
    first_scores,
    token_scores,
)
from caes_spiders.content.main_text.block_tokens import Tokens
from caes_spiders.content.main_text.surroundings import Columns
from caes_spiders.content.writing.notation import Notation
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.scoring.model_files import Arrays, save_model
from caes_spiders.scoring.predictors import Floats, Ints
from caes_spiders.training.block_labels import label_by_snippets, label_by_text
from caes_spiders.training.boosting import boost, exported
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.composed_stories import composed_stories
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.fitting import SEED, widespread

SETS = ("content", "multilingual", "news", "longform", "manuals")
INNER_FOLDS = 4
# The weight of a page's worth of content, by its set. Composed pages are easy and alike; news is scarce.
PAGE_WEIGHTS = {
    "content": 60,
    "longform": 60,
    "news": 120,
    "manuals": 40,
    "composed": 20,
    "composed story": 25,
}
SNIPPET_WEIGHT, MOST_WEIGHT = 3, 10
# A block matters by its length, and somewhat however short it is.
LEAST_LENGTH = 15
ALPHA = 1e-4
# The F1 of the first pass on a page whose label is whole.
USUAL_AGREEMENT = 0.8
# The share of pages shown without their words, or their class names, so that the trees lean on neither.
WORDLESS, NAMELESS = 0.15, 0.05
# The number of trees, and their learning rate.
FIRST_TREES, SECOND_TREES = (32, 0.3), (128, 0.1)
# Thresholds drawn at random (`extra_trees`) carry over to new sites better than the best ones do.
TREE_OPTIONS = {
    "num_leaves": 48, "min_data_in_leaf": 100, "max_bin": 31, "extra_trees": True, "feature_fraction": 0.25,
    "bin_construct_sample_cnt": 30_000,
}  # fmt: skip


@dataclass(frozen=True)
class Sample:
    """A page, and the blocks of it that were drawn for training."""

    example: Example
    description: Description
    shares: Floats
    """For each block, the share of it that the label has."""
    drawn: Ints
    labels: NDArray[np.bool_]
    weights: Floats
    matrices: dict[str, sparse.csr_array]
    """The drawn blocks' tokens, by kind."""

    @property
    def inner_fold(self) -> int:
        return zlib.adler32(self.example.group.encode()) % INNER_FOLDS

    @property
    def lot(self) -> float:
        return zlib.crc32(self.example.path.name.encode()) / 2**32


@cache
def sample_of(example: Example) -> Sample | None:
    """Read a page once, for every fold. A block of weight under one is drawn with that chance."""
    page, labels = example.page(), example.labels
    if not page.blocks:
        return None
    description = describe(Notation(page))
    if "text" in labels:
        shares, sizes = label_by_text(page, labels["text"]), description.surroundings.lengths + LEAST_LENGTH
        weights = PAGE_WEIGHTS[example.set_name] * sizes / (0.9 * sizes @ shares + 0.1 * sizes.sum())
    else:
        shares = label_by_snippets(page, labels["with"], labels["without"])
        weights = SNIPPET_WEIGHT * np.isfinite(shares)
    random = np.random.default_rng(zlib.crc32(example.path.name.encode()))
    drawn = np.flatnonzero(random.random(len(weights)) < weights)
    matrices = {kind: token_matrix(description.tokens[kind], drawn) for kind in TOKEN_KINDS}
    weights = weights[drawn].clip(1, MOST_WEIGHT).astype(np.float32)
    return Sample(example, description, shares, drawn, shares[drawn] > 0.5, weights, matrices)


class Rows:
    """The drawn blocks of all pages, one after another."""

    def __init__(self, samples: list[Sample]) -> None:
        self.samples = samples
        sizes = [len(sample.drawn) for sample in samples]
        self.labels = np.concatenate([sample.labels for sample in samples])
        self.weights = np.concatenate([sample.weights for sample in samples])
        self.sites = np.unique([sample.example.group for sample in samples], return_inverse=True)[1].repeat(
            sizes
        )
        folds = np.repeat([sample.inner_fold for sample in samples], sizes)
        self.parts = [*(np.flatnonzero(folds != fold) for fold in range(INNER_FOLDS)), np.arange(len(folds))]
        """The rows outside each inner fold, and last all of them."""

    def drawn_from(self, tables: list[Floats]) -> Floats:
        pairs = zip(tables, self.samples, strict=True)
        return np.concatenate([table.T[sample.drawn] for table, sample in pairs])

    def fit_trees(self, rows: Floats, part: Ints, trees: tuple[int, float]) -> Arrays:
        count, options = trees[0], {"learning_rate": trees[1], **TREE_OPTIONS}
        return exported(boost(rows[part], self.labels[part], self.weights[part], count, **options))


def train(corpus: Corpus, folder: Path) -> None:
    examples = [example for name in SETS for example in corpus.examples(name)]
    examples += [*composed_examples(corpus), *composed_stories(corpus)]
    samples = [sample for sample in map(sample_of, examples) if sample]
    rows = Rows(samples)

    weights = fit_tokens(rows)
    save_model(block_model.TOKENS, block_model.token_features(samples[0].description), folder, weights[-1])
    names = tuple(first_columns(samples[0], weights[-1]))
    tables = [as_table(first_columns(sample, weights[sample.inner_fold])) for sample in samples]

    first_rows = rows.drawn_from(tables)
    *unseen, final = (rows.fit_trees(first_rows, part, FIRST_TREES) for part in rows.parts)
    save_model(block_model.FIRST_PASS, names, folder, final)
    costs = []
    for number, sample in enumerate(samples):
        first = first_scores(sample.description, unseen[sample.inner_fold], tables[number])
        more = second_pass_columns(sample.description, first)
        tables[number] = as_table(more)
        costs.append(sample.weights * label_trust(sample, first))

    rows.weights = np.concatenate(costs)
    more_rows = rows.drawn_from(tables)
    open_rows = np.flatnonzero(more_rows[:, list(more).index("first")] > HOPELESS)
    final = rows.fit_trees(np.hstack((first_rows, more_rows)), open_rows, SECOND_TREES)
    save_model(block_model.SECOND_PASS, (*names, *more), folder, final)


def label_trust(sample: Sample, first: Floats) -> Floats:
    """Return what to multiply each drawn block's weight by, given the first pass's scores.

    Many labels give only the start or the gist of a page. Where a label is far shorter than the content that
    was found, leaving a block out says little, and would teach the model to drop real text.
    """
    if "text" not in sample.example.labels:
        return np.ones_like(sample.weights)
    sizes = sample.description.surroundings.lengths + LEAST_LENGTH
    labelled, found, page = sizes @ sample.shares, sizes @ first, sizes.sum()
    agreement = 2 * sizes @ (sample.shares * first) / (labelled + found + 1)
    trust = min(1, (9 * labelled + page) / (4.5 * (labelled + found) + page))
    return np.asarray(trust * np.where(sample.labels, 1, min(1, agreement / USUAL_AGREEMENT)), np.float32)


def first_columns(sample: Sample, weights: Arrays) -> Columns:
    scores = token_scores(sample.description, weights)
    blanked = ("words",) if sample.lot < WORDLESS else ("around",) if sample.lot > 1 - NAMELESS else ()
    scores |= {kind: np.zeros_like(scores[kind]) for kind in blanked}
    return sample.description.columns | token_columns(sample.description, scores)


def token_matrix(tokens: Tokens, blocks: Ints) -> sparse.csr_array:
    """Return the matrix whose product with the weights is `tokens.scores` at these blocks."""
    used, columns = np.unique(tokens.buckets, return_inverse=True)
    values = tokens.scales()[tokens.groups].astype(np.float32)
    groups = sparse.csr_array((values, (tokens.groups, columns)), shape=(len(tokens.low), len(used)))
    applies = (tokens.low <= blocks[:, None]) & (blocks[:, None] < tokens.high)
    narrow = sparse.csr_array(applies, dtype=np.float32) @ groups
    return sparse.csr_array((narrow.data, used[narrow.indices], narrow.indptr), shape=(len(blocks), BUCKETS))


def fit_tokens(rows: Rows) -> list[dict[str, Floats]]:
    """Return a weight for each bucket of each kind, for each part of the rows. Markup's kinds share a fit."""
    fitted: list[dict[str, Floats]] = [{} for _ in rows.parts]
    for kinds in (("own", "around"), ("words",)):
        stacks = [sparse.vstack([sample.matrices[kind] for sample in rows.samples], "csr") for kind in kinds]
        matrix = sparse.hstack(stacks, "csr")
        kept = widespread(matrix, rows.sites)
        matrix = matrix[:, kept]
        matrix.indices, matrix.indptr = matrix.indices.astype(np.int32), matrix.indptr.astype(np.int32)
        for weights, part in zip(fitted, rows.parts, strict=True):
            coefficients = np.zeros(len(kinds) * BUCKETS, dtype=np.float16)
            coefficients[kept] = fit_linear(matrix[part], rows.labels[part], rows.weights[part])
            weights.update(zip(kinds, np.split(coefficients, len(kinds)), strict=True))
    return fitted


def fit_linear(matrix: sparse.csr_array, labels: NDArray[np.bool_], weights: Floats) -> Floats:
    classifier = SGDClassifier(
        loss="log_loss",
        alpha=ALPHA,
        learning_rate="constant",
        eta0=0.05,
        max_iter=5,
        tol=None,
        average=True,
        random_state=SEED,
    )
    return np.asarray(classifier.fit(matrix, labels, sample_weight=weights).coef_[0])
