"""The page-type model: one linear score for each type, and one that tells reviews among articles."""

from functools import lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from caes_spiders.classify.page_type.type_features import Evidence
from caes_spiders.classify.page_type.word_fields import FIELDS
from caes_spiders.page.tokens import BUCKETS
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.scoring.model_files import Model, load_model
from caes_spiders.scoring.predictors import Floats

MAIN_TYPES = tuple(name for name in PAGE_TYPES if name != "review")
# Added to a field's squared length, so that a few tokens do not weigh as much as many.
DAMPING = 8


def number_row(evidence: Evidence) -> Floats:
    return np.log1p(np.array(list(evidence.numbers.values()), dtype=np.float32))


@lru_cache(maxsize=4)
def all_tokens(model: Model) -> tuple[NDArray[np.int32], Floats, Floats]:
    """Return the tokens of all fields as one sorted table, with their rarities and weights.

    A last key, which no token has, stands where a search finds none.
    """
    keys = [model[f"{field} buckets"].astype(np.int32) + n * BUCKETS for n, field in enumerate(FIELDS)]
    rarities, weights = (
        np.concatenate([model[f"{field} {part}"] for field in FIELDS], dtype=np.float32)
        for part in ("rarities", "weights")
    )
    return np.concatenate([*keys, [len(FIELDS) * BUCKETS]], dtype=np.int32), rarities, weights


def type_scores(evidence: Evidence, folder: Path) -> dict[str, float]:
    """Return each type's log-probability, less a constant."""
    model = load_model("page_type", (*FIELDS, *evidence.numbers), folder)
    scores = number_row(evidence) @ model["numbers"] + model["bias"]
    keys, rarities, weights = all_tokens(model)
    wanted = np.concatenate([evidence.tokens[field] + place * BUCKETS for place, field in enumerate(FIELDS)])
    rows = keys.searchsorted(wanted := wanted.astype(keys.dtype))
    is_known = keys.take(rows) == wanted
    rows, places = rows[is_known], wanted[is_known] // BUCKETS
    rarity = rarities.take(rows)
    lengths = np.sqrt(np.bincount(places, rarity * rarity) + DAMPING)
    scores += (rarity / lengths.take(places)) @ weights.take(rows, axis=0)
    *main, review = scores.tolist()
    by_type = dict(zip(MAIN_TYPES, main, strict=True))
    # The likelier of article and review keeps the whole score, so their doubt favours no third type.
    article = by_type["article"]
    by_type |= {"article": article + min(0, -review), "review": article + min(0, review)}
    return {name: by_type[name] for name in PAGE_TYPES}
