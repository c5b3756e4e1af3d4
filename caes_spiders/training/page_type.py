"""Fit the page-type model: ridge regression, scaled to probabilities on sites that it had not seen."""

import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import linalg, sparse
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax
from sklearn.linear_model import LogisticRegression

from caes_spiders.analysis.models import save_model
from caes_spiders.analysis.page_type.features import FIELDS, Evidence
from caes_spiders.analysis.page_type.model import DAMPING, MAIN_TYPES, number_row
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.corpus import Corpus
from caes_spiders.training.fitting import widespread
from caes_spiders.training.readings import Described, read

# What a page of each set counts. The lists are old and the articles' type is presumed, so those count less.
WORTH = {"content": 1, "products": 1, "records": 0.3, "multilingual": 0.2, "composed": 0.15}
# Each page also teaches as it would look with no address and no markup.
BARE_FIELDS, BARE_WORTH = ("address", "declared"), 0.25
PENALTY, BALANCE, INNER_FOLDS = 1.5, 0.6, 5
# These hold in any language and on any size of page, so they are held back less than words are.
SURE_CUES, SURE_CUE = ("own price", "cards first", "cards after own price", "declares one product"), 3
# A review shows in its words and in a few cues, not in the site's class names.
REVIEW_FIELDS = {"address": 1, "title": 1, "headings": 1, "labels": 0.5, "prose": 1.5, "declared": 0.3}
REVIEW_CUES = {"title review": 0.35, "title best": 0.2, "verdict content": 0.2}


class TypedPage(NamedTuple):
    evidence: Evidence
    site: str
    page_type: str
    review: bool | None
    worth: float


def train(corpus: Corpus, folder: Path) -> None:
    examples = [example for name in WORTH if name != "composed" for example in corpus.examples(name)]
    fit([read(example, folder) for example in (*examples, *composed_examples(corpus))], folder)


def typed_pages(reading: Described) -> list[TypedPage]:
    example, evidence = reading.example, reading.evidence
    listed = "product_list" if evidence.numbers["price content"] >= 3 else "listing"
    presumed = {"products": "product", "records": listed, "multilingual": "article"}.get(example.set_name)
    kind = presumed or example.labels["page_type"]
    review = example.labels.get("review") if kind == "article" else None
    whole = TypedPage(evidence, example.group, kind, review, WORTH[example.set_name])
    bare = Evidence(
        evidence.tokens | dict.fromkeys(BARE_FIELDS, np.zeros(0, dtype=np.intp)), evidence.numbers
    )
    return [whole, whole._replace(evidence=bare, worth=whole.worth * BARE_WORTH)][: 2 if example.url else 1]


def fit(readings: Sequence[Described], folder: Path) -> None:
    pages = [page for reading in readings for page in typed_pages(reading)]
    names, arrays, parts = list(pages[0].evidence.numbers), dict[str, NDArray[Any]](), []
    for field in FIELDS:
        arrays[f"{field} buckets"], arrays[f"{field} rarities"], part = token_matrix(pages, field)
        parts.append(part)
    numbers = np.array([number_row(page.evidence) for page in pages])
    means = numbers.mean(axis=0)
    spreads = (
        (numbers.std(axis=0) + 0.05)
        * len(names) ** 0.5
        / [SURE_CUE if name in SURE_CUES else 1 for name in names]
    )
    rows = sparse.hstack([*parts, (numbers - means) / spreads, np.ones((len(pages), 1))], "csr")

    emphasis = np.concatenate(
        [
            np.full(part.shape[1], REVIEW_FIELDS.get(field, 0))
            for field, part in zip(FIELDS, parts, strict=True)
        ]
        + [[REVIEW_CUES.get(name, 0.05) * len(names) ** 0.5 for name in names], [1]]
    )
    weights = np.column_stack([type_weights(rows, pages), review_weights(rows * emphasis, pages) * emphasis])
    *by_field, by_number, (bias,) = np.split(
        weights, np.cumsum([part.shape[1] for part in parts] + [len(names)])
    )
    arrays |= {
        f"{field} weights": part.astype(np.float16) for field, part in zip(FIELDS, by_field, strict=True)
    }
    arrays |= {"numbers": by_number / spreads[:, None], "bias": bias - (means / spreads) @ by_number}
    save_model("page_type", (*FIELDS, *names), folder, arrays)


def token_matrix(
    pages: Sequence[TypedPage], field: str
) -> tuple[NDArray[Any], NDArray[Any], sparse.csr_array]:
    """Return the buckets that several sites use, how rare each is, and each page's row over them."""
    tokens = [page.evidence.tokens[field] for page in pages]
    limits = np.cumsum([0, *map(len, tokens)])
    matrix = sparse.csr_array(
        (np.ones(limits[-1], np.float32), np.concatenate(tokens), limits), (len(tokens), BUCKETS)
    )
    buckets = widespread(matrix, np.array([page.site for page in pages]))
    rarities = np.sqrt(np.log1p(len(tokens) / matrix[:, buckets].sum(axis=0))).round(2).astype(np.float32)
    matrix = matrix[:, buckets] * rarities
    return buckets, rarities, matrix * (1 / np.sqrt((matrix * matrix).sum(axis=1) + DAMPING))[:, None]


def type_weights(rows: sparse.csr_array, pages: Sequence[TypedPage]) -> NDArray[Any]:
    labels = np.array([MAIN_TYPES.index(page.page_type) for page in pages])
    weights, unseen = ridge(rows, pages, labels, len(MAIN_TYPES))
    worth = np.array([page.worth for page in pages])

    def surprise(scale: float) -> float:
        return float(-worth @ log_softmax(scale * unseen, axis=1)[np.arange(len(labels)), labels])

    return np.asarray(weights * minimize_scalar(surprise, bounds=(1, 20)).x)


def review_weights(rows: sparse.csr_array, pages: Sequence[TypedPage]) -> NDArray[Any]:
    places = [place for place, page in enumerate(pages) if page.review is not None]
    judged = [pages[place] for place in places]
    labels = np.array([page.review for page in judged], dtype=int)
    weights, unseen = ridge(rows.tocsr()[places], judged, labels, 2)
    scaling = LogisticRegression(C=100, class_weight={0: 1, 1: 1.5}).fit(unseen[:, 1:], labels)
    scaled = weights[:, 1] * scaling.coef_.item()
    scaled[-1] += scaling.intercept_.item()
    return np.asarray(scaled)


def ridge(
    rows: sparse.csr_array, pages: Sequence[TypedPage], labels: NDArray[Any], classes: int
) -> tuple[NDArray[Any], NDArray[Any]]:
    """Return each column's weight for each class, and each page's scores from a fit without its site."""
    worth = np.array([page.worth for page in pages])
    worth *= (np.bincount(labels, worth).mean() / np.bincount(labels, worth)[labels]) ** BALANCE
    kernel, wanted = (rows @ rows.T).toarray(), np.eye(classes)[labels]

    def solve(seen: NDArray[Any]) -> Any:
        return linalg.solve(
            kernel[seen][:, seen] + np.diag(PENALTY / worth[seen]), wanted[seen], assume_a="pos"
        )

    folds = np.array([zlib.adler32(page.site.encode()) % INNER_FOLDS for page in pages])
    unseen = np.zeros(wanted.shape)
    for fold in range(INNER_FOLDS):
        unseen[folds == fold] = kernel[folds == fold][:, folds != fold] @ solve(folds != fold)
    return rows.T @ solve(folds >= 0), unseen
