"""A schema and the kinds of thing, from the option to the feed, the knowledge base and the screens."""

import csv
import json

import pytest
from rdflib import RDF, SDO, Graph

from tests.fields.test_schemas import NUMBER, WHOLE, record
from tests.fields.test_things import DUTIES, JOB, RECIPE, page
from tests.support import pages
from tests.support.commands import caes, caes_json, crawl

SCHEMA = record(people=WHOLE | {"description": "How many it serves"}, salary_max=NUMBER)


def read_csv(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_crawl_keeps_one_kind_and_its_data_is_stored_found_and_exported(serve, tmp_path):
    links = "".join(
        f'<p><a href="{path}">More</a></p>' for path in ("/blog/pancakes", "/blog/bridge", "/careers/data")
    )
    site = serve({
        "/": page("Tarn", links),
        "/blog/pancakes": page("Pancakes", RECIPE),
        "/blog/bridge": pages.article(),
        "/careers/data": page("Data Engineer", DUTIES, JOB),
    })  # fmt: skip
    (schema := tmp_path / "schema.json").write_text(json.dumps(SCHEMA, indent=1), "utf-8-sig", newline="\r\n")
    done = crawl("-O", tmp_path / "a.csv", urls=site.url, follow="site", only="recipe,job", schema=schema)
    assert sorted(item["thing"]["type"] for item in done.items) == ["job", "recipe"]
    assert caes("reanalyse").exit_code == caes("export", tmp_path / "b.csv").exit_code == 0
    for name in ("a.csv", "b.csv"):
        rows = read_csv(tmp_path / name)
        assert {(row["kind"], row["people"], row["salary_max"], row["company"]) for row in rows} == {
            ("recipe", "4", "", ""),
            ("job", "", "65000", "Tarn & Co"),
        }
    # Only the job's markup has its town.
    assert [found["title"] for found in caes_json("find", "leeds", "--type", "job")] == ["Data Engineer"]
    assert caes_json("find", "leeds", "--type", "recipe") == []
    caes("export", tmp_path / "all.ttl")
    graph = Graph().parse(tmp_path / "all.ttl")
    [recipe] = graph.subjects(RDF.type, SDO.Recipe)
    assert "2 eggs" in map(str, graph.objects(recipe, SDO.recipeIngredient))


def test_extract_takes_a_schema_s_file_or_its_text(tmp_path):
    (saved := tmp_path / "a.html").write_text(page("Pancakes", RECIPE))
    (schema := tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    for given in (schema, json.dumps(SCHEMA)):
        assert caes_json("extract", saved, "--schema", given)["data"] == {"people": 4, "salary_max": None}


@pytest.mark.parametrize(
    ("text", "cause"), [("{'a': 1}", "is not JSON"), ('{"$ref": "#"}', "refers to itself")]
)
def test_a_bad_schema_is_refused_before_anything_is_fetched(serve, tmp_path, text, cause):
    site = serve({"/": pages.article()})
    (schema := tmp_path / "schema.json").write_text(text)
    done = caes("extract", site.url, "--schema", schema)
    assert (done.exit_code != 0, cause in done.output, site.hits) == (True, True, [])
