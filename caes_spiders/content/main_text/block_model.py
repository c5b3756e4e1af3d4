"""The block model: linear models on tokens, then trees, then trees that see the first ones' verdicts."""

from pathlib import Path

import numpy as np

from caes_spiders.content.main_text.block_features import Description, second_pass_columns, token_columns
from caes_spiders.content.main_text.surroundings import Columns
from caes_spiders.scoring.model_files import Arrays, load_model
from caes_spiders.scoring.predictors import Floats, sigmoid, tree_scores

TOKENS, FIRST_PASS, SECOND_PASS = "content_tokens", "content_first_pass", "content_second_pass"
TOKEN_KINDS = ("own", "around", "words")
# The second pass is too sure of itself on unseen sites, so the first keeps a say.
FIRST_SHARE = 0.2
# Most blocks are menus that the first pass is sure of. They get no second one.
HOPELESS = 0.04


def score_blocks(description: Description, models: Path) -> Floats:
    """Return the probability that each block is content."""
    scores = token_scores(description, load_model(TOKENS, token_features(description), models))
    columns = description.columns | token_columns(description, scores)
    table = as_table(columns)
    first = first_scores(description, load_model(FIRST_PASS, tuple(columns), models), table)
    more = second_pass_columns(description, first)
    second, open_blocks = first.copy(), np.flatnonzero(first > HOPELESS)
    rows = np.concatenate((table, as_table(more))).take(open_blocks, axis=1).T
    second[open_blocks] = sigmoid(tree_scores(load_model(SECOND_PASS, (*columns, *more), models), rows))
    return second + FIRST_SHARE * (first - second)


def token_features(description: Description) -> tuple[str, ...]:
    """The file names the columns too, so that a user's own fit is never read with trees of another."""
    return (*TOKEN_KINDS, *description.columns)


def token_scores(description: Description, weights: Arrays) -> dict[str, Floats]:
    count = len(description.surroundings.lengths)
    return {kind: description.tokens[kind].scores(weights[kind], count) for kind in TOKEN_KINDS}


def first_scores(description: Description, model: Arrays, table: Floats) -> Floats:
    return sigmoid(tree_scores(model, table.T)) * ~description.is_consent


def as_table(columns: Columns) -> Floats:
    """Return a row for each column. A column of one value holds for every block."""
    table = np.empty((len(columns), max(map(len, columns.values()))), dtype=np.float32)
    for row, column in enumerate(columns.values()):
        table[row] = column
    return table
