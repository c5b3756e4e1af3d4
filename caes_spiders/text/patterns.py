"""Users' patterns: RE2 expressions, which run in linear time, with words in any script."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import Any

import re2

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.pattern_syntax import BOUNDARY, TERM, Term, alternatives, joined, terms_of

MAX_PATTERN_LENGTH, MAX_VALUE_LENGTH = 1000, 400
# What a group of this name matches is passed over. It stands in for the look-ahead that RE2 lacks.
UNWANTED = "unwanted"
MAX_PASSED_OVER = 1000
EDGE = "word_edge_"
# RE2's own `\w` and `\b` know only ASCII.
IN_WORD = r"\pL\pM\pN_"
OUTSIDE_WORD = r"\pZ\pS\pC\p{Pd}\p{Ps}\p{Pe}\p{Pi}\p{Pf}\p{Po}"
WORD_CLASSES = {r"\w": IN_WORD, r"\W": OUTSIDE_WORD}


class Pattern:
    """An expression that ignores case. Its first group that matched, or else all of it, is the value."""

    def __init__(self, compiled: Any) -> None:
        self.compiled = compiled
        self.named = {name.decode(): number for name, number in compiled.groupindex.items()}
        self.edges = [number for name, number in self.named.items() if name.startswith(EDGE)]
        self.unwanted = [number for name, number in self.named.items() if name.startswith(UNWANTED)]
        self.groups = [n for n in range(1, compiled.groups + 1) if n not in (*self.edges, *self.unwanted)]

    def first_value(self, text: str) -> str | None:
        match = self.first_match(text)
        if match is None:
            return None
        group = next((number for number in self.groups if match[number]), 0)
        return self.text_of(match, group)[:MAX_VALUE_LENGTH] or None

    def first_match(self, text: str) -> Any:
        if not self.unwanted:
            return self.compiled.search(text.encode("utf-8", "replace"))
        matches = islice(self.matches(text.encode("utf-8", "replace")), MAX_PASSED_OVER)
        return next((match for match in matches if not any(match[n] for n in self.unwanted)), None)

    def matches(self, text: bytes) -> Iterator[Any]:
        start = 0
        while match := self.compiled.search(text, start):
            yield match
            # The character that ends one word may also begin the next match.
            start = max(self.span_of(match, 0)[1], start + 1)

    def span_of(self, match: Any, group: int) -> tuple[int, int]:
        """Return where a group stands, less the characters that were taken only as a word's edges."""
        start, end = match.span(group)
        for edge_start, edge_end in map(match.span, self.edges):
            if edge_start == start:
                start = edge_end
            elif edge_end == end:
                end = edge_start
        return start, end

    def text_of(self, match: Any, group: int) -> str:
        start, end = self.span_of(match, group)
        return " ".join(match.string[start:end].decode("utf-8", "ignore").split())


@lru_cache(maxsize=512)
def compile_pattern(expression: str) -> Pattern:
    """Return a user's pattern, or refuse it with the cause."""
    if not 0 < len(expression) <= MAX_PATTERN_LENGTH:
        raise CaesError(f"A pattern has 1 to {MAX_PATTERN_LENGTH} characters; this has {len(expression)}.")
    pattern = compile_as_written(expression)
    if pattern.compiled.search(b""):
        raise CaesError("Bad pattern: it matches empty text, so it would match every page.")
    # Hundreds of repeats of every script's letters are more than RE2 will compile.
    with suppress(CaesError):
        return compile_as_written(for_any_script(expression))
    return pattern


@lru_cache(maxsize=512)
def compile_as_written(expression: str) -> Pattern:
    options = re2.Options()
    options.case_sensitive, options.log_errors = False, False
    try:
        return Pattern(re2.compile(expression.encode("utf-8", "replace"), options))
    except re2.error as error:
        cause = b" ".join(error.args).decode("utf-8", "replace")
        raise CaesError(
            f"Bad pattern: {cause}. Patterns are RE2, which has no look-around or back-references."
        ) from None


def for_any_script(expression: str) -> str:
    r"""Return the expression with `\w`, `\W`, and a `\b` at either end, widened to all of Unicode."""
    parts = alternatives([widened(term) for term in terms_of(expression)])
    for number, terms in enumerate(parts):
        inner = [index for index, term in enumerate(terms) if not term.opens and not term.closes]
        for side, anchor, ends in (("start", "^", inner[:1]), ("end", "$", inner[1:][-1:])):
            if ends and terms[ends[0]] == Term(BOUNDARY):
                terms[ends[0]] = Term(f"(?P<{EDGE}{side}{number}>{anchor}|[^{IN_WORD}])")
    return "|".join(map(joined, parts))


def widened(term: Term) -> Term:
    if term.text in WORD_CLASSES:
        return term._replace(text=f"[{WORD_CLASSES[term.text]}]")
    if term.text.startswith("["):
        members = TERM.sub(lambda part: WORD_CLASSES.get(part[1], part[1]) + (part[2] or ""), term.text[1:])
        return term._replace(text=f"[{members}")
    return term
