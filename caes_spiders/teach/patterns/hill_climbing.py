"""A pattern from wanted and unwanted values, by hill climbing on F1, after ReLIE (thesis 3.2.1)."""

import zlib
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.plain import typed_words
from caes_spiders.teach.patterns.mutations import changed
from caes_spiders.teach.patterns.shapes import shape_expressions
from caes_spiders.text.pattern_syntax import closing_of, joined, terms_of
from caes_spiders.text.patterns import MAX_PATTERN_LENGTH, Pattern, compile_pattern

MAX_EXAMPLES, MAX_EXAMPLE_LENGTH = 2000, 200
FOLDS = 4
MAX_STEPS = 8
# Each step tries its changes on this many of the mistakes first, and drops those that mend none.
TRIED_MISTAKES = 25


class Example(NamedTuple):
    value: str
    wanted: bool


@dataclass(frozen=True)
class Score:
    """Precision is None where nothing was matched."""

    precision: float | None
    recall: float


@dataclass(frozen=True)
class LearnedPattern:
    expression: str
    wanted: int
    unwanted: int
    held_out: Score
    """Of each example under the expression that was learned without it."""
    start: Score | None
    """Of the starting expression, on the same examples."""
    missed: list[str]
    wrongly_found: list[str]


def learn_pattern(wanted: Iterable[str], unwanted: Iterable[str], start: str | None = None) -> LearnedPattern:
    """Return the best expression that the search finds for all the examples, and how well the search does."""
    examples = checked_examples(wanted, unwanted)
    with about("start"):
        before, core, after = parted(start, examples) if start else ("", None, "")
    held_out = []
    for fold in range(FOLDS):
        others = [example for number, example in enumerate(examples) if number % FOLDS != fold]
        held_out += verdicts(search(others, core), examples[fold::FOLDS])
    expression = search(examples, core)
    mistakes = [example for example, found in verdicts(expression, examples) if found != example.wanted]
    return LearnedPattern(
        expression=before + expression + after,
        wanted=sum(example.wanted for example in examples),
        unwanted=sum(not example.wanted for example in examples),
        held_out=score_of(held_out),
        start=score_of(verdicts(core, examples)) if core else None,
        missed=[example.value for example in mistakes if example.wanted],
        wrongly_found=[example.value for example in mistakes if not example.wanted],
    )


def checked_examples(wanted: Iterable[str], unwanted: Iterable[str]) -> list[Example]:
    """Return each value once, the wanted ones first, in an order that does not depend on the one given."""
    good, bad = ({typed_words(value) for value in values} - {""} for values in (wanted, unwanted))
    if len(good) < 2:
        raise CaesError("Give at least two wanted values: one to learn from, and one to test on.")
    if len(good) + len(bad) > MAX_EXAMPLES:
        raise CaesError(f"Give at most {MAX_EXAMPLES} examples; these are {len(good) + len(bad)}.")
    if both := good & bad:
        raise CaesError(f"{min(both)!r} is both wanted and unwanted.")
    if len(longest := max(good | bad, key=len)) > MAX_EXAMPLE_LENGTH:
        raise CaesError(f"An example has at most {MAX_EXAMPLE_LENGTH} characters: {longest[:40]!r}...")
    examples = [Example(value, value in good) for value in sorted(good | bad)]
    return sorted(examples, key=lambda one: (not one.wanted, zlib.crc32(one.value.encode())))


def parted(start: str, examples: Sequence[Example]) -> tuple[str, str, str]:
    """Return the part to improve, between those that stay. Examples may lack the words around the group."""
    pattern, terms = compile_pattern(start), terms_of(start)
    opening = next((index for index, term in enumerate(terms) if term.text == "("), None)
    if opening is not None and not any(pattern.first_match(example.value) for example in examples):
        closing = closing_of(terms, opening)
        with suppress(CaesError):
            compile_pattern(core := joined(terms[opening + 1 : closing]))
            return joined(terms[: opening + 1]), core, joined(terms[closing:])
    return "", start, ""


def search(examples: Sequence[Example], start: str | None) -> str:
    """Climb from the starting expression and, unless that ends with no mistake, from the values' shapes."""
    shapes = shape_expressions([example.value for example in examples if example.wanted])
    while len(shapes) > 1 and len("|".join(shapes)) > MAX_PATTERN_LENGTH:
        shapes.pop()
    best, best_f1 = "", -1.0
    for first in filter(None, (start, "|".join(shapes))):
        expression, f1 = climb(first, examples)
        if f1 > best_f1:
            best, best_f1 = expression, f1
        if best_f1 == 1:
            break
    return best


def climb(expression: str, examples: Sequence[Example]) -> tuple[str, float]:
    """Take the change that raises F1 most, until none does. Of equals, the first is the simplest."""
    judged = verdicts(expression, examples)
    for _ in range(MAX_STEPS):
        right, missed, wrong = (
            [example.value for example, found in judged if (example.wanted, found) == outcome]
            for outcome in ((True, True), (True, False), (False, True))
        )
        mistakes = [Example(value, True) for value in missed[:TRIED_MISTAKES]]
        mistakes += [Example(value, False) for value in wrong[:TRIED_MISTAKES]]
        reached = f1_of(judged)
        for other in sorted(changed(expression, right, missed, wrong), key=complexity):
            if f1_of(judged) < 1 and mends_any(other, mistakes):
                other_judged = verdicts(other, examples)
                if f1_of(other_judged) > f1_of(judged):
                    expression, judged = other, other_judged
        if f1_of(judged) in (reached, 1):
            break
    return expression, f1_of(judged)


def complexity(expression: str) -> int:
    """A narrower class carries over to other values; a list of words, or another alternative, less so."""
    return expression.count("|")


def mends_any(expression: str, mistakes: Sequence[Example]) -> bool:
    try:
        pattern = compile_pattern(expression)
    except CaesError:  # the change made it too long, or let it match empty text
        return False
    return any(is_found(pattern, example) == example.wanted for example in mistakes)


def verdicts(expression: str, examples: Sequence[Example]) -> list[tuple[Example, bool]]:
    pattern = compile_pattern(expression)
    return [(example, is_found(pattern, example)) for example in examples]


def is_found(pattern: Pattern, example: Example) -> bool:
    """A wanted value must be matched whole. An unwanted one is found if any part of it is."""
    match = pattern.first_match(example.value)
    return match is not None and (not example.wanted or pattern.text_of(match, 0) == example.value)


def counts_of(judged: Sequence[tuple[Example, bool]]) -> tuple[int, int, int]:
    """Return how many examples are wanted and found, how many found, and how many wanted."""
    right = sum(example.wanted and found for example, found in judged)
    return right, sum(found for _, found in judged), sum(example.wanted for example, _ in judged)


def f1_of(judged: Sequence[tuple[Example, bool]]) -> float:
    right, found, wanted = counts_of(judged)
    return 2 * right / (found + wanted)


def score_of(judged: Sequence[tuple[Example, bool]]) -> Score:
    right, found, wanted = counts_of(judged)
    return Score(round(right / found, 3) if found else None, round(right / wanted, 3))
