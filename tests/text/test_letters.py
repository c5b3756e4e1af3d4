import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.fields.candidates.candidate import identity
from caes_spiders.text.letters import letters_of, words_in


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("İstanbul-2_x", ["istanbul", "2", "x"]),
        (unicodedata.normalize("NFD", "Müller, Việt"), ["müller", "việt"]),
        ("தமிழ் மொழி", ["தமிழ்", "மொழி"]),
        ("বাংলা ভাষা।", ["বাংলা", "ভাষা"]),
    ],
)
def test_a_word_keeps_its_combining_marks(text, words):
    assert words_in(text) == words


@given(st.text(st.characters(max_codepoint=0x1FFF)))
def test_composed_and_decomposed_text_have_the_same_letters(text):
    assert letters_of(unicodedata.normalize("NFD", text)) == letters_of(unicodedata.normalize("NFC", text))


def test_values_that_differ_in_a_vowel_sign_are_two_values():
    assert identity("किताब") != identity("कातिब")
