"""The block model: linear models on tokens, then trees, then trees that see the first ones' verdicts."""

from pathlib import Path

import numpy as np

from caes_spiders.analysis.content.features import Description, second_pass_columns, token_columns
from caes_spiders.analysis.content.surroundings import Columns
from caes_spiders.analysis.models import Arrays, load_model
from caes_spiders.analysis.predictors import Floats, sigmoid, tree_scores

TOKEN_KINDS = ("own", "around", "words")
# The second pass is too sure of itself on unseen sites, so the first keeps a say.
FIRST_SHARE = 0.3
# Most blocks are menus that the first pass is sure of. They get no second one.
HOPELESS = 0.02


def score_blocks(description: Description, models: Path) -> Floats:
    """Return the probability that each block is content."""
    scores = token_scores(description, load_model("block_tokens", TOKEN_KINDS, models))
    columns = description.columns | token_columns(description, scores)
    first = sigmoid(tree_scores(load_model("block_first_pass", tuple(columns), models), as_rows(columns)))
    columns |= second_pass_columns(description, first)
    second, open_blocks = first.copy(), np.flatnonzero(first > HOPELESS)
    rows = as_rows(columns).T.take(open_blocks, axis=1).T
    second[open_blocks] = sigmoid(tree_scores(load_model("block_second_pass", tuple(columns), models), rows))
    return second + FIRST_SHARE * (first - second)


def token_scores(description: Description, weights: Arrays) -> dict[str, Floats]:
    count = len(description.surroundings.lengths)
    return {kind: description.tokens[kind].scores(weights[kind], count) for kind in TOKEN_KINDS}


def as_rows(columns: Columns) -> Floats:
    return np.array(list(columns.values()), dtype=np.float32).T
