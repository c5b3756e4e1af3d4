"""The words and letters that multiply an amount, as in "€1.2 million" and "$450k"."""

import re
from functools import cache

from caes_spiders.text.data import load_data, phrase_pattern


@cache
def scale_pattern() -> re.Pattern[str]:
    """A single letter must touch its number, as "€5 m" may be a price by the metre."""
    words = phrase_pattern("fields", "scales").pattern
    return re.compile(rf"(?: (?=\w\w))?({words})(?![\w-])\.?", re.IGNORECASE)


def zeros_of(scale: str, language: str | None) -> int:
    """Return a scale's power of ten. "Mil" is a million in English, and a thousand in Spanish."""
    sections = load_data("fields")
    tables = (one.get("scales", {}) for one in (sections.get(language or "", {}), *sections.values()))
    return next((table[scale] for table in tables if scale in table), 0)
