"""The Catalogue's screens in real Chromium on a phone's width, and its routes."""

import sys
from contextlib import closing

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from caes_spiders.crawling.downloads.browser.chromium import FLAGS
from caes_spiders.store.database import Database
from caes_spiders.web.app import create_app
from tests.support.loopback import free_port
from tests.support.servers import running
from tests.support.shops import product
from tests.support.stored import store_results

KETTLE, TOASTER = "Orla Kettle K2000", "<b>Brenna</b> Toaster T4000"
LIST = f"SKU;Name;Price EUR\n01/a;{KETTLE};50,00\n02;{TOASTER};20,00\n".encode()
expect.set_options(timeout=90_000)


@pytest.fixture(autouse=True)
def rivals():
    with closing(Database()) as database:
        for day, price in enumerate(("55.00", "45.00"), 1):
            offers = [
                product("https://a.example/k", KETTLE, price),
                product("https://a.example/t", TOASTER, "22.00"),
            ]
            offers += [product(f"https://{shop}.example/k", KETTLE, "15.00") for shop in "bc"]
            store_results(database, offers, day=day)


def test_a_list_is_loaded_sorted_charted_and_its_doubts_settled_with_keys(chromium):
    port = free_port()
    with (
        running([sys.executable, "-m", "caes_spiders", "serve", "--port", str(port)], port),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        tab = browser.new_page(base_url=f"http://127.0.0.1:{port}", viewport={"width": 375, "height": 700})
        tab.goto("/catalogue")
        tab.get_by_label("CSV, XLSX").set_input_files(
            {"name": "a.csv", "mimeType": "text/csv", "buffer": LIST}
        )
        tab.get_by_role("button", name="Load", exact=True).click()
        expect(tab.locator(".lead")).to_contain_text("cheapest on 1 of the 2")
        expect(tab.locator(".report td a")).to_have_text([KETTLE, TOASTER])
        tab.get_by_role("link", name="Gap %").click()
        expect(tab.locator(".report td a")).to_have_text([TOASTER, KETTLE])
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375
        tab.get_by_role("link", name="Settle them").click()
        for key, then in (
            ("n", "1 to settle"),
            ("u", "2 to settle"),
            ("y", "1 to settle"),
            ("n", "No match is in doubt"),
        ):
            tab.wait_for_load_state()
            tab.keyboard.press(key)
            expect(tab.locator("main")).to_contain_text(then)
        tab.goto("/catalogue/product?sku=01%2Fa")
        expect(tab.locator(".lead")).to_contain_text("rank 3")
        expect(tab.locator(".line-chart path")).to_have_count(3)
        browser.close()


def test_the_routes_do_the_same():
    with TestClient(create_app(), "http://localhost") as web:
        refused = web.post("/api/catalogue", content=b"Name,Tag\nPan,3")
        assert (refused.status_code, "looks like the price" in refused.text) == (422, True)
        assert web.post("/api/catalogue?column=price=C", content=LIST).json()["added"] == 2
        doubt = web.get("/api/catalogue/doubts").json()["results"][0]
        web.post(
            "/api/catalogue/decisions", json={"sku": "01/a", "offer": doubt["offer"]["key"], "same": True}
        )
        rows = web.get("/api/catalogue?undercut_by=0.01").json()["results"]
        assert [(row["rank"], row["suggested_price"]) for row in rows] == [(3, "14.99"), (1, "21.99")]
        assert web.get("/api/catalogue/history?sku=02").json()["prices"]["own"][0][1] == "20.00"
        assert web.get("/api/catalogue/export").text.count("\n") == 3
        assert web.delete("/api/catalogue?sku=02").json() == {"removed": 1}
        (today,) = web.get("/api/catalogue/shares").json()["days"]
        assert (today["products"], today["cheapest"], today["doubtful"]) == (1, 0, 1)
        assert (
            web.post("/api/currencies", json={"currency": "KES", "worth": 0.008}).json()["per_euro"] == "125"
        )
