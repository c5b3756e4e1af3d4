"""The words of a text, and its language."""

import re
from collections import Counter
from functools import cache
from itertools import chain, pairwise

import regex

from caes_spiders.kernel import compiled
from caes_spiders.kernel.typed import Index
from caes_spiders.text.data import load_data
from caes_spiders.text.letters import lowered, unmarked_words

# The `\w` of `re` leaves out combining marks, which are the vowels of Indic scripts, and the joiners.
WORD = regex.compile(r"[\p{L}\p{N}_][\p{L}\p{N}\p{M}_]*(?:[\u200c\u200d][\p{L}\p{M}]+)*")
LETTER = regex.compile(r"\P{M}\p{M}*")
# Thai, and the scripts after it in Unicode, are mostly written without spaces, so a word may begin anywhere.
FIRST_UNSPACED = "\u0e00"
UNSPACED_LETTER = "[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\u0e00-\u0e7f]"
UNSPACED = regex.compile(f"{UNSPACED_LETTER}+")  # `re` takes long to compile such wide ranges
# Kana comes first, as Japanese is also written with Chinese characters.
SCRIPTS = {"ja": "[\u3040-\u30ff]", "ko": "[\uac00-\ud7af]", "th": "[\u0e00-\u0e7f]", "zh": "[\u4e00-\u9fff]"}
SAMPLE_LENGTH = 2000
LEAST_STOP_WORDS = 3
# The declared language stands unless another has this many times its stop words; templates often misdeclare.
OVERRULING = 1.6
STEM_LENGTH = 8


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


@compiled
def stems_of(text: str, language: str | None, with_numbers: bool = True) -> list[str]:
    """Return a rough stem for each word but the stop words. It suits any language, as that may be unknown."""
    skipped: frozenset[str] = stop_words(language)
    words: list[str] = words_of(text)
    longest: Index = STEM_LENGTH
    stems = []
    word: str
    for word in words:
        if word in skipped or (not with_numbers and word[0].isdigit() and word.isdigit()):
            continue
        end = len(word)
        if end > 3 and word[end - 1] == "s":
            end -= 1
        if end > 3 and word[end - 1] in "aeiouyáéíóúýаяыиіеоую":
            end -= 1
        stems.append(word[: min(end, longest)])
    return stems


@cache
def languages_by_stop_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for language in load_data("stop_words"):
        for word in stop_words(language):
            found.setdefault(word, []).append(language)
    return found


def guess_language(text: str, declared: str | None = None) -> str | None:
    """Return the ISO 639-1 code of a text's language, trusting the declared one where the text allows."""
    sample = text[:SAMPLE_LENGTH]
    unspaced = "" if sample.isascii() else "".join(UNSPACED.findall(sample))
    if 5 * len(unspaced) > len(sample):
        for language, script in SCRIPTS.items():
            if 10 * len(re.findall(script, unspaced)) > len(unspaced):
                return declared if language == "zh" and declared == "ja" else language
    words = set(words_of(sample))
    votes = Counter(dict.fromkeys(load_data("stop_words"), 0))
    votes.update(chain.from_iterable(filter(None, map(languages_by_stop_word().get, words))))
    best, most = votes.most_common(1)[0]
    if declared is None:
        return best if most >= LEAST_STOP_WORDS else None
    # A language with no list of its own shares a few words with its neighbours'.
    to_beat = votes[declared] if declared in votes else len(words) / 12
    return best if most >= max(2 * LEAST_STOP_WORDS, OVERRULING * to_beat) else declared
