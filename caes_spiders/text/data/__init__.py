"""Word lists, units and patterns: TOML files, one language a section."""

import pkgutil
import re
import tomllib
from functools import cache
from itertools import groupby
from operator import itemgetter
from typing import Any

MANY_INITIALS = 16


@cache
def load_data(name: str) -> dict[str, Any]:
    """Return the contents of `data/<name>.toml`."""
    return tomllib.loads((pkgutil.get_data(__name__, f"{name}.toml") or b"").decode())


@cache
def phrases(name: str, key: str) -> tuple[str, ...]:
    """Return one list of a data file, joined over its languages, lower-cased and longest first."""
    found = {phrase.lower() for section in load_data(name).values() for phrase in section.get(key, ())}
    return tuple(sorted(found, key=lambda phrase: (-len(phrase), phrase)))


@cache
def phrase_pattern(name: str, *keys: str) -> re.Pattern[str]:
    """Return a pattern that finds any phrase of those lists in lower-cased text."""
    return re.compile(branching(sorted({phrase for key in keys for phrase in phrases(name, key)})))


def branching(texts: list[str]) -> str:
    """Return a pattern for the longest of these sorted texts. Shared beginnings are matched once."""
    in_ascii = [text for text in texts if text[:1].isascii()]
    others = [text for text in texts if not text[:1].isascii()]
    if "" in texts or min(len({text[0] for text in part}) for part in (in_ascii, others)) < MANY_INITIALS:
        return branches_of(texts)
    # The matcher tries every initial at each place. One test lets it pass over those of other scripts.
    return rf"(?:{branches_of(in_ascii)}|(?![\x00-\x7f]){branches_of(others)})"


def branches_of(endings: list[str]) -> str:
    if len(endings) == 1:
        return re.escape(endings[0])
    branches = [
        re.escape(first) + branches_of([ending[1:] for ending in group])
        for first, group in groupby(filter(None, endings), itemgetter(0))
    ]
    return f"(?:{'|'.join(branches)})" + "?" * ("" in endings)


@cache
def word_pattern(name: str, key: str) -> re.Pattern[str]:
    """Return a pattern that finds any phrase of that list in lower-cased text, where a word begins."""
    return re.compile(f"(?:(?<![a-zà-žа-я])|(?![a-zà-žа-я]))(?:{phrase_pattern(name, key).pattern})")


@cache
def markup_pattern(name: str, key: str) -> re.Pattern[str]:
    """Return a pattern for the names in a page's markup, from the `markup` section of a data file."""
    return re.compile(load_data(name)["markup"][key])
