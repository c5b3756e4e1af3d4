"""Learn a user's corrections on top of the shipped models: kernel logistic regression on their scores."""

import shutil
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from caes_spiders.analysis.categories import probabilities
from caes_spiders.analysis.corrections import KINDS, MODEL, Likeness, resemblance, topic_profile, type_profile
from caes_spiders.analysis.models import save_model
from caes_spiders.analysis.page_type.features import gather
from caes_spiders.analysis.page_type.model import type_scores
from caes_spiders.analysis.topic import page_terms, topic_scores
from caes_spiders.errors import CaesError
from caes_spiders.page import Page
from caes_spiders.profile import Profile
from caes_spiders.stages import locate

FOLDS = 5
# One label can move a score by at most 1 / PENALTY, and only for a page just like its own.
PENALTY = 0.06
KEPT_VERSIONS = 10


class Correction(NamedTuple):
    likeness: Likeness
    scores: dict[str, float]
    label: str


@dataclass(frozen=True)
class Report:
    """For one kind of label: the accuracy on labels that were held out, without and with the others."""

    kind: str
    labels: int
    before: float
    after: float
    adopted: bool


def learn(pages: Iterable[tuple[Page, Mapping[str, str]]], profile: Profile) -> list[Report]:
    """Fit the labels, and put the result in use unless it does worse on those held out."""
    corrections: dict[str, list[Correction]] = {kind: [] for kind in KINDS}
    for page, labels in pages:
        for kind, (likeness, scores) in read(page, profile).items():
            if labels.get(kind) in scores:
                corrections[kind].append(Correction(likeness, scores, labels[kind]))
    if not any(corrections.values()):
        raise CaesError(
            "There is nothing to learn from. Correct some pages first, with `caes label` or in Train mode."
        )
    fitted = [fit_kind(kind, taught) for kind, taught in corrections.items() if taught]
    if arrays := {name: array for report, part in fitted if report.adopted for name, array in part.items()}:
        keep_version(profile.models)
        save_model(MODEL, KINDS, profile.models, arrays)
    return [report for report, _ in fitted]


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


def versions(folder: Path) -> list[Path]:
    return sorted((folder / "earlier").glob("[0-9]*.npz"))


def keep_version(folder: Path) -> None:
    """Copy the corrections in use, for `undo`. Where there are none, an empty model stands for that."""
    kept = versions(folder)
    name = f"{int(kept[-1].stem) + 1 if kept else 1:06}"
    save_model(name, KINDS, folder / "earlier", {})
    if (current := folder / f"{MODEL}.npz").is_file():
        shutil.copyfile(current, folder / "earlier" / f"{name}.npz")
    for old in kept[:-KEPT_VERSIONS]:
        old.unlink()


def undo(folder: Path) -> None:
    """Put back the corrections that were in use before the last training."""
    if not (kept := versions(folder)):
        raise CaesError("There is no training to undo.")
    kept[-1].replace(folder / f"{MODEL}.npz")
