"""What `caes train` learned: each corrected page moves the scores of the pages that resemble it.

The shipped models stay as they are, and a page like none of the corrected ones keeps its scores. The file
holds hashed words rather than weights of a shipped model, so it stays valid when those are retrained.
"""

from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from caes_spiders.classify.page_type.type_features import Evidence
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.schema.profile import Profile
from caes_spiders.scoring.model_files import Arrays, has_model, load_model, parse_model
from caes_spiders.scoring.predictors import Floats, Ints

MODEL = "corrections"
KINDS = ("page_type", "topic")
PROFILE_FIELDS = ("content names", "address", "title", "labels", "prose")


class Likeness(NamedTuple):
    """A page as a vector of unit length over hashed words."""

    buckets: Ints
    values: Floats


def type_profile(evidence: Evidence) -> Likeness:
    parts = [evidence.tokens[field] for field in PROFILE_FIELDS]
    return unit_vector(
        np.concatenate(parts), np.concatenate([np.full(len(part), (len(part) + 4) ** -0.5) for part in parts])
    )


def topic_profile(terms: Mapping[int, float]) -> Likeness:
    return unit_vector(np.array(list(terms), dtype=np.intp), np.array(list(terms.values()), dtype=np.float32))


def unit_vector(buckets: Ints, values: Floats) -> Likeness:
    distinct, places = np.unique(buckets, return_inverse=True)
    sums = np.bincount(places, values)
    return Likeness(distinct, (sums / (np.linalg.norm(sums) or 1)).astype(np.float32))


def resemblance(page: Likeness, others: Likeness, owners: Ints, count: int) -> Floats:
    """Return the squared cosine between a page and each of several, whose entries `owners` tells apart."""
    dense = np.zeros(BUCKETS, dtype=np.float32)
    dense[page.buckets] = page.values
    return np.square(np.bincount(owners, dense[others.buckets] * others.values, count)).astype(np.float32)


def training_of(profile: Profile) -> Arrays:
    """Return what was learned: from the knowledge base or, where that has no say, from the models' folder."""
    if profile.training is not None:
        return unpacked(profile.training) if profile.training else {}
    return load_model(MODEL, KINDS, profile.models) if has_model(MODEL, profile.models) else {}


@lru_cache(maxsize=2)
def unpacked(training: bytes) -> Arrays:
    return parse_model(lambda: training, MODEL, KINDS, "in the knowledge base", "Run `caes train --undo`.")


def has_corrections(kind: str, profile: Profile) -> bool:
    return f"{kind} pulls" in training_of(profile)


def corrected(
    kind: str, scores: dict[str, float], likeness: Callable[[], Likeness], profile: Profile
) -> dict[str, float]:
    """Return the scores of one kind of category, with the user's corrections where there are any."""
    if not has_corrections(kind, profile):
        return scores
    model = training_of(profile)
    pulls, pages = model[f"{kind} pulls"], Likeness(model[f"{kind} buckets"], model[f"{kind} values"])
    shifts = resemblance(likeness(), pages, model[f"{kind} owners"], len(pulls)) @ pulls
    by_class = dict(zip(model[f"{kind} classes"].tolist(), shifts.tolist(), strict=True))
    return {name: score + by_class.get(name, 0) for name, score in scores.items()}
