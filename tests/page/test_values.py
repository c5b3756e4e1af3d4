"""Addresses and codes."""

import re
from urllib.parse import urljoin

import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.text.data import branching
from caes_spiders.text.gtin import valid_gtin
from caes_spiders.text.urls import absolute_url, page_key, site_of


@given(
    st.sampled_from(["https://a.example/x/y?q=1", "http://a.example:8080", "https://a.example/"]),
    st.text("ab/.?#=;% ", min_size=1),
)
def test_the_quick_way_to_resolve_a_path_agrees_with_the_standard_one(base, path):
    reference = f"/a{path}".strip()
    assert absolute_url(base, reference) == urljoin(base, reference)


@pytest.mark.parametrize(
    "reference", ["javascript:alert(1)", "data:text/html,a", "mailto:a@b.example", "http://[", "http://a:b/"]
)
def test_only_web_addresses_are_kept(reference):
    assert absolute_url("https://a.example/", reference) is None


def test_a_page_s_key_ignores_what_does_not_change_the_page():
    assert page_key("https://www.a.example/p?b=2&a=1&utm_medium=x#top") == page_key(
        "http://a.example/p?a=1&b=2"
    )
    assert page_key("https://a.example/#/phones") != page_key("https://a.example/#/laptops")


def test_a_site_is_the_registered_domain():
    assert [site_of(f"https://{host}/") for host in ("m.shop.co.uk", "a.github.io", "127.0.0.1:81")] == [
        "shop.co.uk",
        "a.github.io",
        "127.0.0.1",
    ]


@given(st.integers(0, 12), st.integers(1, 9))
def test_a_gtin_with_one_wrong_digit_is_refused(place, shift):
    right = "4006381333931"
    assert valid_gtin(right) == right
    assert valid_gtin(f"{right[:place]}{(int(right[place]) + shift) % 10}{right[place + 1 :]}") is None


@given(st.sets(st.text("ab.", min_size=1, max_size=4), min_size=1), st.text("ab."))
def test_a_list_of_phrases_finds_the_longest_one(phrases, text):
    plainly = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True)))
    assert re.findall(branching(sorted(phrases)), text) == re.findall(plainly, text)


@given(
    st.from_regex(
        r"https?://(www\.){0,2}[a-c]{1,3}([.-][a-c0-9]{1,2}){0,2}\.com(:(80|443|8080))?(/[aB_.-]{0,3}){0,3}",
        fullmatch=True,
    )
)
def test_an_address_has_one_key_with_and_without_tracking(url):
    assert page_key(url) == page_key(f"{url}?utm_source=a")
