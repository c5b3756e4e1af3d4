import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.knowledge.search import find_pages
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run

TITLES = ["Learning C++", "A laptop with USB-C", "Žltý kôň", "Новые чайники", "東京の天気予報", "Plan C"]


@pytest.fixture
def stored(database):
    store_run(database, {f"https://news.example/{n}": pages.article(title) for n, title in enumerate(TITLES)})
    store_run(database, {"https://shop.example/k": pages.product(about="It is no laptop.")}, day=9)
    return database


def titles(*arguments):
    return [page["title"] for page in caes_json("find", *arguments)]


@pytest.mark.usefixtures("stored")
def test_words_are_found_in_any_script_and_the_title_counts_most():
    asked = ["c++", "usb-c", "zlty KON", "чайник", "天気", '"plan c"']
    assert [titles(query) for query in asked] == [[title] for title in TITLES]
    assert titles("notebook") == ["A laptop with USB-C", "Orla Kettle K2"]
    assert "survey of the river" in caes_json("find", "rivers")[0]["snippet"]


@pytest.mark.usefixtures("stored")
def test_filters_narrow_the_results_and_a_wrong_one_is_named():
    for narrowing in (
        ("--type", "product"),
        ("--site", "shop.example"),
        ("--since", "2026-03-05"),
        ("--topic", "appliances"),
    ):
        assert titles("laptop", *narrowing) == ["Orla Kettle K2"]
    assert titles("laptop", "--until", "2026-03-05") == ["A laptop with USB-C"]
    assert "Unknown page type" in caes("find", "laptop", "--type", "shop").output


@given(
    query=st.text()
    | st.text("\"'*:&|!()<->\\^{} ac_²")
    | st.sampled_from(["AND", "a OR", "NEAR(a b)", "\0", "\ud800"])
)
def test_any_text_is_a_valid_query(stored, query):
    with stored.read() as connection:
        assert {page["title"] for page in find_pages(connection, query)} <= {*TITLES, "Orla Kettle K2"}


@pytest.mark.usefixtures("stored")
def test_the_dictionary_can_be_edited_and_exchanged_as_skos(tmp_path):
    caes("terms", "set", "kettle", "varná kanvica")
    caes("terms", "export", tmp_path / "terms.ttl")
    caes("terms", "set", "kettle")
    assert titles("varná kanvica") == []
    caes("terms", "import", tmp_path / "terms.ttl")
    assert titles("varná kanvica") == ["Orla Kettle K2"]
