"""How many of the words in `data/type_words.toml` a page's URL and text use."""

import re
from collections import Counter
from functools import cache

from caes_spiders.classify.view import Reading
from caes_spiders.text.data import load_data
from caes_spiders.text.letters import lowered

ADDRESS = re.compile(r"https?://([^/?#]*)(.*)")
WORD = re.compile(r"[^\W\d_]+")
TEXT_LENGTH = 2500
# Rates are per this many words. A short text counts as longer, so that one word says little.
PER_WORDS, ADDED_WORDS = 300, 50


@cache
def word_lists(section: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(words.split()) for name, words in load_data("type_words")[section].items()}


def vocabulary_numbers(reading: Reading) -> dict[str, float]:
    parts = ADDRESS.match((reading.page.url or "")[:200].lower())
    named = set(WORD.findall(" ".join([*parts[1].split(".")[:-2], parts[2]]))) if parts else set()
    used = Counter(WORD.findall(lowered((reading.text or "")[:TEXT_LENGTH])))
    scale = PER_WORDS / (used.total() + ADDED_WORDS)
    return {
        **{f"address {name}": not named.isdisjoint(words) for name, words in word_lists("address").items()},
        **{
            f"prose {name}": scale * sum(map(used.__getitem__, words.intersection(used)))
            for name, words in word_lists("prose").items()
        },
    }
