"""Fields and entities from the command line, on SQLite and PostgreSQL."""

import json
import re

from rdflib import Graph

from caes_spiders import Profile
from caes_spiders.store.lessons import learned_profile
from tests.support import pages
from tests.support.books import SHOP, address, book
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run


def extras(number):
    return caes_json("show", address(number))["extras"]


def crawl_again(database, site, day):
    with database.read() as connection:
        profile = learned_profile(connection, Profile())
    store_run(database, site, "books", day, profile=profile)


def test_a_field_is_tried_saved_watched_and_taken_back(books):
    tried = caes_json("fields", "teach", "publisher", address(1), "Value Books", "--try")
    assert {page["url"]: page["value"] for page in tried["pages"]}[address(3)] == "Pine"
    assert (tried["saved"], caes_json("fields"), extras(3)) == (False, [], {})

    assert "Harbour & Sons" in caes("fields", "teach", "publisher", address(1), "Value Books").output
    assert extras(3) == {"publisher": "Pine"}
    assert [(one["found"], one["pages"], one["lost"]) for one in caes_json("fields")] == [(3, 3, [])]

    crawl_again(books, {address(1): book(1), address(2): re.sub("<tr><th>Publisher.*?</tr>", "", book(2))}, 2)
    assert [(one["found"], one["lost"]) for one in caes_json("fields")] == [(2, [address(2)])]
    assert f"'publisher' is no longer found on 1 page, such as {address(2)}" in caes("fields").output
    new_pages = {f"{SHOP}/new/{n}": pages.product(f"Book {n}") for n in range(3)}
    crawl_again(books, new_pages, 3)
    assert set(caes_json("fields")[0]["lost"]) == {*new_pages, address(2)}

    assert (
        "no field 'publisher' on other.example"
        in caes("fields", "remove", "publisher", "--site", "other.example").output
    )
    caes("fields", "remove", "publisher")
    assert (caes_json("fields"), extras(3)) == ([], {})


def test_an_example_stays_with_its_page_when_the_tracking_in_its_address_changes(database):
    def visit(day, change=str):
        crawl_again(database, {f"{address(n)}?_sid={day}": change(book(n)) for n in (1, 2, 3)}, day)

    for day in (1, 2):
        visit(day)
        caes("fields", "teach", "publisher", address(1), "Value Books")
    visit(3, lambda html: re.sub("<tr><th>Publisher.*?</tr>", "", html))
    assert [(len(one["examples"]), one["found"], one["pages"]) for one in caes_json("fields")] == [(1, 0, 3)]
    caes("fields", "remove", "publisher", "--page", address(1))
    assert caes_json("fields") == []


def test_a_correction_of_the_price_reaches_the_stored_offers_and_is_taken_back(database, tmp_path):
    def prices():
        return sorted(float(offer["price"]) for one in caes_json("compare", "") for offer in one["offers"])

    store_run(
        database, {address(2): book(2, marked_price="1304.00"), address(3): book(3, marked_price="13.00")}
    )
    (saved := tmp_path / "book.html").write_text(book(1, marked_price="17.50"), encoding="utf-8")
    tried = caes_json("fields", "teach", "price", saved, "12.50", "--url", address(1))
    assert sorted((page["was"], page["value"]) for page in tried["pages"]) == [
        ("13.00", "8.00"),
        ("1304.00", "1299.00"),
    ]
    assert prices() == [8, 1299]
    caes("fields", "remove", "price", "--page", address(1))
    assert prices() == [13, 1304]


def test_entities_are_known_from_other_pages_and_the_dictionary(database, tmp_path):
    story = pages.article("The bridge", "The crew boiled water in an Orla kettle, a gift from the Trust.")
    store_run(
        database, {"https://shop.example/k2": pages.product(brand="Orla"), "https://news.example/1": story}
    )
    assert "Unknown type" in caes("entities", "add", "Harbour Trust", "club").output
    caes("entities", "add", "Harbour Trust", "Organization", "the Trust", "HT")
    caes("reanalyse")
    found = caes_json("show", "https://news.example/1")["entities"]
    assert sorted(map(tuple, map(dict.values, found))) == [
        ("Harbour Trust", "organisation", 1),
        ("Orla", "brand", 1),
    ]
    assert [(one["name"], one["pages"]) for one in caes_json("entities", "--limit", 1)] == [
        ("Harbour Trust", 1),
        ("Orla", 2),
    ]

    caes("export", tmp_path / "all.ttl")
    query = """PREFIX s: <https://schema.org/>
    SELECT ?address { ?page s:mentions ?brand; <urn:caes:ontology#hasAddress> ?address. ?product s:brand ?brand }"""
    assert sorted(str(row.address) for row in Graph().parse(tmp_path / "all.ttl").query(query)) == [
        "https://news.example/1",
        "https://shop.example/k2",
    ]

    caes("entities", "remove", "harbour trust")
    assert [one["name"] for one in caes_json("show", "https://news.example/1")["entities"]] == ["Orla"]


def test_all_that_was_taught_moves_to_another_knowledge_base(books, tmp_path, monkeypatch):
    def taught():
        return [caes_json(command) for command in ("topics", "patterns", "corrections", "entities")], extras(
            3
        )

    caes("fields", "teach", "publisher", address(1), "Value Books")
    caes("topics", "add", "bees", "beehive")
    caes("patterns", "add", "Pages", r"(\d+) pages", "--topic", "bees")
    caes("label", address(2), "--topic", "bees")
    caes("entities", "add", "Hill Trust", "organisation", "HT")
    before, file = taught(), tmp_path / "lessons.json"
    caes("lessons", "export", file)
    caes("patterns", "export", tmp_path / "patterns.json")
    assert set(json.loads((tmp_path / "patterns.json").read_text())) == {"caes_lessons", "patterns", "topics"}

    monkeypatch.setenv("CAES_DATABASE_URL", f"sqlite:///{tmp_path}/other.db")
    other = type(books)()
    store_run(other, {address(n): book(n) for n in (1, 2, 3)}, "books")
    other.close()
    (faulty := tmp_path / "faulty.json").write_text(file.read_text().replace('"organisation"', '"club"'))
    assert "Unknown type" in caes("lessons", "import", faulty).output
    assert caes_json("patterns") == []
    faulty.write_text('{"caes_lessons": 1, "fields": [{"name": "x"}]}')
    assert "fields.0.site: Field required" in caes("fields", "import", faulty).output
    file.write_text(file.read_text().replace("\n", "\r\n"), encoding="utf-8-sig", newline="")
    for _ in range(2):
        assert (
            "fields 1, patterns 1, corrections 1, topics 1, entities 1"
            in caes("lessons", "import", file).output
        )
        assert taught() == before
