"""Adding never takes away."""

from fastapi.testclient import TestClient

from caes_spiders.web.app import create_app
from tests.support.commands import caes, caes_json


def test_add_keeps_a_concept_s_terms_and_only_its_own_row_replaces_them():
    name, shipped = next(iter(caes_json("terms").items()))
    with TestClient(create_app(), "http://localhost") as web:
        for terms in ("gizmo", ""):
            web.post("/terms", data={"name": name.title(), "terms": terms})
            assert caes_json("terms")[name] == [*shipped, "gizmo"]
        web.post("/terms", data={"name": name, "terms": "gizmo", "edited": "1"})
    assert caes_json("terms")[name] == ["gizmo"]


def test_an_import_adds_to_a_concept_s_terms(tmp_path):
    caes("terms", "set", "kettle", "kanvica")
    caes("terms", "export", tmp_path / "terms.ttl")
    caes("terms", "set", "kettle", "wasserkocher")
    caes("terms", "import", tmp_path / "terms.ttl")
    assert caes_json("terms")["kettle"] == ["wasserkocher", "kanvica"]


def test_an_entity_that_is_added_again_keeps_its_aliases():
    caes("entities", "add", "Harbour Trust", "organisation", "the Trust")
    caes("entities", "add", "Harbour Trust", "organisation", "HT")
    assert [one["aliases"] for one in caes_json("entities")] == [["the Trust", "HT"]]
