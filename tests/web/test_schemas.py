import json

import lxml.html
import pytest

from tests.fields.test_things import RECIPE, page
from tests.services.test_schemas import SCHEMA
from tests.support import pages
from tests.support.stored import store_run

HTML = page("Pancakes &lt;b&gt;", RECIPE)


def test_the_api_and_the_form_answer_a_schema(client):
    answer = client.post("/api/extract", json={"html": HTML, "schema": SCHEMA}).json()
    assert (answer["data"], answer["thing"]["servings"]) == ({"people": 4, "salary_max": None}, 4)
    screen = client.post(
        "/extract", data={"schema": json.dumps(SCHEMA)}, files={"file": ("a.html", HTML)}
    ).text
    assert all(part in screen for part in ("Your schema", "<li>2 eggs</li>", "<dd>Pancakes &lt;b&gt;</dd>"))


def test_a_run_s_screen_shows_what_was_asked_for_and_each_thing(client):
    profile = client.app.state.caes.base.asking_for(["lid"], SCHEMA)
    kettle = pages.product(specs={"Lid": "hinged", "Weight": "1 kg"})
    store_run(client.database, {"https://a.example/r": HTML, "https://b.example/k": kettle}, profile=profile)
    cards = lxml.html.fromstring(client.get("/runs/1").text).xpath("//*[@id='pages']//article")
    recipe, product = (
        {name.text: name.getnext().text_content() for name in card.xpath(".//dt")} for card in cards
    )
    assert (recipe["people"], "2 eggs" in recipe["ingredients"], product["lid"]) == ("4", True, "hinged")


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("/api/extract", {"html": HTML}),
        ("/api/crawls", {"q": "phone", "engine": "demo"}),
        ("/api/watches", {"name": "a", "q": "phone", "engine": "demo"}),
    ],
)
def test_a_request_names_no_file_and_no_unsupported_schema(client, tmp_path, route, body):
    (path := tmp_path / "schema.json").write_text(json.dumps(SCHEMA))
    for schema, cause in ((str(path), "the schema itself"), ({"type": "array"}, "describes an object")):
        answer = client.post(route, json=body | {"schema": schema})
        assert (answer.status_code, cause in answer.text) == (422, True), answer.text
