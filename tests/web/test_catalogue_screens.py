"""The Catalogue's screens in real Chromium on a phone's width, and its routes."""

from contextlib import closing

import lxml.html
import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect

from caes_spiders.store.database import Database
from caes_spiders.web.app import create_app
from tests.support.shops import product
from tests.support.stored import store_results

KETTLE, TOASTER = "Orla Kettle K2000", "<b>Brenna</b> Toaster T4000"
LIST = f"SKU;Name;Price EUR\n01/a;{KETTLE};50,00\n02;{TOASTER};20,00\n".encode()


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


def test_a_list_is_loaded_sorted_charted_and_its_doubts_settled_with_keys(phone):
    tab = phone
    tab.goto("/catalogue")
    tab.get_by_label("CSV, XLSX").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": LIST})
    tab.get_by_role("button", name="Load", exact=True).click()
    expect(tab.locator(".lead")).to_contain_text("cheapest on 1 of the 2")
    expect(tab.locator(".report td a")).to_have_text([KETTLE, TOASTER])
    tab.get_by_role("link", name="Gap %").click()
    expect(tab.locator(".report td a")).to_have_text([TOASTER, KETTLE])
    assert is_all_in_view(tab)
    tab.goto("/")
    expect(tab.locator("#matches tbody tr")).to_contain_text(["50.00 EUR", "15.00 EUR"])
    tab.get_by_role("link", name="Go through them").click()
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
    assert is_all_in_view(tab)
    tab.get_by_role("button", name="a.example sells another").click()
    expect(tab.locator(".lead")).to_contain_text("rank 2")
    tab.get_by_role("button", name="Undo").click()
    expect(tab.locator(".lead")).to_contain_text("rank 3")


def is_all_in_view(tab):
    """Tell whether neither the screen nor a table scrolls sideways."""
    return tab.locator("html, .scroll").evaluate_all(
        "all => all.every(one => one.scrollWidth <= one.clientWidth)"
    )


def load(client, content, **typed):
    return client.post("/catalogue", data={"sheet": "", **typed}, files={"file": ("a.csv", content)})


def texts(answer, path):
    return [" ".join(one.text_content().split()) for one in lxml.html.fromstring(answer.text).xpath(path)]


@pytest.mark.parametrize(
    ("content", "advice"),
    [
        (b"A,B\nPan,1", "Name it under “Column of the name”."),
        (b"Name;Price;Price 2\nPan;2;3", "Name it under “Column of the price”."),
        (b"Name,Price\nPan,1.234", "under “Decimal mark”."),
        (b"Name,Price\nPan,12.50", "load it again with a “Currency”."),
    ],
)
def test_a_list_s_faults_name_the_form_s_controls_and_no_flag(client, content, advice):
    notices = " ".join(texts(load(client, content), "//*[@role='alert' or @role='status']"))
    assert (advice in notices, "--" in notices) == (True, False)


def test_the_screen_suggests_by_the_user_s_rule_and_removes_products(client):
    names = "//table[@class='report']//td/a"
    load(client, LIST)
    ruled = client.get("/catalogue?undercut_by=1.50")
    assert texts(ruled, "//table[@class='report']//td[last()]") == ["43.50", "20.50"]
    assert "43.50" in client.get(lxml.html.fromstring(ruled.text).xpath("//a[.='CSV']/@href")[0]).text
    assert "neither an amount" in texts(client.get("/catalogue?margin=lots"), "//*[@id='error']")[0]
    assert texts(client.post("/catalogue/remove", data={"sku": "02"}), names) == [KETTLE]
    assert texts(load(client, b"SKU,Name,Price EUR\n9,Pan,5", replace="on"), names) == ["Pan"]
    assert "Load the sample list" in client.post("/catalogue/remove", data={"everything": "1"}).text
    assert "Crawl their phones" in client.post("/catalogue", data={"demo": "1"}).text


def test_the_screen_searches_a_rival_s_site_but_no_private_host(client, serve):
    load(client, b"SKU,Name,Price EUR\n9,Norvia Aster 5 128 GB,500")
    private = serve({"/": "<h1>Private</h1>"})
    found = client.post("/catalogue/search", data={"sites": f"kestrel.sample.test {private.url}"})
    assert texts(found, "//table[@class='report']//td[3]") == ["449.00kestrel.sample.test"]
    assert ("private network" in found.text, private.hits) == (True, [])
    assert client.get("/catalogue/search?sort=name").status_code == 200


def test_a_rate_is_set_and_taken_back_on_its_screen(client):
    own = "//tr[.//button]/*[position() < 3]"
    assert texts(client.post("/currencies", data={"currency": "gbp", "worth": 1.25, "to": "EUR"}), own) == [
        "GBP",
        "0.8",
    ]
    refused = client.post("/currencies", data={"currency": "pebbles", "worth": 2, "to": "EUR"})
    assert (refused.status_code, 'value="pebbles"' in refused.text) == (422, True)
    assert texts(client.post("/currencies/remove", data={"currency": "GBP"}), own) == []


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
