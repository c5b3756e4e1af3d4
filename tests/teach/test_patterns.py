import random
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.schema.errors import CaesError
from caes_spiders.teach.patterns.hill_climbing import Score, learn_pattern
from caes_spiders.text.patterns import compile_pattern


def made(*forms, count=16):
    """Return values in which each 9 is a digit and each @ a capital letter."""
    choose = random.Random(str(forms)).choice
    fill = {"9": "0123456789", "@": "CDFGHJKMNQRS"}
    return [re.sub("[9@]", lambda place: choose(fill[place[0]]), choose(forms)) for _ in range(count)]


@pytest.mark.parametrize(
    ("wanted", "unwanted", "start", "text", "value"),
    [
        (made("99999"), made("999", "9999999"), r"\d+", "Call 5551234 from 90210.", "90210"),
        (made("@@-9999"), made("9999-99", "@@@@-99"), r"\w+-\w+", "In 2024-05, see ZZ-1234.", "ZZ-1234"),
        (made("@@-9999"), [], None, "Order XY-7788 is late.", "XY-7788"),
        (made("@@@ 999"), made("BOX 999", "APT 999"), r"[a-z]+ \d+", "BOX 123 has PHY 201", "PHY 201"),
        (
            made("999-9999", "(999) 999-9999"),
            made("99-99"),
            r"\d+-\d+",
            "Ring (020) 555-0199",
            "(020) 555-0199",
        ),
        (
            made("9 GB", "99 GB", "9 TB"),
            made("99 MHz", "9 kg"),
            r"\d+ (?:gb|tb|mhz|kg)",
            "2 kg, 64 GB",
            "64 GB",
        ),
        (made("9", "99"), ["this", "next"], r"(\w+)-year plan", "Our next-year plan is a 10-year plan", "10"),
    ],
)
def test_the_learned_pattern_holds_on_unseen_values(wanted, unwanted, start, text, value):
    learned = learn_pattern(wanted, unwanted, start)
    assert (learned.held_out, learned.missed, learned.wrongly_found) == (Score(1, 1), [], [])
    assert compile_pattern(learned.expression).first_value(text) == value
    assert start is None or learned.start.precision < 1


def test_what_can_only_be_memorised_scores_badly_on_the_held_out():
    numbers = sorted(set(made("9999", count=24)))
    learned = learn_pattern(numbers[::2], numbers[1::2], r"\d+")
    assert learned.held_out.precision < 0.7


def test_a_start_that_makes_no_mistake_is_kept():
    assert learn_pattern(made("@9"), ["none"], r"[a-z]\d").expression == r"[a-z]\d"


@pytest.mark.parametrize(
    ("wanted", "unwanted", "start", "cause"),
    [
        (["a1", " a1 "], [], None, "at least two"),
        (["a1", "a2"], ["a2"], None, "both wanted and unwanted"),
        (["a1", "a2"], [], "(a", "missing"),
        (["a1", "a" * 201], [], None, "at most 200 characters"),
        (map(str, range(2001)), [], None, "at most 2000"),
    ],
)
def test_bad_examples_are_refused_with_the_cause(wanted, unwanted, start, cause):
    with pytest.raises(CaesError, match=cause):
        learn_pattern(wanted, unwanted, start)


@settings(max_examples=25)
@given(
    st.sets(
        st.text("aü9 .(\\|字", min_size=1, max_size=5).map(lambda text: " ".join(text.split())).filter(bool),
        min_size=3,
        max_size=6,
    )
)
def test_any_examples_give_a_pattern_that_finds_some_of_them(values):
    unwanted, *wanted = sorted(values)
    learned = learn_pattern(wanted, [unwanted])
    assert compile_pattern(learned.expression)
    assert len(learned.missed) < len(wanted)
