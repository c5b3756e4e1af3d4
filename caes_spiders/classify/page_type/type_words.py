"""How many of the words in `data/type_words.toml` a page's URL and text use."""

import re
from collections import Counter
from functools import cache
from itertools import chain, filterfalse

from caes_spiders.classify.view import Reading
from caes_spiders.text.data import load_data
from caes_spiders.text.letters import lowered, unmarked_words

URL = re.compile(r"https?://([^/?#]*)(.*)")
WORD = re.compile(r"[^\W\d_]+")
TEXT_LENGTH = 2500
# Rates are per this many words. A short text counts as longer, so that one word says little.
PER_WORDS, ADDED_WORDS = 300, 50


@cache
def word_lists(section: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in load_data("type_words")[section].items()}


@cache
def lists_by_word() -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name, words in word_lists("prose").items():
        for word in words:
            found.setdefault(word, []).append(name)
    return found


def vocabulary_numbers(reading: Reading) -> dict[str, float]:
    parts = URL.match((reading.page.url or "")[:200].lower())
    named = set(WORD.findall(" ".join([*parts[1].split(".")[:-2], parts[2]]))) if parts else set()
    used = letter_runs(lowered((reading.text or "")[:TEXT_LENGTH]))
    scale = PER_WORDS / (len(used) + ADDED_WORDS)
    counts = Counter(chain.from_iterable(filter(None, map(lists_by_word().get, used))))
    return {
        **{f"address {name}": not named.isdisjoint(words) for name, words in word_lists("address").items()},
        **{f"prose {name}": scale * counts[name] for name in word_lists("prose")},
    }


def letter_runs(text: str) -> list[str]:
    """Return what `WORD` finds. Most words are letters alone, and need not be searched."""
    words = unmarked_words(text) or [text]
    return [*filter(str.isalpha, words), *WORD.findall(" ".join(filterfalse(str.isalpha, words)))]
