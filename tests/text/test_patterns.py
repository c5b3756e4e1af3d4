import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders import Profile, extract
from caes_spiders.text.pattern_syntax import joined, terms_of
from caes_spiders.text.patterns import compile_pattern
from tests.support import pages


@pytest.mark.parametrize(
    ("expression", "text", "value"),
    [
        (r"Farbe: (\w+)", "Farbe: grün, matt", "grün"),
        (r"\b(\w+)\b", "café noir", "café"),
        (r"\bčierna\b", "Je čierna.", "čierna"),
        (r"\bn\w*", "grün nötig", "nötig"),
        (r"([\w-]+) tea", "a grün-blau tea", "grün-blau"),
        (r"[^\W\d]+", "12 größer", "größer"),
        (r"(\w+) भाषा", "यह हिन्दी भाषा है", "हिन्दी"),
        (r"\\w+", r"a \ww b", r"\ww"),
        (r"\w{1,900}", "too large to widen", "too"),
        (r"(\d+) years|lifetime", "a lifetime", "lifetime"),
        (r"\b(?P<unwanted>room \d+)\b|\b[a-z]+ \d+\b", "room 12 cs 101", "cs 101"),
        (r"(?P<unwanted>room \d+)|[a-z]+ \d+", "room 12", None),
    ],
)
def test_words_are_whole_in_any_script(expression, text, value):
    assert compile_pattern(expression).first_value(text) == value


@given(st.text(r"ab\[](){}|*+?^-,1wpP<>:", max_size=20))
def test_terms_join_to_the_expression_again(expression):
    assert joined(terms_of(expression)) == expression


@given(st.text("aé ü.1", max_size=12), st.sampled_from([r"\b\w+\b", r"\b\w{2}\b", r"\W\w+", r"\b1\w*|\bé\b"]))
def test_a_pattern_finds_what_python_s_would(text, expression):
    found = re.search(expression, text)
    assert compile_pattern(expression).first_value(text) == (found and found[0].strip())


def test_a_user_s_pattern_runs_on_a_page_of_any_type():
    profile = Profile(patterns=[(None, "Colour", r"painted (\w+)"), ("pets", "Day", r"on (\w+day)")])
    result = extract(pages.article("The bridge", "It will be painted grün."), profile=profile)
    assert (result.page_type, "attributes" in result.extractors) == ("article", False)
    assert [(one["name"], one["value"]) for one in result.attributes] == [("Colour", "grün")]


def test_numbers_can_be_a_topic_s_keywords():
    profile = Profile(topics={"cards": ["4090", "4080"]})
    card = pages.article("The 4090 against the 4080", "The 4090 is faster than the 4080.")
    assert [extract(html, profile=profile).topic for html in (card, pages.article())] == ["cards", None]
