import re
import zlib
from itertools import pairwise

from hypothesis import example, given, settings
from hypothesis import strategies as st

from caes_spiders.page import Page
from caes_spiders.page.name_words import MAX_NAME_LENGTH, hashed_names
from caes_spiders.page.numbering import Names
from caes_spiders.page.tokens import buckets_of
from caes_spiders.text.stems import Stems


def plain_tokens(names):
    for name in names.split():
        words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])", name)]
        yield from (*words, *map("-".join, pairwise(words)))


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.text("abzABZ-_1 \n\xa0é日😀", max_size=25), max_size=5))
@example(["a" * MAX_NAME_LENGTH, "b" * MAX_NAME_LENGTH, "c" * 80 + "D" * 80])
def test_names_are_hashed_as_if_word_by_word(names):
    hashes, owners = hashed_names(names)
    expected = [(zlib.crc32(one.encode()), n) for n, name in enumerate(names) for one in plain_tokens(name)]
    assert sorted(zip(hashes.tolist(), owners.tolist(), strict=True)) == sorted(expected)


def test_a_node_with_text_has_each_token_of_its_tag_classes_and_id_once():
    page = Page('<p class="mainNav nav" id="top-nav">Home</p><hr class="rule">')
    buckets, nodes = page.name_tokens
    expected = ["<p", "main", "nav", "main-nav", "top", "top-nav"]
    assert buckets[nodes == page.nodes("p")[0]].tolist() == sorted(buckets_of(expected))
    assert page.nodes("hr")[0] not in nodes


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.text("abAİ ", max_size=6), max_size=8), st.lists(st.text("abB", min_size=1, max_size=3)))
def test_names_are_searched_as_if_one_by_one(names, stems):
    expected = [n for n, name in enumerate(names) if any(stem.lower() in name.lower() for stem in stems)]
    assert Names(names).holding(Stems(stems)) == expected
