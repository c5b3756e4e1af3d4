"""The currency sign before or after a place in a text."""

import re
from functools import cache

from caes_spiders.text.data import branching
from caes_spiders.text.money.currencies import currency_signs

# White space, and the invisible marks that steer right-to-left text.
GAP = r"[\s\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069]*+"
# Letters of the scripts that set words apart. A sign that ends in one must end a word: "kr", not "kraft".
LETTER = r"[A-Za-zÀ-ÖØ-ɏͰ-֏א-תء-يٮ-ۓḀ-ỿ]"
WORD_ENDS = rf"(?!(?<={LETTER}){LETTER})"
# How far before a number its sign is looked for.
SIGN_REACH = 14


@cache
def sign_pattern() -> str:
    return branching(sorted(currency_signs())) + WORD_ENDS


@cache
def following_sign() -> re.Pattern[str]:
    return re.compile(rf"{GAP}({sign_pattern()})")


@cache
def preceding_sign() -> re.Pattern[str]:
    """Return a pattern for reversed text, as patterns cannot be matched backwards."""
    signs = branching(sorted(sign[::-1] for sign in currency_signs()))
    return re.compile(rf"{GAP}\.?({signs}){WORD_ENDS}")


def sign_after(text: str, place: int) -> re.Match[str] | None:
    """Return the match of a sign that follows a place. Its first group is the sign."""
    return following_sign().match(text, place)


def sign_before(text: str, least: int, place: int) -> tuple[str, str] | None:
    """Return the sign that ends at a place and begins after `least`, and the text from it to the place."""
    found = preceding_sign().match(text[max(place - SIGN_REACH, least) : place][::-1])
    return (found[1][::-1], found[0][::-1]) if found else None
