import csv
import json

import pyoxigraph
import pytest

from tests.support import pages
from tests.support.commands import caes
from tests.support.stored import store_run

NAME = 'Orla """K2\\" <&> . kettle'
PREFIXES = "PREFIX c: <urn:caes:ontology#> PREFIX s: <https://schema.org/> PREFIX r: <http://www.w3.org/2000/01/rdf-schema#>"


@pytest.fixture(autouse=True)
def stored(database):
    kettle = pages.product(NAME, brand="Orla", specs={"Weight": "1 kg", "Colour": "red"})
    store_run(
        database,
        {"https://shop.example/kitchen/kettles/k2?a=<b>": kettle, "https://news.example/": pages.article()},
    )


@pytest.mark.parametrize("ending", ["ttl", "rdf", "jsonld"])
def test_an_independent_store_answers_questions_on_the_ontology(tmp_path, ending):
    caes("sources", "white", "shop.example")
    caes("export", tmp_path / f"kb.{ending}")
    (store := pyoxigraph.Store()).load(path=tmp_path / f"kb.{ending}")

    def ask(query):
        return sorted(tuple(term.value for term in row) for row in store.query(f"{PREFIXES} {query}"))

    assert ask(
        'SELECT ?name ?white { ?page a/r:subClassOf/r:label "Kitchen"; c:hasName ?name; c:hasWhiteList ?white }'
    ) == [(NAME, "true")]
    assert ask('SELECT ?site { ?class r:label "laptop"; r:subClassOf/r:label ?site }') == [
        ("news.example",),
        ("shop.example",),
    ]
    assert (
        ask("""SELECT ?brand ?site ?colour { ?product s:brand/s:name ?brand; s:offers/s:price ?price;
        s:subjectOf/c:hasResource/c:hasName ?site; s:additionalProperty [s:name "Colour"; s:value ?colour] FILTER(?price < 40) }""")
        == [("Orla", "shop.example", "red")]
    )


def test_flat_exports_hold_every_page_and_a_wrong_ending_writes_nothing(tmp_path):
    assert [
        caes("export", tmp_path / name).exit_code for name in ("a.csv", "a.JSONL", "a.xls", "no/a.csv")
    ] == [0, 0, 1, 1]
    with (tmp_path / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        assert {row["name"] for row in csv.DictReader(file)} == {NAME, "The bridge must wait"}
    assert {json.loads(line)["title"] for line in (tmp_path / "a.JSONL").read_bytes().splitlines()} == {
        NAME,
        "The bridge must wait",
    }
    assert sorted(path.name for path in tmp_path.glob("*a.*")) == ["a.JSONL", "a.csv"]
