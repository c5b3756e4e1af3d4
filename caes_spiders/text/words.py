"""The words of a text, and its language."""

import re
from collections import Counter
from functools import cache
from itertools import filterfalse, pairwise

import regex

from caes_spiders.text.data import load_data
from caes_spiders.text.letters import lowered, unmarked_words

# The `\w` of `re` leaves out combining marks, which are the vowels of Indic scripts, and the joiners.
WORD = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:[\u200c\u200d][\p{L}\p{M}]+)*")
LETTER = regex.compile(r"\P{M}\p{M}*")
# Thai, and the scripts after it in Unicode, are mostly written without spaces, so a word may begin anywhere.
FIRST_UNSPACED = "\u0e00"
UNSPACED_LETTER = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f]"
UNSPACED = re.compile(f"{UNSPACED_LETTER}{UNSPACED_LETTER}*")  # `re` scans for this faster than for `+`
# Kana comes first, as Japanese is also written with Chinese characters.
SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "th": "[\u0e00-\u0e7f]", "zh": "[\u4e00-\u9fff]"}
SAMPLE_LENGTH = 2000
LEAST_STOP_WORDS = 3
# The declared language stands unless another has this many times its stop words; templates often misdeclare.
OVERRULING = 1.6


@cache
def stop_words(language: str | None) -> frozenset[str]:
    """Return a language's stop words. English ones stand in where there is no list."""
    lists = load_data("stop_words")
    return frozenset(lists.get(language or "en", lists["en"]).split())


def words_of(text: str) -> list[str]:
    """Return a text's words in lower case. Scripts without spaces give overlapping pairs of characters."""
    text = lowered(text)
    words = unmarked_words(text)
    return WORD.findall(UNSPACED.sub(character_pairs, text)) if words is None else words


def character_pairs(match: re.Match[str]) -> str:
    letters = LETTER.findall(match[0])
    return f" {' '.join(map(''.join, pairwise(letters))) or match[0]} "


def content_words(text: str, language: str | None = None) -> list[str]:
    """Return a text's words less its stop words. Give the language where it is known: guessing takes time."""
    skipped = stop_words(language or guess_language(text))
    return list(filterfalse(skipped.__contains__, words_of(text)))


def guess_language(text: str, declared: str | None = None) -> str | None:
    """Return the ISO 639-1 code of a text's language, trusting the declared one where the text allows."""
    sample = text[:SAMPLE_LENGTH]
    unspaced = "" if sample.isascii() else "".join(UNSPACED.findall(sample))
    if 5 * len(unspaced) > len(sample):
        for language, script in SCRIPTS.items():
            if 10 * len(re.findall(script, unspaced)) > len(unspaced):
                return declared if language == "zh" and declared == "ja" else language
    words = set(words_of(sample))
    votes = Counter({language: len(words & stop_words(language)) for language in load_data("stop_words")})
    best, most = votes.most_common(1)[0]
    if declared is None:
        return best if most >= LEAST_STOP_WORDS else None
    # A language with no list of its own shares a few words with its neighbours'.
    to_beat = votes[declared] if declared in votes else len(words) / 12
    return best if most >= max(2 * LEAST_STOP_WORDS, OVERRULING * to_beat) else declared
