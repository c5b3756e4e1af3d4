"""The stretch of a page that shows why it was found, with the query's words marked."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import regex

from caes_spiders.analysis.words import LETTER, UNSPACED, UNSPACED_LETTER
from caes_spiders.knowledge.index import INDEXED_LENGTH, Query, stated_codes
from caes_spiders.knowledge.words import COMPOUND, joined_words, plain_words, stems
from caes_spiders.schema.result import Result

SNIPPET_LENGTH, LEAD_LENGTH = 220, 70
# A text is read in overlapping blocks, and only until one has all that was asked for.
BLOCK_LENGTH = 2000
PIECE = regex.compile(
    rf"\b[cfg](?:\+\+|#)|\d+|(?:{UNSPACED_LETTER}\p{{M}}*)+|(?:(?!{UNSPACED_LETTER})[\p{{L}}\p{{M}}\xad\u200c\u200d])+",
    regex.IGNORECASE,
)
SENTENCE_END = re.compile(r"[.!?] |[。！？]")


class Snippet(NamedTuple):
    text: str
    highlights: list[tuple[int, int]]
    """The start and the end, in characters, of each stretch that the query matches."""
    merit: tuple[int, int] = (0, 0)
    """The clauses that it meets, and the words that it has as they were typed."""


class Found(NamedTuple):
    start: int
    end: int
    clause: int
    typed: frozenset[str]


def snippet_of(page: Result, query: Query) -> Snippet:
    """Return the best stretch of the page's text or, where they say more, of its codes or its title."""
    text = " ".join((page.text or "")[:INDEXED_LENGTH].split())
    codes = " · ".join(f"{label} {value}" for label, value in stated_codes(page))
    name = page.product["name"] if page.product else None
    stretches = [best_stretch(source or "", query) for source in (text, codes, page.title, name)]
    return max(stretches, key=lambda stretch: stretch.merit[0])


def best_stretch(text: str, query: Query) -> Snippet:
    best = stretch_at(text, 0, [])
    first_words = {phrase[0] for clause in query.clauses for phrase in clause}
    for start in range(0, len(text), BLOCK_LENGTH) if first_words else ():
        begin = text.rfind(" ", max(start - LEAD_LENGTH, 0), start) + 1 or start
        block = text[begin : start + BLOCK_LENGTH + SNIPPET_LENGTH]
        if first_words.isdisjoint(stems(plain_words(block) + joined_words(block))):
            continue
        found = sorted(matches_in(block, begin, query), key=lambda one: one[:2])
        stretches = (stretch_at(text, one.start, found) for one in found)
        best = max([best, *stretches], key=lambda stretch: stretch.merit)
        if best.merit == (len(query.clauses), len(query.typed)):
            break
    return best


def matches_in(block: str, offset: int, query: Query) -> Iterator[Found]:
    spans = [(word, start, end) for start, end in pieces(block) for word in plain_words(block[start:end])]
    compounds = [
        (word, *match.span()) for match in COMPOUND.finditer(block) for word in joined_words(match[0])
    ]
    for words in (spans, *([compound] for compound in compounds)):
        stemmed = tuple(stems([word for word, _, _ in words]))
        for clause, phrases in enumerate(query.clauses):
            for phrase in phrases:
                for place in range(len(words)):
                    if stemmed[place : place + len(phrase)] == phrase:
                        run = words[place : place + len(phrase)]
                        typed = frozenset(word for word, _, _ in run).intersection(query.typed)
                        yield Found(offset + run[0][1], offset + run[-1][2], clause, typed)


def pieces(block: str) -> Iterator[tuple[int, int]]:
    """Yield where each word stands. In a script without spaces, the words are pairs of letters."""
    for piece in PIECE.finditer(block):
        letters = list(LETTER.finditer(block, *piece.span())) if UNSPACED.match(piece[0]) else []
        pairs = [(first.start(), second.end()) for first, second in pairwise(letters)]
        yield from pairs or [piece.span()]


def stretch_at(text: str, place: int, found: list[Found]) -> Snippet:
    """Return the stretch that has this place near its start: from its sentence's start, or a word's."""
    earliest = max(place - LEAD_LENGTH, 0)
    sentences = [end.end() for end in SENTENCE_END.finditer(text, earliest, place)]
    start = (
        sentences[-1] if sentences else (text.find(" ", earliest, place) + 1 or earliest) if earliest else 0
    )
    end = start + SNIPPET_LENGTH
    inside = [one for one in found if start <= one.start < end]
    end = max([end, *(one.end for one in inside)])
    highlights: list[tuple[int, int]] = []
    for one in inside:
        first, last = one.start - start, one.end - start
        if highlights and first <= highlights[-1][1]:
            first, last = highlights[-1][0], max(last, highlights.pop()[1])
        highlights.append((first, last))
    merit = len({one.clause for one in inside}), len({word for one in inside for word in one.typed})
    return Snippet(text[start:end] + "…" * (len(text) > end), highlights, merit)


def marked_parts(text: str, highlights: list[tuple[int, int]]) -> Iterator[tuple[str, bool]]:
    """Yield a snippet in parts, each with whether it is highlighted."""
    edges = [0, *(edge for span in highlights for edge in span), len(text)]
    return ((text[start:end], place % 2 == 1) for place, (start, end) in enumerate(pairwise(edges)))
