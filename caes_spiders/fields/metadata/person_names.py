"""People's names, out of a byline as a page words it."""

import html
import re
from functools import cache

import regex

from caes_spiders.text.data import load_data, markup_pattern, phrase_pattern, phrases
from caes_spiders.text.dates import date_start

MAX_TEXT_LENGTH, MAX_NAME_LENGTH, MAX_NAME_WORDS, MAX_NAMES = 500, 70, 6, 20
MAX_PERSONAL_WORDS, MAX_CASELESS_LENGTH = 4, 16
NAME_WORD = regex.compile(r"\p{Lu}[\p{L}\p{M}'’.-]*|\p{Ll}{2,3}")
AFTER_NAMES = re.compile(r" (?:[-–—/]) |[|•·⋅»(]|\s\d")
SUFFIX = markup_pattern("markup_words", "name_suffix")


def either(key: str) -> str:
    return phrase_pattern("metadata", key).pattern


@cache
def lead_pattern() -> re.Pattern[str]:
    """Return the pattern of "By", where a name follows it or nothing does."""
    return re.compile(rf"(?<!\w)(?i:{either('by')})(?:\s*[:：]\s*|\s+(?![a-z])|$)|^(?i:by) (?=\S+$)")


@cache
def ending_pattern() -> re.Pattern[str]:
    return re.compile(
        rf"{AFTER_NAMES.pattern}| (?:{either('after_name')}) |\b(?i:{either('updated')}|{either('posted')})\b"
    )


@cache
def joint_pattern() -> re.Pattern[str]:
    return re.compile(rf"\s*[,;、，]\s*(?:(?:{either('and')}) )?| (?:{either('and')}) ")


def names_in(text: str, is_shown: bool = False) -> list[str]:
    """Return the names in a declared value, or in a shown line, where a day or a role may follow them."""
    text = " ".join(html.unescape(text[:MAX_TEXT_LENGTH]).split())
    lead = lead_pattern().search(text) if is_shown else lead_pattern().match(text)
    # One word after "Von" or "Di" is the rest of a name.
    if is_shown or (lead and (" " in text[lead.end() :] or lead[0].lower().startswith("by"))):
        text = text[lead.end() if lead else 0 :]
        text = ending_pattern().split(text[: date_start(text)], 1)[0]
    names: list[str] = []
    for part in joint_pattern().split(text):
        name = part.strip(" ,:|-–/")
        if names and SUFFIX.fullmatch(name) and " " in names[-1]:
            names[-1] += f", {name}"
        elif is_name(name) and not (names and is_role(name)):
            names.append(name)
    return names[:MAX_NAMES]


def is_name(text: str) -> bool:
    is_short = 1 < len(text) <= MAX_NAME_LENGTH and text.count(" ") < MAX_NAME_WORDS
    is_other = (
        "//" in text or date_start(text) < len(text) or text.lower().lstrip("0123456789 ") in other_words()
    )
    return is_short and not is_other and any(map(str.isalpha, text))


@cache
def other_words() -> frozenset[str]:
    """Return what stands in a byline beside its names, such as the opening of a day."""
    return frozenset((*phrases("metadata", "not_names"), *load_data("metadata")["en"]["months"]))


def is_personal(name: str) -> bool:
    """Tell whether a name has the form of a person's: a few words with capitals, or a few caseless signs."""
    words = name.partition(",")[0].split()
    if name.lower() == name.upper():
        return len(name) <= MAX_CASELESS_LENGTH and name.replace(" ", "").isalpha()
    is_plain = all(NAME_WORD.fullmatch(word) for word in words)
    return (
        1 < len(words) <= MAX_PERSONAL_WORDS and is_plain and words[0][0].isupper() and words[-1][0].isupper()
    )


def is_role(text: str) -> bool:
    return text.lower().rpartition(" ")[2] in phrases("metadata", "roles")
