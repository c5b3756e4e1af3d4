"""The expressions that are one change away from another: ReLIE's transformations, and their opposites."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from caes_spiders.schema.errors import CaesError
from caes_spiders.teach.patterns.shapes import (
    CLASSES,
    MAX_LISTED_WORDS,
    any_of,
    narrowest_class,
    shape_expressions,
)
from caes_spiders.text.pattern_syntax import BOUNDARY, Term, alternatives, joined, repeat_of, terms_of
from caes_spiders.text.patterns import UNWANTED, compile_pattern

# So many examples are enough to see what a class matches.
SAMPLE = 200
MAX_UNWANTED_WORDS = 20


def changed(expression: str, right: Sequence[str], missed: Sequence[str], wrong: Sequence[str]) -> list[str]:
    """Return other expressions, given which values this one rightly finds, misses and wrongly finds."""
    terms = terms_of(expression)
    found = [*(narrowed(terms, right, wrong) if wrong else ()), *(widened(terms, missed) if missed else ())]
    # A narrower expression still matches inside an unwanted value, unless it must take whole words.
    return list(dict.fromkeys([*map(bounded, (expression, *found)), *found]))


def narrowed(terms: list[Term], right: Sequence[str], wrong: Sequence[str]) -> Iterator[str]:
    """Restrict a class, a repeat or the alternatives, or name what is unwanted."""
    tightest = list(terms)
    for index in (index for index, term in enumerate(terms) if term.is_class):
        wanted, unwanted = matched_by(terms, index, right), matched_by(terms, index, wrong)
        if wanted:
            options = restrictions(terms[index], wanted)
            tightest[index] = options[0]
            yield from (replaced(terms, index, option) for option in options)
        if words := sorted({text.lower() for text in unwanted} - {text.lower() for text in wanted} - {""}):
            yield passing_over(replaced(terms, index, Term(any_of(words[:MAX_UNWANTED_WORDS]))), terms)
    yield joined(tightest)
    yield from (passing_over(shape, terms) for shape in shape_expressions(wrong))
    yield from without_an_alternative(terms)


def restrictions(term: Term, texts: Sequence[str]) -> list[Term]:
    """Return narrower terms that still match these texts, the narrowest class and repeat first."""
    least, most = min(map(len, texts)), max(map(len, texts))
    kind = narrowest_class(texts) or term.text
    repeats = (repeat_of(least, most), repeat_of(least, None), repeat_of(min(least, 1), most), term.repeat)
    options = [Term(text, repeat) for text in (kind, term.text) for repeat in repeats]
    if kind == "[a-z]" and "".join(texts).isupper():
        options += [Term("(?-i:[A-Z])", repeat) for repeat in repeats]
    words = sorted({text.lower() for text in texts}, key=lambda word: (-len(word), word))
    if len(words) <= min(MAX_LISTED_WORDS, len(texts) // 2):
        options.append(Term(any_of(words)))
    return options


def widened(terms: list[Term], missed: Sequence[str]) -> Iterator[str]:
    """Loosen a class or a repeat, make a part optional, or add the shape of values that were missed."""
    for index, term in enumerate(terms):
        if term.is_class:
            kinds = (term.text, *CLASSES)
            yield from (replaced(terms, index, Term(kind, term.repeat)) for kind in kinds)
            yield from (replaced(terms, index, Term(kind, "+")) for kind in kinds)
        if not term.opens and term.text not in ("|", BOUNDARY, "^", "$"):
            yield replaced(terms, index, term._replace(repeat="*" if term.repeat else "?"))
    parts = [joined(part) for part in alternatives(terms)]
    for shape in shape_expressions(missed):
        yield from ("|".join(order) for order in ([*parts, shape], [shape, *parts]))


def without_an_alternative(terms: list[Term]) -> Iterator[str]:
    """Drop one alternative, of the whole expression or of a group."""
    starts = [0]  # of the alternative being read, in each open group
    for index, term in enumerate([*terms, Term(")")]):
        if term.opens:
            starts.append(index + 1)
        elif term.text == "|":
            yield joined(terms[: starts[-1]] + terms[index + 1 :])
            starts[-1] = index + 1
        elif term.closes and (start := starts.pop()) and terms[start - 1].text == "|":
            yield joined(terms[: start - 1] + terms[index:])


def matched_by(terms: list[Term], index: int, values: Sequence[str]) -> list[str]:
    """Return what one term of an expression matches in each value."""
    with suppress(CaesError):
        pattern = compile_pattern(replaced(terms, index, Term(f"(?P<term>{joined([terms[index]])})")))
        group = pattern.named["term"]
        matches = filter(None, map(pattern.first_match, values[:SAMPLE]))
        return [match[group].decode("utf-8", "ignore") for match in matches if match[group] is not None]
    return []


def passing_over(unwanted: str, terms: list[Term]) -> str:
    """Return the expression with a negative dictionary before it."""
    number = sum(UNWANTED in term.text for term in terms) + 1
    parts = [joined(part) for part in alternatives(terms_of(unwanted)) if UNWANTED not in joined(part)]
    return f"(?P<{UNWANTED}{number if number > 1 else ''}>{'|'.join(parts)})|{joined(terms)}"


def replaced(terms: list[Term], index: int, term: Term) -> str:
    return joined([*terms[:index], term, *terms[index + 1 :]])


def bounded(expression: str) -> str:
    """Return the expression with each alternative held to whole words."""
    parts = []
    for terms in alternatives(terms_of(expression)):
        inner = [term for term in terms if not term.opens and not term.closes] or [Term(BOUNDARY)]
        opening, ending = (BOUNDARY * (inner[end].is_class or inner[end].text.isalnum()) for end in (0, -1))
        parts.append(opening + joined(terms) + ending)
    return "|".join(parts)
