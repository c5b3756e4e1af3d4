"""The stretch of a page that shows why it was found, with the query's words marked."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import regex

from caes_spiders.schema.result import Result
from caes_spiders.store.index import Query, stated_codes
from caes_spiders.store.search_words import COMPOUND, MAX_WORD_LENGTH, joined_words, plain_words, stems
from caes_spiders.text.words import LETTER, UNSPACED, UNSPACED_LETTER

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


class Word(NamedTuple):
    start: int
    end: int
    plain: str
    stem: str


class Token(NamedTuple):
    """What stands between two spaces."""

    words: list[Word]
    compounds: list[Word]
    stems: frozenset[str]


def snippet_of(page: Result, query: Query) -> Snippet:
    """Return the best stretch of the page's text or, where they say more, of its codes or its title."""
    text = " ".join((page.text or "").split())
    if (best := best_stretch(text, query)).merit[0] == len(query.clauses):
        return best
    codes = " · ".join(f"{label} {value}" for label, value in stated_codes(page))
    name = page.product["name"] if page.product else None
    others = (best_stretch(source or "", query) for source in (codes, page.title, name))
    return max(best, *others, key=lambda stretch: stretch.merit[0])


def best_stretch(text: str, query: Query) -> Snippet:
    best = stretch_at(text, 0, [])
    for start in range(0, len(text), BLOCK_LENGTH) if query.clauses else ():
        begin = text.rfind(" ", max(start - LEAD_LENGTH, 0), start) + 1 or start
        block = text[begin : start + BLOCK_LENGTH + SNIPPET_LENGTH]
        found = sorted(matches_in(block, begin, query), key=lambda one: one[:2])
        for one in found:
            best = max(best, stretch_at(text, one.start, found), key=lambda stretch: stretch.merit)
            if best.merit == (len(query.clauses), len(query.typed)):
                return best
    return best


def matches_in(block: str, offset: int, query: Query) -> Iterator[Found]:
    for words in runs_in(block, offset, {stem for one in query.clauses for phrase in one for stem in phrase}):
        stemmed = tuple(word.stem for word in words)
        for clause, phrases in enumerate(query.clauses):
            for phrase in phrases:
                for place in range(len(words)):
                    if stemmed[place : place + len(phrase)] == phrase:
                        run = words[place : place + len(phrase)]
                        typed = frozenset(word.plain for word in run).intersection(query.typed)
                        yield Found(run[0].start, run[-1].end, clause, typed)


def runs_in(block: str, offset: int, wanted: set[str]) -> Iterator[list[Word]]:
    """Yield the runs of words in which a match may be, and each compound among them as a run of its own."""
    run: list[Word] = []
    for text in block.split(" "):
        token = (known_token if len(text) <= MAX_WORD_LENGTH else read_token)(text)
        if not wanted.isdisjoint(token.stems):
            run += (moved(word, offset) for word in token.words)
            yield from ([moved(word, offset)] for word in token.compounds)
        elif run and token.words:
            yield run
            run = []
        offset += len(text) + 1
    yield run


def moved(word: Word, offset: int) -> Word:
    return Word(word.start + offset, word.end + offset, word.plain, word.stem)


def read_token(text: str) -> Token:
    spans = [(start, end, word) for start, end in pieces(text) for word in plain_words(text[start:end])]
    joined = [(*match.span(), word) for match in COMPOUND.finditer(text) for word in joined_words(match[0])]
    stemmed = stems([word for _, _, word in spans + joined])
    words = [Word(*span, stem) for span, stem in zip(spans + joined, stemmed, strict=True)]
    return Token(words[: len(spans)], words[len(spans) :], frozenset(stemmed))


known_token = lru_cache(maxsize=1 << 15)(read_token)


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
