"""A pair that matches by itself is judged again among other offers, which should seldom part it."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders import match_offers
from caes_spiders.training.composed_offers import composed_titles, families

LEVELS = pytest.mark.parametrize("exact", [False, True])


def are_first_two_matched(names, exact):
    offers = [{"name": name, "site": f"shop{place}.example"} for place, name in enumerate(names)]
    return 1 in match_offers(offers, exact=exact)[0]


def matched_pair(random, family, exact):
    while True:
        names = [title.name for title in composed_titles([family], 1, random, exact=exact)][:2]
        if names[1:] and are_first_two_matched(names, exact):
            return names


@LEVELS
@settings(max_examples=25, derandomize=True, deadline=None)
@given(seed=st.integers(0, 10**6), copies=st.booleans())
def test_a_shop_that_copies_a_title_or_sells_something_else_parts_no_match(exact, seed, copies):
    random = Random(seed)
    family, other = random.sample(families(), 2)
    pair = matched_pair(random, family, exact)
    third = random.choice(pair) if copies else next(composed_titles([other], 1, random, exact=exact)).name
    assert are_first_two_matched([*pair, third], exact), (pair, third)


@LEVELS
def test_a_third_shop_s_other_size_parts_a_name_that_could_be_either(exact):
    pair = ["Purina Senior Tuna complete 2kg", "Purina Senior Tuna"]
    assert are_first_two_matched(pair, exact)
    assert not are_first_two_matched([*pair, "Purina Senior Tuna complete 10kg"], exact)


@pytest.mark.xfail(
    strict=True, reason="a weak pair's probability falls once either title has another partner"
)
@pytest.mark.parametrize(
    "names",
    [
        ["Shark V8 aspirateur", "Shark V8 handheld", "Shark V8 bagless"],
        ["Puma Shoes Suede XL", "Puma Suede XL low top Size 9", "Puma Suede XL baskets UK 9"],
    ],
)
def test_a_third_wording_of_the_item_parts_no_match(names):
    assert are_first_two_matched(names, exact=True)
