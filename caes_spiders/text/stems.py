"""A quick test of which texts hold any of many stems, so that a slow pattern need only read those."""

import re
from collections.abc import Iterable, Mapping
from functools import cache

from caes_spiders.kernel import compiled
from caes_spiders.text.data import branching, phrase_pattern, phrases


def caseless(text: str) -> str:
    """Return a text in lower case, with one form for each letter whose case depends on its language."""
    lower = text.lower()
    return lower if lower.isascii() else lower.replace("\u0307", "").replace("ı", "i").replace("ς", "σ")


@compiled
class Stems:
    """Texts to look for anywhere in others, in any letter case. None is empty."""

    def __init__(self, stems: Iterable[str]) -> None:
        different = sorted(set(map(caseless, stems)))
        self.pattern = re.compile(branching(different) if different else "(?!)")

    def occur_in(self, text: str) -> bool:
        return self.pattern.search(caseless(text)) is not None

    def holders(self, texts: list[str]) -> list[int]:
        """Return the places, in order, of the texts that hold a stem."""
        search = self.pattern.search
        return [place for place, text in enumerate(texts) if text and search(caseless(text))]


@cache
def phrase_stems(name: str, *keys: str) -> Stems:
    """Return the phrases of some lists of a data file."""
    return Stems(phrase for key in keys for phrase in phrases(name, key))


def find_phrase(name: str, key: str, text: str) -> re.Match[str] | None:
    """Return the first phrase of a data file's list that a lower-cased text holds."""
    return phrase_pattern(name, key).search(text) if phrase_stems(name, key).occur_in(text) else None


def holding(stems: Stems, texts: Mapping[int, str]) -> dict[int, str]:
    """Return those of some numbered texts that hold a stem."""
    numbers, listed = list(texts), list(texts.values())
    return {numbers[place]: listed[place] for place in stems.holders(listed)}
