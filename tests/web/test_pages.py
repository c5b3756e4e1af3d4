"""The three modes and the other pages, in real Chromium, on pages with hostile text."""

import pytest
from playwright.sync_api import expect

from tests.support import pages
from tests.support.commands import caes_json
from tests.support.loopback import wait_until

HOSTILE = '<img src=x onerror="alert(1)">Kettle'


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
    expect(tab.locator("#drops")).to_contain_text("only says that it was not found 1")
    tab.get_by_text("Console").click()
    expect(tab.locator("#console pre")).to_contain_text("Spider closed")
    for path in (
        "/",
        "/crawl",
        "/runs/1",
        "/pages/1",
        "/changes",
        "/extract",
        "/map",
        "/upkeep",
        "/currencies",
        "/terms",
        "/watches",
        "/test/1",
        "/train",
        "/sources",
        "/topics",
        "/search?q=notebook",
        "/products?q=slate",
    ):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375, path


def tab_to(tab, control):
    """Reach a control with the Tab key alone."""
    for _ in range(80):
        if control.evaluate("control => control === document.activeElement"):
            return
        tab.keyboard.press("Tab")
    pytest.fail(f"The keyboard does not reach {control}.")


def test_a_live_run_keeps_focus_typing_and_clicks_and_is_worked_by_keyboard(tab, serve, tmp_path):
    shop = serve({f"/{n}": pages.product(f"Kettle K{900 - n}", f"{n + 10}.00") for n in range(900)})
    (tmp_path / "list.txt").write_text(shop.urls().replace(",", "\n"))
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto("/")
    tab.get_by_label("Or a list of URLs").set_input_files(tmp_path / "list.txt")
    tab.get_by_label("Keywords or a URL").press("Enter")
    rows, words = tab.locator("#offers tbody tr"), tab.get_by_label("Filter the offers")

    def more_arrive():
        expect(rows.nth(rows.count())).to_be_attached()

    more_arrive()
    tab_to(tab, words)
    tab.keyboard.type("ket")
    more_arrive()
    tab.keyboard.type("tle")
    expect(words).to_have_value("kettle")
    tab.wait_for_url("**q=kettle")

    tab_to(tab, by_price := tab.get_by_role("link", name="Price", exact=True))
    tab.keyboard.press("Enter")
    expect(tab.locator("[aria-sort=ascending]")).to_have_text("Price")
    more_arrive()
    expect(by_price).to_be_focused()
    prices = [float(text.split()[0]) for text in rows.locator(".money").all_inner_texts()]
    assert prices == sorted(prices)

    tab.get_by_role("button", name="Cancel").hover()
    with tab.expect_response("**/runs/1?*"):
        tab.mouse.down()
    tab.mouse.up()
    expect(tab.get_by_role("status")).to_contain_text("cancelled")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="CSV", exact=True).press("Enter")
    assert download.value.path().read_text(encoding="utf-8").count("\nproduct,Kettle") == rows.count()

    tab.evaluate("window.confirm = () => true")
    tab.get_by_text("More", exact=True).press("Enter")
    tab_to(tab, tab.get_by_role("button", name="Delete this run"))
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_contain_text("The run is deleted.")


def test_a_url_is_extracted_and_a_site_mapped_by_keyboard(tab):
    for screen, address in (("/extract", "kestrel.sample.test/phones"), ("/map", "handbook.sample.test")):
        tab.goto(screen)
        tab_to(tab, tab.get_by_label("URL", exact=True))
        tab.keyboard.type(f"{address}\n")
        expect(tab.locator(".result, #urls")).to_contain_text(address.partition("/")[0])
        if screen == "/extract":
            with tab.expect_download() as saved:
                tab.get_by_role("button", name="Download").press("Enter")
            markdown = tab.locator(".markdown pre").text_content()
            assert saved.value.path().read_text(encoding="utf-8") == markdown
            tab.get_by_role("button", name="Copy").press("Enter")
            wait_until(lambda markdown=markdown: tab.evaluate("navigator.clipboard.readText()") == markdown)
    tab.get_by_role("link", name="Crawl this site").click()
    expect(tab.get_by_label("Also fetch")).to_have_value("site")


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
