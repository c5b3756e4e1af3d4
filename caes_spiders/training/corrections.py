"""Learn a user's corrections on top of the shipped models: kernel logistic regression on their scores."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from caes_spiders.classify.categories import probabilities
from caes_spiders.classify.corrections import (
    KINDS,
    Likeness,
    resemblance,
    topic_profile,
    training_of,
    type_profile,
)
from caes_spiders.classify.page_type.type_features import gather
from caes_spiders.classify.page_type.type_model import type_scores
from caes_spiders.classify.topic import page_terms, topic_scores
from caes_spiders.extraction.stages import locate
from caes_spiders.page import Page
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.training import Report
from caes_spiders.scoring.model_files import packed_model

FOLDS = 5
# One label can move a score by at most 1 / PENALTY, and only for a page just like its own.
PENALTY = 0.06


class Correction(NamedTuple):
    likeness: Likeness
    scores: dict[str, float]
    label: str


def learn(
    pages: Iterable[tuple[Page, Mapping[str, str]]], profile: Profile
) -> tuple[list[Report], bytes | None]:
    """Fit the labels. Return how each kind did and, unless all did worse when held out, the model."""
    corrections: dict[str, list[Correction]] = {kind: [] for kind in KINDS}
    for page, labels in pages:
        for kind, (likeness, scores) in read(page, profile).items():
            if labels.get(kind) in scores:
                corrections[kind].append(Correction(likeness, scores, labels[kind]))
    if not any(corrections.values()):
        raise CaesError(
            "There is nothing to learn from. Correct some pages first, with `caes label` or in Train mode."
        )
    reports = []
    arrays: dict[str, NDArray[Any]] = {}
    for kind in filter(corrections.get, KINDS):
        report, fitted = fit_kind(kind, corrections[kind])
        reports.append(report)
        # A kind that is refused keeps what an earlier training learned of it.
        kept = fitted if report.adopted else training_of(profile)
        arrays |= {name: array for name, array in kept.items() if name.startswith(f"{kind} ")}
    return reports, packed_model(KINDS, arrays) if any(report.adopted for report in reports) else None


def read(page: Page, profile: Profile) -> dict[str, tuple[Likeness, dict[str, float]]]:
    reading = locate(page, profile)
    evidence, terms = gather(reading), page_terms(reading)
    scores = type_scores(evidence, profile.models)
    return {
        "page_type": (type_profile(evidence), scores),
        "topic": (topic_profile(terms), topic_scores(terms, profile, probabilities(scores, None))),
    }


def fit_kind(kind: str, corrections: Sequence[Correction]) -> tuple[Report, dict[str, NDArray[Any]]]:
    classes, count = list(corrections[0].scores), len(corrections)
    scores = np.array([[correction.scores[name] for name in classes] for correction in corrections])
    labels = np.array([classes.index(correction.label) for correction in corrections])
    pages = Likeness(
        *map(np.concatenate, zip(*(correction.likeness for correction in corrections), strict=True))
    )
    owners = np.repeat(np.arange(count), [len(correction.likeness.buckets) for correction in corrections])
    kernel = np.array(
        [resemblance(correction.likeness, pages, owners, count) for correction in corrections], dtype=float
    )

    held_out = scores.copy()
    for fold in range(min(FOLDS, count) if count > 1 else 0):
        seen = np.arange(count) % FOLDS != fold
        held_out[~seen] += kernel[~seen][:, seen] @ fit_pulls(
            kernel[seen][:, seen], scores[seen], labels[seen]
        )
    before, after = (round(float(np.mean(some.argmax(axis=1) == labels)), 3) for some in (scores, held_out))
    arrays = {"pulls": fit_pulls(kernel, scores, labels), "owners": owners, "classes": np.array(classes)}
    named = {f"{kind} {name}": array for name, array in (arrays | pages._asdict()).items()}
    return Report(kind, count, before, after, adopted=after >= before), named


def fit_pulls(kernel: NDArray[Any], scores: NDArray[Any], labels: NDArray[Any]) -> NDArray[Any]:
    """Return how far each labelled page pulls each class's score."""
    wanted = np.eye(scores.shape[1])[labels]

    def loss(flat: NDArray[Any]) -> tuple[float, NDArray[Any]]:
        pulls = flat.reshape(scores.shape)
        shifts = kernel @ pulls
        logs = log_softmax(scores + shifts, axis=1)
        slope = kernel @ (np.exp(logs) - wanted) + PENALTY * shifts
        return -(wanted * logs).sum() + PENALTY * (pulls * shifts).sum() / 2, slope.ravel()

    best = minimize(loss, np.zeros(scores.size), jac=True, method="L-BFGS-B", options={"maxiter": 100})
    return np.asarray(best.x.reshape(scores.shape), dtype=np.float32)
