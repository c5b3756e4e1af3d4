"""The page-type model: one linear score for each type, and one that tells reviews among articles."""

from pathlib import Path

import numpy as np

from caes_spiders.classify.page_type.features import Evidence
from caes_spiders.classify.page_type.word_fields import FIELDS
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.scoring.model_files import load_model, widened
from caes_spiders.scoring.predictors import Floats

MAIN_TYPES = tuple(name for name in PAGE_TYPES if name != "review")
# Added to a field's squared length, so that a few tokens do not weigh as much as many.
DAMPING = 8


def number_row(evidence: Evidence) -> Floats:
    return np.log1p(np.array(list(evidence.numbers.values()), dtype=np.float32))


def type_scores(evidence: Evidence, folder: Path) -> dict[str, float]:
    """Return each type's log-probability, less a constant."""
    model = load_model("page_type", (*FIELDS, *evidence.numbers), folder)
    scores = number_row(evidence) @ model["numbers"] + model["bias"]
    for field, tokens in evidence.tokens.items():
        known = model[f"{field} buckets"]
        rows = known.searchsorted(tokens)
        rows = rows[known.take(rows, mode="clip") == tokens] if len(known) else rows[:0]
        rarities = model[f"{field} rarities"].take(rows)
        scores += (
            rarities
            @ widened(model, f"{field} weights").take(rows, axis=0)
            / np.sqrt(rarities @ rarities + DAMPING)
        )
    *main, review = scores.tolist()
    by_type = dict(zip(MAIN_TYPES, main, strict=True))
    # The likelier of article and review keeps the whole score, so their doubt favours no third type.
    article = by_type["article"]
    by_type |= {"article": article + min(0, -review), "review": article + min(0, review)}
    return {name: by_type[name] for name in PAGE_TYPES}
