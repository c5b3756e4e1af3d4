import re
from string import ascii_lowercase

from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.text.data import branching
from caes_spiders.text.letters import lowered
from caes_spiders.text.wording import Wording
from caes_spiders.text.words import WORD, words_of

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


def test_the_longest_phrase_wins_whether_or_not_it_is_open_ended():
    wording = Wording("", ())
    wording.written = {"sold": "a", "sold ou*": "b", "sold out now": "c", "new": "d", "new in": "e"}
    assert wording.lists_in("sold, sold outright, sold out now, sold out nowhere") == ["a", "b", "c", "b"]
    assert wording.lists_in("unsold soldier, new inside, new in") == ["d", "e"]
