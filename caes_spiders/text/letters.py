"""Words and letters in any script. The word class of `re` would split words at their combining marks."""

import re
import unicodedata

import regex

from caes_spiders.kernel import compiled

WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*")
# Where nothing can be a mark, it is quicker to turn all else into spaces, and split the text at those.
ASCII_SIGNS = re.sub(rb"[^\w\x80-\xff]", b" ", bytes(range(256)))
OTHER_SIGN = re.compile(r"[^\x00-\x7f](?<!\w)")
# It is slow to compile, and the kernel does not need it.
MAYBE_MARKED = "[\u0300-\u036f\u0483-\u1dff\u200c\u200d\u20d0-\u20ff\u2cef-\U0010ffff]"


def lowered(text: str) -> str:
    """Return a text in lower case, with its accents composed and no soft hyphen inside a word."""
    if text.isascii():
        return text.lower()
    # Python lowers the Turkish İ to an i with a second dot.
    return unicodedata.normalize("NFC", text).replace("İ", "i").replace("\xad", "").lower()


@compiled
def unmarked_words(text: str) -> list[str] | None:
    """Return a text's runs of letters, digits and underscores, or None where it may have combining marks."""
    if not text.isascii():
        if re.search(MAYBE_MARKED, text):
            return None
        text = OTHER_SIGN.sub(" ", text)
    return text.encode().translate(ASCII_SIGNS).decode().split()


def words_in(text: str) -> list[str]:
    """Return a text's runs of letters and digits, in lower case."""
    text = lowered(text)
    words = unmarked_words(text.replace("_", " "))
    return WORD.findall(text) if words is None else words


def letters_of(text: str) -> str:
    """Return a text's words as one, which two spellings of it share."""
    return "".join(words_in(text))


def is_in_word(character: str) -> bool:
    return character.isalnum() or unicodedata.category(character).startswith("M")
