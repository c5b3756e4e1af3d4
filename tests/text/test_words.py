import unicodedata

import pytest

from caes_spiders.text.words import words_of


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İstanbul'da", ["istanbul", "da"]),
        (unicodedata.normalize("NFD", "Müller, Việt"), ["müller", "việt"]),
        ("தமிழ் மொழி", ["தமிழ்", "மொழி"]),
        ("বাংলা ভাষা।", ["বাংলা", "ভাষা"]),
        ("كَتَبَ שָׁלוֹם", ["كَتَبَ", "שָׁלוֹם"]),
        ("Donau\xaddampfer ❤️", ["donaudampfer"]),
        ("น้ำดี 東京都", ["น้ำ", "ำดี", "東京", "京都"]),
    ],
)
def test_a_word_keeps_its_combining_marks(text, words):
    assert words_of(text) == words
