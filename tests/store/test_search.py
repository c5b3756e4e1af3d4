import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.store.search import Filters, Search
from tests.support import pages, shops
from tests.support.commands import caes, caes_json
from tests.support.stored import store_results, store_run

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
        assert {page["title"] for page in Search(connection, query).hits()} <= {*TITLES, "Orla Kettle K2"}


@pytest.mark.usefixtures("stored")
def test_the_dictionary_can_be_edited_and_exchanged_as_skos(tmp_path):
    caes("terms", "set", "kettle", "varná kanvica")
    caes("terms", "export", tmp_path / "terms.ttl")
    caes("terms", "set", "kettle")
    assert titles("varná kanvica") == []
    caes("terms", "import", tmp_path / "terms.ttl")
    assert titles("varná kanvica") == ["Orla Kettle K2"]


FILLER = "The river and the sea. " * 3600
TEXTS = {
    "phone": "The Aster has 128 GB and Wi-Fi.",
    "pro": "The Aster Pro has 256GB and WiFi.",
    "cities": "From Łódź to the Große Straße.",
    "trial": f"{'Words before it. ' * 300}One experiment was run.",
    "experience": "Experience, experience and more experience.",
    "names": f"{'Words before it. ' * 300}At the Élysée, O'Brien writes C++ in 東京の天気.",
    "long": f"{FILLER}Then the river froze.",
}


@pytest.fixture
def texts(database):
    articles = [shops.crawled(f"/{title}", title=title, text=text) for title, text in TEXTS.items()]
    codes = {"gtin": "0012345678905", "sku": "12-345/B", "mpn": "OK-2000", "brand": "Quillon"}
    store_results(database, [*articles, shops.product("/kettle", **codes)], day=5)
    return database


def found(database, query, **filters):
    with database.read() as connection:
        return Search(connection, query, Filters(**filters)).hits()


def test_a_word_is_found_however_it_is_spelt_and_shown_in_the_snippet(texts):
    expected = {
        "128gb": {"phone": ["128 GB"]},
        "256 gb": {"pro": ["256GB"]},
        "wifi": {"phone": ["Wi-Fi"], "pro": ["WiFi"]},
        "wi-fi": {"phone": ["Wi-Fi"], "pro": ["WiFi"]},
        "lodz strasse": {"cities": ["Łódź", "Straße"]},
        "elysee": {"names": ["Élysée"]},
        "C++": {"names": ["C++"]},
        "O’Brien": {"names": ["O'Brien"]},
        "obrien": {"names": ["O'Brien"]},
        "の天気": {"names": ["の天気"]},
        "aster -pro": {"phone": ["Aster"]},
        'aster -"128 gb"': {"pro": ["Aster"]},
        "-pro": {},
        '"the river froze"': {"long": ["the river froze"]},
        '"sea froze"': {},
        "0012345678905": {"Kettle": ["0012345678905"]},
        "012345678905": {"Kettle": []},
        "12-345/B": {"Kettle": ["12-345/B"]},
        "ok2000 quillon": {"Kettle": ["Quillon", "OK-2000"]},
    }
    for query, marked in expected.items():
        hits = found(texts, query)
        assert {h["title"]: [h["snippet"][a:b] for a, b in h["highlights"]] for h in hits} == marked, query
    assert [hit["title"] for hit in found(texts, "experiment")] == ["trial", "experience"]


def test_a_date_stands_for_its_whole_day_month_or_year(texts):
    inside = [
        ("2026-03-05", "2026-03-05"),
        ("2026", "2026"),
        ("2026-03", "2026-03"),
        ("2026-03-05T09:00+01:00", "9999-12-31T23:59:59-05:00"),
        ("0001-01-01T00:00+05:00", "9999"),
    ]
    for since, until in inside:
        assert len(found(texts, "lodz", since=since, until=until)) == 1
    for outside in (
        {"since": "2027"},
        {"until": "2026-03-04"},
        {"until": "2026-02"},
        {"until": "2026-03-05T07:59"},
    ):
        assert found(texts, "lodz", **outside) == []
    assert len(found(texts, "-aster", since="2026")) == len(TEXTS) - 1
    assert "is not a date" in caes("find", "lodz", "--since", "05/03/2026").output
    assert "Shown: 1 of 2" in caes("find", "aster", "--limit", "1").output


def test_a_removed_concept_is_removed_where_the_dictionary_is_imported(tmp_path, monkeypatch):
    concept = next(iter(caes_json("terms")))
    caes("terms", "set", concept)
    caes("terms", "export", tmp_path / "terms.ttl")
    monkeypatch.setenv("CAES_DATA_DIR", str(tmp_path / "friend"))
    assert concept in caes_json("terms")
    caes("terms", "import", tmp_path / "terms.ttl")
    assert concept not in caes_json("terms")
