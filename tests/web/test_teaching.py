"""The Test, Train, Topics and Fields screens, in real Chromium. The tests share one server."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from caes_spiders.store.database import Database
from tests.support import pages
from tests.support.books import address, book
from tests.support.stored import store_run
from tests.web.conftest import browsing

MENU = "".join(f'<li><a href="/c/{n}">Category {n}</a></li>' for n in range(120))
COVERS = """<style>.veil { position: fixed; inset: 0; background: #000 } body { overflow: hidden }</style>
<div class="veil"></div><div id="cookie-notice"><p>We use cookies.</p><button>Accept</button></div>"""
COVERED = pages.article().replace("<nav><ul>", f"<nav><ul>{MENU}").replace("</body>", f"{COVERS}</body>")


@pytest.fixture(scope="module")
def site(chromium, tmp_path_factory):
    """Yield a browser's context on a server with four stored pages, and their numbers by address."""
    folder = tmp_path_factory.mktemp("teaching")
    with closing(Database(f"sqlite:///{folder}/caes.db")) as database:
        store_run(database, {address(n): book(n) for n in (1, 2, 3)} | {"https://news.example/1": COVERED})
    with browsing(
        chromium, {"CAES_DATA_DIR": str(folder)}, viewport={"width": 1200, "height": 600}
    ) as context:
        items = context.request.get("/api/crawls/1/items").json()["results"]
        yield context, {item["url"]: item["id"] for item in items}


@pytest.fixture
def tab(site):
    tab, faults = site[0].new_page(), []
    tab.on("pageerror", lambda error: faults.append(error.message))
    tab.on("response", lambda response: response.status < 500 or faults.append(response.url))
    yield tab
    tab.close()
    assert faults == []


def press(tab, name, outcome):
    """Press a button that draws the screen again."""
    with tab.expect_navigation():
        tab.get_by_role("button", name=name).first.click()
    expect(tab.locator("#outcome")).to_contain_text(outcome)


def labels(tab):
    return [(one["page_type"], one["topic"]) for one in tab.request.get("/api/labels").json()["results"]]


def test_the_preview_opens_at_the_content_with_nothing_over_it(tab, site):
    tab.goto(f"/test/{site[1]['https://news.example/1']}")
    preview = tab.frame_locator("#preview")
    expect(preview.locator("h1")).to_be_in_viewport()
    expect(preview.get_by_text("We use cookies.")).to_be_hidden()
    preview.locator("h1").click()  # which waits for as long as anything covers it
    expect(tab.get_by_label("Value")).to_have_value("The bridge must wait")
    expect(tab.locator("#rates td.runs[data-extractor=contacts]")).to_have_count(0)


def test_a_click_teaches_a_field_which_can_be_exported_removed_and_imported(tab, site):
    tab.goto("/fields")
    tab.get_by_label("Page to teach on").select_option(str(site[1][address(1)]))
    with tab.expect_navigation():
        tab.get_by_role("button", name="Teach a field").click()
    tab.frame_locator("#preview").get_by_text("Value Books").click()
    tab.keyboard.type("publisher\n")
    expect(tab.locator("#trial")).to_contain_text("Harbour & Sons Ltd.")
    assert tab.request.get("/api/fields").json() == {"fields": []}
    press(tab, "Save", "now read publisher")
    expect(tab.locator("#fields dd")).to_have_text("Value Books")

    tab.goto("/fields")
    tab.get_by_label("Entity").fill("Meadow Press")
    press(tab, "Add entity", "look for Meadow Press")
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Export").click()
    press(tab, "Remove", "Removed")
    expect(tab.locator("#fields")).to_have_count(0)
    with tab.expect_navigation():
        tab.get_by_label("Import").set_input_files(download.value.path())
    expect(tab.locator("#fields")).to_contain_text("3 of 3 pages")


def test_keys_label_one_page_and_training_is_not_repeated_by_a_reload(tab, site):
    start = f"/train/{site[1][address(1)]}"
    tab.goto(start)
    for key in ("t", "p", "e", "Escape"):
        tab.keyboard.press(key)
    for _ in range(4):
        tab.keyboard.down("6")
    expect(tab.locator("[data-type=forum]")).to_have_attribute("aria-pressed", "true")
    assert (labels(tab), tab.url.endswith(start)) == ([("forum", None)], True)
    expect(tab.locator("#labelled")).to_contain_text("Pages labelled: 1.")
    tab.keyboard.type("tnonsense1\n")
    expect(tab.locator("#typed")).to_contain_text("No topic begins")
    tab.keyboard.press("Escape")
    assert (labels(tab), tab.url.endswith(start)) == ([("forum", None)], True)
    with tab.expect_navigation():
        tab.keyboard.type("tphones\nn")
    assert labels(tab) == [("forum", "mobile_phones")]

    for kind, number in ((None, 1), (None, 1), ("service", 2)):
        if kind:
            tab.request.post("/api/labels", data={"url": address(1), "page_type": kind})
        press(tab, "Retrain", "Trained")
        expect(tab.locator("#in-use")).to_contain_text(f"training {number},")
    press(tab, "Undo training", "undone")
    tab.reload()
    expect(tab.locator("#in-use")).to_contain_text("training 1,")
    assert tab.request.post("/api/training/undo", data={"number": 2}).status == 422
    press(tab, "Undo training", "undone")
    press(tab, "Take back", "Taken back")
    assert labels(tab) == []


def test_a_failed_save_says_so_in_view(tab):
    tab.goto("/train")
    tab.route("**/api/labels", lambda route: route.abort())
    tab.locator("#in-use").evaluate("notice => scrollTo(0, document.body.scrollHeight)")
    tab.keyboard.press("1")
    expect(tab.locator("#failure")).to_be_in_viewport()
    expect(tab.locator("[data-type][aria-pressed=true]")).to_have_count(0)


def test_a_topic_takes_example_pages_and_a_pattern_is_learned(tab):
    tab.set_viewport_size({"width": 375, "height": 700})
    tab.goto("/topics")
    tab.get_by_label("Topic name").fill("नगर परिषद")
    tab.get_by_label("Example pages").fill("https://news.example/1")
    press(tab, "Add topic", "know the topic")
    expect(tab.locator("#topics")).to_contain_text("The committee met")
    tab.get_by_label("Values to find").fill("2-4 days\n1-3 days\n10-12 days\n5-7 days")
    tab.get_by_label("Values to leave").fill("2-4 kg\n30 days")
    tab.get_by_role("button", name="Learn").click()
    expect(tab.locator("#scores")).to_contain_text("precision 1.00, recall 1.00")
    expect(tab.locator("#trial")).to_contain_text("10-14 days")
    tab.get_by_label("Attribute").fill("Wait")
    press(tab, "Save", "look for it")
    for path in ("/topics", "/fields", "/train", "/test/1"):
        tab.goto(path)
        assert tab.evaluate("document.documentElement.scrollWidth") <= 375, path
    tab.goto("/topics")
    with tab.expect_event("dialog") as asked:
        tab.once("dialog", lambda dialog: dialog.dismiss())
        tab.get_by_role("button", name="Remove नगर परिषद").click()
    assert "with its patterns" in asked.value.message
    tab.locator("[data-import]").set_input_files(
        {"name": "shops.csv", "mimeType": "text/csv", "buffer": b"a,b"}
    )
    expect(tab.locator("#failure")).to_contain_text("shops.csv was not imported")
    assert tab.request.delete("/api/topics?name=नगर_परिषद").json() == {"patterns": 0, "corrections": 0}
