"""Search, Sources and Products: in real Chromium on a phone's width, and through the API."""

from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from caes_spiders.store.database import Database
from caes_spiders.web.app import create_app
from tests.support.commands import caes_json
from tests.support.shops import crawled, product
from tests.support.stored import store_results

MIXERS = [f"https://{shop}.example/mixer" for shop in "abc"]


@pytest.fixture
def stored():
    place = [{"name": "Lodz", "type": "place", "count": 1}]
    stories = [
        crawled(
            f"/{n}",
            title=f"Story {n}",
            text="<b>Wi-Fi</b> came.",
            topic="audio",
            quality=50,
            entities=place * (n < 2),
        )
        for n in range(25)
    ]
    mixers = [product(url, "Orla Stand Mixer M500 red", f"{n + 2}00.00") for n, url in enumerate(MIXERS)]
    with closing(Database()) as database:
        store_results(database, [*stories, *mixers, product("https://a.sample.test/k")], day=5)


@pytest.mark.usefixtures("stored")
def test_the_screens_do_their_jobs_on_a_phone(phone, tmp_path):
    tab = phone
    for job in (search, compare, list_sources):
        job(tab)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
    with tab.expect_download() as download:
        tab.get_by_role("button", name="Export the knowledge base").click()
    download.value.save_as(tmp_path / "all.jsonl")
    tab.get_by_label("File of the knowledge base").set_input_files(tmp_path / "all.jsonl")
    tab.get_by_role("button", name="Import the knowledge base").click()
    expect(tab.get_by_role("status")).to_contain_text("no older: 29")


def search(tab):
    tab.goto("/search")
    tab.get_by_label("From").fill("2026-03-05")
    tab.get_by_label("To", exact=True).fill("2026-03-05")
    tab.get_by_label("Words").fill("wifi")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_have_text("25 pages match.")
    expect(tab.locator("article p").nth(1)).to_have_text("<b>Wi-Fi</b> came.")
    expect(tab.locator("mark").first).to_have_text("Wi-Fi")
    tab.get_by_role("link", name="Next").click()
    expect(tab.get_by_text("Page 2 of 2")).to_be_visible()
    expect(tab.get_by_role("link", name="Next")).to_have_count(0)
    tab.get_by_role("link", name="Lodz (2)").click()
    expect(tab.get_by_role("status")).to_have_text("2 pages match.")


def compare(tab):
    tab.goto("/products")
    expect(tab.get_by_role("heading", name="Sample products")).to_be_visible()
    expect(tab.get_by_role("row").filter(has_text="cheapest")).to_contain_text("a.example")
    for shops, button, cards in (("c", "Split them off", 3), ("ac", "Join their products", 2)):
        for shop in shops:
            tab.get_by_label(f"red at {shop}.example").press("Space")
        tab.get_by_role("button", name=button).press("Enter")
        expect(tab.locator("article")).to_have_count(cards)


def list_sources(tab):
    tab.goto("/sources")
    tab.get_by_label("List for a.example").select_option("black")
    tab.get_by_label("List for b.example").select_option("neutral")
    tab.get_by_label("Site", exact=True).fill("co.uk")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_text("an ending that many sites share")).to_be_visible()
    tab.get_by_label("Site", exact=True).fill("ads.portal.example")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_role("status")).to_have_text("Saved.")
    own = {source["site"]: source["list"] for source in caes_json("sources") if source["own"]}
    assert own == {"a.example": "black", "b.example": "neutral", "ads.portal.example": "white"}
    tab.goto("/sources?topic=audio")
    tab.get_by_role("button", name="Save").click()
    expect(tab.get_by_role("status")).to_have_text("Nothing was changed.")
    expect(tab.get_by_label("Topic")).to_have_value("audio")


@pytest.mark.usefixtures("stored")
def test_everything_passes_from_one_server_to_another_through_the_api(tmp_path, monkeypatch):
    with TestClient(create_app(), "http://localhost") as web:
        web.post("/api/sources", json={"site": "spam.example", "list": "black"})
        web.post("/api/terms", json={"name": "mixer", "terms": ["robot"]})
        files = {route: web.get(f"/api{route}/export").content for route in ("/sources", "/terms", "")}
    monkeypatch.setenv("CAES_DATA_DIR", str(tmp_path / "friend"))
    with TestClient(create_app(), "http://localhost") as web:
        for route, content in files.items():
            assert web.post(f"/api{route}/import", content=content[:-9]).status_code == 422
            assert web.get("/api/search?q=robot").json()["total"] == 0
            assert web.post(f"/api{route}/import", content=content).status_code == 200
        assert web.get("/api/search?q=robot&until=9999-12-31T23:59:59-05:00").json()["total"] == 3
        assert web.get("/api/search?entity=lodz").json()["total"] == 2
        assert [one["site"] for one in web.get("/api/sources").json()["results"] if one["own"]] == [
            "spam.example"
        ]
        assert web.post("/api/products/split", json={"offers": MIXERS[:1]}).status_code == 200
        assert len(web.get("/api/products/export?q=mixer").text.splitlines()) == 3
        assert web.post("/api/products/join", json={"offers": ["none", "http://["]}).status_code == 404
