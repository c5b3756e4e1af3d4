"""The watches screen."""

import lxml.html
from fastapi.testclient import TestClient

from caes_spiders.web.app import create_app
from tests.support.loopback import wait_until
from tests.support.shops import product
from tests.support.stored import store_results


def test_a_watch_is_added_paused_and_removed_and_a_wrong_one_keeps_the_form():
    web = TestClient(create_app(), "http://localhost")
    form = {
        "name": "<b>pans</b>",
        "q": "shop.example/a https://shop.example/b",
        "drop": "10",
        "every": "6h",
    }
    refused = lxml.html.fromstring(web.post("/watches", data=form).text)
    assert "slash" in refused.xpath("string(//form//*[@role='alert'])")
    assert refused.xpath("//input[@name='q']/@value") == [form["q"]]

    name = {"name": "Pans & <i> ?"}
    web.post("/watches", data=form | name)
    page = lxml.html.fromstring(web.post("/watches/pause", data=name).text)
    assert page.xpath("normalize-space(//*[@id='watches']//h2)") == "Pans & <i> ? paused"
    assert page.xpath("//dd/text()") == [
        "--urls https://shop.example/a https://shop.example/b",
        "6h",
        "a fall of 10%",
    ]
    assert "There is no watch yet" in web.post("/watches/remove", data=name).text


def test_the_sample_watch_shows_the_demo_s_second_day_as_an_alert():
    with TestClient(create_app(), "http://localhost") as web:
        web.post("/watches/sample")
        (alert,) = wait_until(lambda: web.get("/api/alerts").json()["results"], 240)
        assert "649.00" in web.get("/watches").text
        assert "689.00 → 649.00" in web.get(f"/runs/{alert['run']}").text


def test_a_watch_is_made_from_a_run_with_all_its_options_and_a_list_of_addresses():
    web = TestClient(create_app(), "http://localhost")
    options = {
        "field": ["delivery time"],
        "exclude": ["*/tag/*"],
        "only": ["product", "review"],
        "render": "never",
    }
    run = store_results(
        web.app.state.caes.database, [product("/k")], urls=["https://shop.example/k"], **options
    )
    form = lxml.html.fromstring(web.get(f"/watches?like={run}").text).forms[-1]
    given = dict(form.form_values()) | {"name": "kettles", "max_results": "40"}
    web.post("/watches", data=given, files={"file": ("more.csv", b"url\r\nhttps://shop.example/t\r\n")})
    assert web.get("/api/watches/kettles").json()["crawl"] == {
        "urls": ["https://shop.example/k", "https://shop.example/t"],
        "field": ["delivery time"],
        "exclude": ["*/tag/*"],
        "only": ["product", "review"],
        "render": "never",
        "max_pages": 40,
    }
