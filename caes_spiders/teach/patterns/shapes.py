"""A first expression for some values, from the runs of digits, letters and signs that they are made of."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import re2

from caes_spiders.text.pattern_syntax import BOUNDARY, literal, repeat_of

FINE_RUNS = re2.compile(r"([0-9]+)|([\pL\pM]+)|(.)")
# In codes such as B07XJ8C8F5, digits and letters take turns at random.
COARSE_RUNS = re2.compile(r"()([\pL\pM0-9]+)|(.)")
# The narrowest comes first.
CLASSES = {
    r"\d": re2.compile("[0-9]+"),
    "[a-z]": re2.compile("[a-zA-Z]+"),
    r"[a-z\d]": re2.compile("[a-zA-Z0-9]+"),
    r"\pL": re2.compile(r"\pL+"),
    r"\w": re2.compile(r"[\pL\pM\pN_]+"),
}
MAX_SHAPES, MAX_LISTED_WORDS = 12, 6
# Values are read as codes where that leaves this many times fewer shapes.
CODE_SAVING = 3


def shape_expressions(values: Sequence[str]) -> list[str]:
    """Return an expression for each of the commonest shapes, the longest first."""
    fine, coarse = by_shape(values, FINE_RUNS), by_shape(values, COARSE_RUNS)
    groups = coarse if CODE_SAVING * len(coarse) < len(fine) else fine
    commonest = sorted(groups, key=len, reverse=True)[:MAX_SHAPES]
    return [group_expression(group) for group in sorted(commonest, key=lambda group: -len(group[0]))]


def by_shape(values: Sequence[str], runs: Any) -> list[list[list[str]]]:
    """Return groups of values of one shape, each value as its runs."""
    groups = defaultdict(list)
    for value in values:
        found = list(runs.finditer(value))
        groups[tuple(run[3] or bool(run[1]) for run in found)].append([run[0] for run in found])
    return list(groups.values())


def group_expression(group: list[list[str]]) -> str:
    columns = list(zip(*group, strict=True))
    opening, ending = (BOUNDARY if narrowest_class(columns[end]) else "" for end in (0, -1))
    return opening + "".join(map(column_expression, columns)) + ending


def column_expression(texts: Sequence[str]) -> str:
    """Return an expression for what stands at one place in each value."""
    kind = narrowest_class(texts)
    words = sorted({text.lower() for text in texts}, key=lambda word: (-len(word), word))
    is_repeated = 2 * len(words) <= len(texts) or (len(texts) == 1 and texts[0].islower())
    if kind is None or (is_repeated and len(words) <= MAX_LISTED_WORDS and "".join(words).isalpha()):
        return any_of(words)
    least, most = min(map(len, texts)), max(map(len, texts))
    is_code = all(text == text.upper() for text in texts) and least > 1
    is_mixed = kind in (r"[a-z\d]", r"\w")
    return kind + (repeat_of(least, most) if is_code and (least == most or is_mixed) else "+")


def narrowest_class(texts: Sequence[str]) -> str | None:
    whole = "".join(texts)
    return next((kind for kind, members in CLASSES.items() if members.fullmatch(whole)), None)


def any_of(words: Sequence[str]) -> str:
    return literal(words[0]) if len(words) == 1 else f"(?:{'|'.join(map(literal, words))})"
