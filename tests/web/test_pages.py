"""The three modes and the other pages, in real Chromium, on pages with hostile text."""

import os
import sys

import pytest
from playwright.sync_api import expect, sync_playwright

from caes_spiders.downloads.browser import FLAGS
from tests.support import pages
from tests.support.commands import caes_json
from tests.support.loopback import free_port
from tests.support.servers import running

HOSTILE = '<img src=x onerror="alert(1)">Kettle'
expect.set_options(timeout=90_000)


@pytest.fixture
def tab(chromium):
    port, faults = free_port(), []
    command = [sys.executable, "-m", "caes_spiders", "serve", "--port", str(port)]
    with (
        running(command, port, env=os.environ | {"CAES_ALLOW_PRIVATE_HOSTS": "1"}),
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=chromium, args=FLAGS)
        tab = browser.new_page(base_url=f"http://127.0.0.1:{port}")
        tab.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        tab.on("pageerror", lambda error: faults.append(error.message))
        tab.on("response", lambda response: response.status < 500 or faults.append(response.url))
        yield tab
        browser.close()
    assert faults == []


def run(tab, text):
    tab.goto("/")
    tab.get_by_label("Keywords or a URL").fill(text)
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_contain_text("finished")


def test_the_demo_runs_with_no_configuration_and_fits_a_phone(tab):
    tab.set_viewport_size({"width": 375, "height": 700})
    for path in ("/test", "/train", "/runs", "/sources", "/products"):
        tab.goto(path)
        expect(tab.get_by_role("link", name="Start a crawl")).to_be_visible()
    run(tab, "slate 14")
    expect(tab.locator(".product .money")).to_have_text(["1049.00 EUR", "1079.00 EUR", "1099.00 EUR"])
    expect(tab.locator(".product")).to_contain_text("9/10")
    expect(tab.locator("#drops")).to_contain_text("soft 404 1")
    tab.get_by_text("Console").click()
    expect(tab.locator("#console pre")).to_contain_text("Spider closed")
    for path in (
        "/",
        "/runs/1",
        "/test/1",
        "/train",
        "/sources",
        "/topics",
        "/search?q=notebook",
        "/products?q=slate",
    ):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375, path


def test_hostile_pages_stay_text_through_run_test_and_train(tab, serve):
    spy = serve()
    prying = f"""<script>alert(2); fetch("{spy.url}")</script><img src="{spy.url}/i" onload="alert(3)"><link rel="stylesheet" href="{spy.url}/s">
    <style>body {{ background: url({spy.url}/b) }}</style><iframe src="{spy.url}/f"></iframe><a href="javascript:alert(4)">More</a>"""
    shop = serve(
        {
            "/p/1": pages.product(HOSTILE, specs={HOSTILE: "<script>alert(5)</script>", "Lid": "hinged"})
            + prying
        }
    )
    shop.routes["/list"] = pages.product_list([1, 2, 3], link="javascript:alert({})") + prying
    run(tab, f"{shop.url}/p/1")
    expect(tab.locator("#offers tbody a").first).to_have_text(HOSTILE)
    run(tab, f"{shop.url}/list")
    expect(tab.locator('a[href^="javascript"]')).to_have_count(0)

    tab.get_by_role("link", name="test", exact=True).click()
    expect(tab.frame_locator("iframe").locator("[data-caes=record]")).to_have_count(3)
    tab.goto("/test/1")
    expect(tab.locator("article[data-extractor=attributes]")).to_contain_text("<script>alert(5)</script>")
    expect(tab.frame_locator("iframe").locator("[data-caes=pagelet]")).to_contain_text("warranty")
    for rate in ("0.23", "0.10"):
        tab.get_by_label("summary is good").click()
        expect(tab.locator("#rates [data-type=product][data-extractor=summary]")).to_have_text(rate)

    tab.goto("/train")
    tab.get_by_label("True topic").select_option("pets")
    tab.keyboard.press("6")
    tab.get_by_role("button", name="Retrain").click()
    expect(tab.locator("#accuracy tbody th")).to_have_text(["page type", "topic"])
    assert len(caes_json("find", "kettle", "--type", "forum", "--topic", "pets")) == 1

    tab.goto("/topics")
    tab.get_by_label("Attribute").fill("Guarantee")
    for expression, outcome in (("(a", "missing )"), (r"warranty of (\w+)", "two")):
        tab.get_by_label("Expression").fill(expression)
        tab.get_by_role("button", name="Try").click()
        expect(tab.locator("#failure:visible, #trial")).to_contain_text(outcome)
    tab.get_by_role("button", name="Save").click()
    expect(tab.locator("code")).to_have_text(r"warranty of (\w+)")
    tab.goto("/search?q=kettle&type=product")
    expect(tab.locator("main img")).to_have_count(0)
    assert spy.hits == []
