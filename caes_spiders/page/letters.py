"""Words and letters in any script. The word class of `re` would split words at their combining marks."""

import re
import unicodedata

import regex

ASCII_WORD = re.compile(r"[a-z0-9]+")
WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")


def lowered(text: str) -> str:
    """Return a text in lower case, with its accents composed and no soft hyphen inside a word."""
    if text.isascii():
        return text.lower()
    # Python lowers the Turkish İ to an i with a second dot.
    return unicodedata.normalize("NFC", text).replace("İ", "i").replace("\xad", "").lower()


def words_in(text: str) -> list[str]:
    """Return a text's runs of letters and digits, in lower case."""
    return (ASCII_WORD if text.isascii() else WORD).findall(lowered(text))


def letters_of(text: str) -> str:
    """Return a text's words as one, which two spellings of it share."""
    return "".join(words_in(text))


def is_in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")
