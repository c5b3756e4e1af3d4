from hypothesis import given, settings
from hypothesis import strategies as st

from caes_spiders.page import Page
from caes_spiders.page.numbering import Names
from caes_spiders.page.tokens import buckets_of
from caes_spiders.text.stems import Stems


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
