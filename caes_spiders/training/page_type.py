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

from caes_spiders.classify.page_type.type_features import Evidence
from caes_spiders.classify.page_type.type_model import DAMPING, MAIN_TYPES, number_row
from caes_spiders.classify.page_type.word_fields import FIELDS
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.scoring.model_files import save_model
from caes_spiders.training.composed import composed_examples
from caes_spiders.training.composed_lists import composed_lists
from caes_spiders.training.composed_types import composed_types
from caes_spiders.training.corpus import Corpus, Example
from caes_spiders.training.fitting import widespread
from caes_spiders.training.readings import Described, read

# What a page of each set counts. Where a whole set is of one kind, or its type is presumed, it counts less.
WORTH = {
    "content": 1, "shop_lists": 1, "products": 0.3, "shops": 0.25, "news": 0.15, "longform": 0.1,
    "records": 0.1, "multilingual": 0.05, "manuals": 0.1,
}  # fmt: skip
COMPOSED_WORTH = {"composed": 0.25, "composed lists": 0.05, "composed types": 0.15}
PRESUMED_TYPES = {
    "products": "product", "shops": "product", "shop_lists": "product_list", "news": "article",
    "longform": "article", "multilingual": "article", "manuals": "documentation",
}  # fmt: skip
# A page of the `records` set with this many prices in its content lists products.
LEAST_PRICES = 3
# The pages of these sets also teach as they would look without some of their evidence, with this share of
# their worth. The names are those of token fields, and the openings of numbers' names.
NO_MARKUP, NO_URL = ("declared", "declares "), ("address",)
BARE_COPIES = {
    "content": (NO_MARKUP + NO_URL, 0.06),
    "shops": (NO_MARKUP, 0.5),
    "shop_lists": (NO_MARKUP, 0.5),
}
PENALTY, BALANCE, INNER_FOLDS = 2.0, 0.8, 4
COMMON_SHARE = 0.04
# Half of all pages are articles, and ridge regression leans their way in doubt.
ARTICLE_HANDICAP = 0.05
# How freely each field and number may weigh. The rest have 1. Those that hold in any language and on any
# site software get more, and class names less.
FIELD_FREEDOM = {"address": 1.2, "names": 0.7, "headings": 0.7, "labels": 0.85}
NUMBER_FREEDOM = {
    "own price": 3, "cards first": 3, "cards after own price": 3, "declares one product": 3,
    "declares its own product": 3, "declares product in data": 2, "declares a list in data": 2,
    "run records": 2, "content link": 2, "address ": 1.6, "prose ": 1.7,
}  # fmt: skip
ALL_NUMBERS_FREEDOM = 1.15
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
    fit([read(example, folder) for example in training_examples(corpus)], folder)


def training_examples(corpus: Corpus) -> list[Example]:
    real = [example for name in WORTH for example in corpus.examples(name)]
    return [*real, *composed_examples(corpus), *composed_lists(corpus), *composed_types(corpus)]


def typed_pages(reading: Described) -> list[TypedPage]:
    example, evidence, set_name = reading.example, reading.evidence, reading.example.set_name
    listed = "product_list" if evidence.numbers["price content"] >= LEAST_PRICES else "listing"
    kind = PRESUMED_TYPES.get(set_name) or example.labels.get("page_type", listed)
    review = example.labels.get("review") if kind == "article" else None
    whole = TypedPage(evidence, example.group, kind, review, (WORTH | COMPOSED_WORTH)[set_name])
    if set_name not in BARE_COPIES:
        return [whole]
    hidden, share = BARE_COPIES[set_name]
    bare = Evidence(
        {field: tokens[:0] if field in hidden else tokens for field, tokens in evidence.tokens.items()},
        {name: 0 if name.startswith(hidden) else value for name, value in evidence.numbers.items()},
    )
    return [whole, whole._replace(evidence=bare, worth=whole.worth * share)]


def freedom_of(name: str) -> float:
    return next((freedom for start, freedom in NUMBER_FREEDOM.items() if name.startswith(start)), 1)


def fit(readings: Sequence[Described], folder: Path) -> None:
    pages = [page for reading in readings for page in typed_pages(reading)]
    names, arrays, parts = list(pages[0].evidence.numbers), dict[str, NDArray[Any]](), []
    for field in FIELDS:
        arrays[f"{field} buckets"], arrays[f"{field} rarities"], part = token_matrix(pages, field)
        parts.append(part)
    numbers = np.array([number_row(page.evidence) for page in pages])
    means, spreads = numbers.mean(axis=0), (numbers.std(axis=0) + 0.05) * len(names) ** 0.5
    rows = sparse.hstack([*parts, (numbers - means) / spreads, np.ones((len(pages), 1))], "csr")

    def by_column(of_field: Sequence[float], of_number: Sequence[float]) -> NDArray[Any]:
        return np.concatenate([np.repeat(of_field, [part.shape[1] for part in parts]), of_number, [1]])

    freedom = by_column(
        [FIELD_FREEDOM.get(field, 1) for field in FIELDS],
        [ALL_NUMBERS_FREEDOM * freedom_of(name) for name in names],
    )
    emphasis = by_column(
        [REVIEW_FIELDS.get(field, 0) for field in FIELDS],
        [REVIEW_CUES.get(name, 0.05) * len(names) ** 0.5 for name in names],
    )
    weights = np.column_stack([
        type_weights(sparse.csr_array(rows * freedom), pages) * freedom[:, None],
        review_weights(rows * emphasis, pages) * emphasis,
    ])  # fmt: skip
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
    for scores in (weights[-1:], unseen):  # The last column of the rows is constant.
        scores[:, MAIN_TYPES.index("article")] -= ARTICLE_HANDICAP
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
    kernel, wanted = inner_products(rows), np.eye(classes, dtype=np.float32)[labels]
    penalized = kernel + np.diag((PENALTY / worth).astype(np.float32))

    def solve(seen: NDArray[Any]) -> Any:
        return linalg.cho_solve(linalg.cho_factor(penalized[np.ix_(seen, seen)]), wanted[seen])

    folds = np.array([zlib.adler32(page.site.encode()) % INNER_FOLDS for page in pages])
    unseen = np.zeros(wanted.shape)
    for fold in range(INNER_FOLDS):
        unseen[folds == fold] = kernel[folds == fold][:, folds != fold] @ solve(folds != fold)
    return rows.T @ solve(folds >= 0), unseen


def inner_products(rows: sparse.csr_array) -> NDArray[Any]:
    """Return `rows @ rows.T`. Columns that many rows use are far quicker to multiply as a dense array."""
    columns = sparse.csc_array(rows, dtype=np.float32)
    is_common = np.diff(columns.indptr) > COMMON_SHARE * rows.shape[0]
    common, rare = columns[:, is_common].toarray(), columns[:, ~is_common]
    return np.asarray(common @ common.T + (rare @ rare.T).toarray())
