"""Words as a search compares them: without case, accents, or English and Russian endings."""

import re
import threading
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from itertools import filterfalse

import regex
import Stemmer
from anyascii import anyascii

from caes_spiders.text.words import words_of

MAX_WORD_LENGTH = 60
# Accents, and the points of Hebrew and Arabic, which writers leave out at will.
ACCENTS = re.compile("[\u0300-\u036f\u05b0-\u05bc\u064b-\u0652]")
LATIN = regex.compile(r"[\p{Latin}--\p{ASCII}]", regex.VERSION1)
SIGNED_NAME = re.compile(r"\b([cCfFgG])(\+\+|#)")
DIGITS_OR_LETTERS = re.compile(r"\d+|[^\d\s]+")
# Written as one word too: "Wi-Fi", "O'Brien", "AT&T".
COMPOUND = re.compile(r"\b[^\W\d_]++(?:[-‐‑'’&][^\W\d_]++)+")
# They need no cache of their own, and serve one thread at a time.
ENGLISH, RUSSIAN, STEMMING = Stemmer.Stemmer("english", 0), Stemmer.Stemmer("russian", 0), threading.Lock()


def plain_words(text: str) -> list[str]:
    """Return a text's words with their endings. Digits are words of their own, so "128GB" is "128 GB"."""
    if "++" in text or "#" in text:
        text = SIGNED_NAME.sub(lambda name: name[1] + ("sharp" if name[2] == "#" else "plusplus"), text)
    words = [word if word.isascii() else plain_word(word) for word in words_of(text.replace("_", " "))]
    return [
        part
        for word in words
        for part in ((word,) if word.isalpha() else DIGITS_OR_LETTERS.findall(word))
        if len(part) <= MAX_WORD_LENGTH
    ]


@lru_cache(maxsize=1 << 16)
def plain_word(word: str) -> str:
    # The Russian stemmer needs its "й", so `stems` takes that letter's mark off.
    letters = (one if one == "й" else unaccented(one) for one in word.casefold())
    return " ".join(words_of(LATIN.sub(lambda letter: anyascii(letter[0]), "".join(letters)))) or word


def unaccented(word: str) -> str:
    return unicodedata.normalize("NFC", ACCENTS.sub("", unicodedata.normalize("NFKD", word)))


def stems(words: Sequence[str]) -> list[str]:
    return list(map(stem_of, words))


@lru_cache(maxsize=1 << 16)
def stem_of(word: str) -> str:
    with STEMMING:
        return (ENGLISH.stemWord(word) if word.isascii() else unaccented(RUSSIAN.stemWord(word))) or word


def index_words(text: str) -> list[str]:
    """Return the stems of a text's words, in order."""
    return stems(plain_words(text))


def joined_words(text: str) -> list[str]:
    """Return each distinct compound of a text as one word."""
    with_signs = " ".join(filterfalse(str.isalnum, text.split()))
    joined = ("".join(plain_words(compound)) for compound in dict.fromkeys(COMPOUND.findall(with_signs)))
    return [word for word in joined if 0 < len(word) <= MAX_WORD_LENGTH]


def offer_words(*names: str | None) -> str:
    """Return the stems that an offer is found by, each with a space on both sides."""
    text = " ".join(filter(None, names))
    return f" {' '.join(stems(plain_words(text) + joined_words(text)))} "
