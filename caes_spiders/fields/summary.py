"""Whole sentences that bear on the query or, with none, that are most central to the text."""

import math
import re
from collections import Counter
from itertools import chain

from caes_spiders.classify.view import View
from caes_spiders.content.main_text.selection import Content
from caes_spiders.page import Inside, Page
from caes_spiders.text.data import load_data
from caes_spiders.text.words import stems_of

SENTENCE_END = re.compile(r"[.!?。！？](?:(?<=[。！？])|[\"”’)»]?(?= [\"“„«(¿¡]?[^\W\d]))")
ABBREVIATIONS = [word for section in load_data("abbreviations").values() for word in section["words"]]
ABBREVIATION = re.compile(rf"(?:\b(?:[A-ZА-Я]|{'|'.join(ABBREVIATIONS)})|\.\w|\b\d\d?)\.$")
ABBREVIATION_REACH = max(map(len, ABBREVIATIONS)) + len(" (.")
CLOSED = re.compile(r"[.!?。！？…][\"”’)»]?$")
OPERATOR = re.compile(r"(?:^|\s)(?:-|\w+:)\S+")
SENTENCES, LEAST_LENGTH, MAX_LENGTH = 4, 30, 450
# Sentences read, which bounds the work on a whole book.
MAX_SENTENCES, MAX_BLOCK_LENGTH = 400, 20_000
QUERY_WEIGHT, OPENING_WEIGHT = 3, 0.3
# Added to a sentence's number of words, so that a short one is not central by one word.
DAMPING = 5
# A sentence that shares more of its words than this with a chosen one repeats it.
REPEATING = 0.6


def summarize(view: View) -> str | None:
    """Return up to four sentences, in page order."""
    sentences = page_sentences(view.page, view.content)
    terms = [set(stems_of(sentence, view.language)) for sentence in sentences]
    counts = Counter(chain.from_iterable(terms))
    asked = set(stems_of(OPERATOR.sub(" ", view.query or ""), view.language)) & counts.keys()
    titled = set(stems_of(view.title or "", view.language))
    rarity = {term: math.log(1 + len(terms) / counts[term]) for term in asked}
    weights = {term: math.log(count) + (term in titled) for term, count in counts.items()}

    def merit(index: int) -> float:
        own = terms[index]
        central = sum(map(weights.__getitem__, own)) / (len(own) + DAMPING)
        bearing = sum(rarity[term] for term in own & asked) / sum(rarity.values()) if asked else 0
        return central / math.log(len(terms) + 2) + OPENING_WEIGHT / (1 + index) + QUERY_WEIGHT * bearing

    chosen: list[int] = []
    for index in sorted(range(len(sentences)), key=merit, reverse=True):
        own = terms[index]
        if all(len(own & terms[other]) <= REPEATING * min(len(own), len(terms[other])) for other in chosen):
            chosen.append(index)
        if len(chosen) == SENTENCES:
            break
    return " ".join(sentences[index] for index in sorted(chosen)) or None


def page_sentences(page: Page, content: Content) -> list[str]:
    sentences: list[str] = []
    for block in (page.blocks[index] for index in content.kept):
        is_prose = not page.outline.flags[block.node] & (Inside.HEADING | Inside.PRE)
        if is_prose and len(sentences) < MAX_SENTENCES:
            whole = (one for one in split_sentences(block.text[:MAX_BLOCK_LENGTH]) if CLOSED.search(one[-2:]))
            sentences += (
                one for one in whole if len(one.encode()) >= LEAST_LENGTH and len(one) <= MAX_LENGTH
            )
    return list(dict.fromkeys(sentences[:MAX_SENTENCES]))


def split_sentences(text: str) -> list[str]:
    sentences, start = [], 0
    for end in (match.end() for match in SENTENCE_END.finditer(text)):
        if not text[end + 1 : end + 2].islower() and not ABBREVIATION.search(
            text[max(end - ABBREVIATION_REACH, 0) : end]
        ):
            sentences.append(text[start:end].strip())
            start = end
    return [*sentences, text[start:].strip()]
