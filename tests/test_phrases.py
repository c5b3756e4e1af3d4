import re
from string import ascii_lowercase

from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.analysis.words import WORD, lowered, words_of
from caes_spiders.data import branching

LETTERS = ascii_lowercase + "абвгдежзиклмнопрстуф"
PHRASES = sorted({*(letter * 2 for letter in LETTERS), "aa б", "бб a", "é"})


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*PHRASES, *LETTERS, " "])).map("".join))
def test_a_list_in_several_scripts_matches_as_its_longest_phrases_do(text):
    plain = "|".join(sorted(PHRASES, key=len, reverse=True))
    assert re.findall(branching(PHRASES), text) == re.findall(plain, text)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.text("aZ9_-. \n\x1f\xa0éЖ’—€²"))
def test_the_quick_split_gives_the_words_that_the_pattern_does(text):
    assert words_of(text) == WORD.findall(lowered(text))
