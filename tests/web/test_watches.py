"""The watches screen."""

from unittest.mock import ANY

import lxml.html
import pytest
from fastapi.testclient import TestClient

from caes_spiders.store.watches import read_definition
from caes_spiders.web.app import create_app
from tests.support.commands import caes, caes_json
from tests.support.loopback import wait_until
from tests.support.shops import product
from tests.support.stored import store_results
from tests.support.watched import Watched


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
    assert [fact.text_content() for fact in page.xpath("//dd")] == [
        "https://shop.example/a, https://shop.example/b",
        "6h",
        "a fall of 10%",
        "nobody Its alerts show only here.",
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


def submit(web, path, **changes):
    """Send the form of a page as a browser would. None unticks a box."""
    form = lxml.html.fromstring(web.get(path).text).forms[-1]
    given = {name: value for name, value in (dict(form.form_values()) | changes).items() if value is not None}
    return web.post(form.action, data=given)


def test_the_form_tells_of_stock_beside_a_target_and_edits_keep_what_it_does_not_show(monkeypatch, serve):
    monkeypatch.setenv("CAES_ALLOW_PRIVATE_HOSTS", "1")
    web, hook = TestClient(create_app(), "http://localhost"), serve({"/": "ok"})

    submit(web, "/watches", name="pans", q="https://me:s3cret@shop.example/a", notify=hook.url + "/")
    before = web.get("/api/watches/pans").json()
    assert [before[rule] for rule in ("below", "sold_out", "back_in_stock")] == [None, False, False]
    assert "s3cret" not in submit(web, "/watches?edit=pans", below="30", every="2h").text
    changed = {"below": "30", "sold_out": True, "back_in_stock": True, "every": 7200, "due_at": ANY}
    assert web.get("/api/watches/pans").json() == before | changed
    assert "s3cret" in str(web.app.state.caes.read(read_definition, "pans").crawl)
    assert "is a price" in submit(web, "/watches?edit=pans", below="cheap").text
    submit(web, "/watches?edit=pans", below="", sold_out=None, q="shop.example/b")
    after = web.get("/api/watches/pans").json()
    assert (after["below"], after["sold_out"], after["back_in_stock"]) == (None, False, True)
    assert after["crawl"]["urls"] == ["https://shop.example/b"]
    assert "was sent" in web.post("/watches/test", data={"name": "pans"}).text
    assert len(hook.hits) == 1


def test_only_the_rules_of_an_operator_s_watch_change_over_http():
    caes("watch", "add", "pans", "--urls", "https://shop.example/a", "-s", "DOWNLOAD_DELAY=3", "--drop", "5")
    web = TestClient(create_app(), "http://localhost")
    for edit in (
        {"urls": ["https://shop.example/b"]},
        {"notify": ["json://shop.example/"]},
        {"unset": ["set"]},
    ):
        assert "added on the command line" in web.post("/api/watches/pans/edit", json=edit).text
    assert web.post("/api/watches/pans/edit", json={"sold_out": True}).json()["drop"] == 5
    submit(web, "/watches?edit=pans", drop="10")
    (watch,) = caes_json("watch")
    assert (watch["drop"], watch["sold_out"], watch["crawl"]["set"]) == (10, True, ["DOWNLOAD_DELAY=…"])


def test_changes_are_a_timeline_with_filters_and_the_chart_marks_what_was_sold_out(database):
    states = [("39.90", "InStock"), (None, "OutOfStock"), ("34.90", "InStock"), ("34.90", "InStock")]
    watch = Watched(database, {}).add("/k")
    for price, stock in states:
        watch.routes["/k"] = product("/k", price=price, availability=stock)
        watch.run()
    web = TestClient(create_app(), "http://localhost")

    def marks(path):
        return lxml.html.fromstring(web.get(path).text).xpath("//td/span[contains(@class, 'change')]/text()")

    assert marks("/changes") == ["39.90 → 34.90 EUR", "back in stock, 34.90 EUR", "sold out (was in stock)"]
    assert (len(marks("/changes?q=shop&kind=stock")), marks("/changes?until=2020-01-01")) == (2, [])
    assert web.get("/changes?since=soon").status_code == 422
    assert [one["run"] for one in web.get("/api/changes?kind=stock&all=true").json()["results"]] == [3, 2]
    assert (
        len(lxml.html.fromstring(web.get("/products?q=kettle").text).xpath("//rect[@class='sold-out']")) == 1
    )


@pytest.mark.parametrize(
    ("typed", "price"),
    [
        ("€50", "50"),
        ("50 EUR", "50"),
        ("1 299,00 €", "1299.00"),
        ("US$ 1,299.50", "1299.50"),
        ("49,- Kč", "49"),
        ("0.004", "0.004"),
    ],
)
def test_a_target_is_taken_as_people_type_money(client, typed, price):
    client.app.state.caes.scheduler.close()
    client.post("/watches", data={"name": "pans", "q": "pan", "engine": "demo", "below": typed})
    assert client.get("/api/watches/pans").json()["below"] == price


@pytest.mark.parametrize("typed", ["1,299", "1.299", "2k", "-5", "10 to 20", "cheap"])
def test_a_doubtful_target_is_refused_and_the_form_keeps_its_webhook(client, typed):
    form = {"name": "pans", "q": "pan", "engine": "demo", "below": typed, "notify": "slack://a/b/c"}
    page = lxml.html.fromstring(client.post("/watches", data=form).text)
    assert page.xpath("//*[@aria-invalid]/@name | //*[@name='notify']/@value") == [form["notify"], "below"]
