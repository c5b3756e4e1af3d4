"""Rendering, in real Chromium."""

import os
import time

import psutil
import pytest

from tests.support import pages
from tests.support.commands import crawl
from tests.support.loopback import redirect

needs_browser = pytest.mark.usefixtures("chromium")


def processes_with(mark):
    listed = psutil.process_iter(["environ", "name"])
    return [p.info["name"] for p in listed if (p.info["environ"] or {}).get("LC_TEST_MARK") == mark]


def test_a_crawl_that_needs_no_browser_starts_none(serve):
    done = crawl(urls=serve({"/": pages.product()}).url)
    assert len(done.items) == 1
    assert "playwright" not in done.log


def test_with_no_browser_the_crawl_goes_on_and_says_once_how_to_get_one(serve, tmp_path):
    site = serve(
        {"/plain": pages.article("Plain"), "/a": pages.drawn_by_script("a"), "/b": pages.drawn_by_script("b")}
    )
    bare = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path), "CAES_BROWSER_PATH": ""}
    done = crawl(urls=site.urls(), render="always", env=bare)
    assert (done.status, done.titles, list(done.drops.values())) == (0, ["Plain"], ["needs_javascript"] * 2)
    assert done.log.count("Install Chromium") == 1


@needs_browser
def test_late_and_lazy_content_is_waited_for(serve):
    def slow_data(handler):
        time.sleep(1)
        handler.answer(200, {"Content-Length": None}, "<h1>Fetched</h1>")
        time.sleep(4)  # Longer than a blank page is waited for when nothing is under way.
        handler.wfile.write(b"<p>This text came from the server, long after its headers.</p>")

    lazy = """<!doctype html><title>Lazy</title><style>li { height: 400px }</style><main><ul id="list"></ul></main><script>
    let count = 0; const more = () => { for (let n = 0; n < 4 && count < 12; n++) list.innerHTML +=
      `<li><h3><a href="/p/${++count}">Orla Kettle K${count}</a></h3><b>€${count}9.90</b></li>` };
    more(); onscroll = () => innerHeight + scrollY >= document.body.scrollHeight - 50 && setTimeout(more, 50)</script>"""
    components = """<!doctype html><shop-page><span slot="name"></span></shop-page><script>
    const define = (name, mode, html) => customElements.define(name, class extends HTMLElement {
      constructor() { super(); this.attachShadow({ mode }).innerHTML = html } });
    define("shop-note", "closed", "<p>This sentence lies within two shadow roots, of which one is closed.</p>");
    define("shop-page", "open", '<h1><slot name="name"></slot></h1><shop-note></shop-note>');
    document.querySelector("span").append("Shadowed")</script>"""
    site = serve({
        "/plain": pages.article("Plain"),
        "/components": components,
        "/late": pages.drawn_by_script('<h1>Late</h1><p>Drawn after a while.</p><img src="/photo.jpg">', delay=1200),
        "/fetching": '<div id="app"></div><script>fetch("/data").then(r => r.text()).then(t => app.innerHTML = t)</script>',
        "/lazy": lazy,
    })  # fmt: skip
    urls, site.routes["/data"] = site.urls(), slow_data
    # The limit is by the clock, and on a busy machine four tabs need much of the usual one.
    done = crawl(urls=urls, extractors="records", CAES_RENDER_TIMEOUT=120)
    assert {item["title"]: item["rendered"] for item in done.items} == {
        "Plain": False,
        "Late": True,
        "Fetched": True,
        "Lazy": True,
        "Shadowed": True,
    }
    assert [item["text"].count("two shadow roots") for item in done.items if item["title"] == "Shadowed"] == [
        1
    ]
    assert [len(item["records"]) for item in done.items if item["title"] == "Lazy"] == [12]
    assert "/photo.jpg" not in site.paths


@needs_browser
def test_a_looping_page_is_given_up_and_leaves_no_process(serve):
    site = serve(
        {"/plain": pages.article("Plain"), "/looping": '<div id="app"></div><script>while (true);</script>'}
    )
    mark = f"browser {os.getpid()}"
    done = crawl(urls=site.urls(), CAES_RENDER_TIMEOUT=5, env={"LC_TEST_MARK": mark})
    assert (done.titles, done.drops) == (["Plain"], {f"{site.url}/looping": "timeout"})
    assert processes_with(mark) == []


@needs_browser
def test_a_page_s_own_requests_reach_no_private_host(serve):
    private = serve({"/": pages.article("Private")}, host="127.0.0.2")
    prying = f"""<iframe src="{private.url}/frame"></iframe><script src="{private.url}/script"></script><script>
    fetch("{private.url}/fetch"); fetch("/bounce"); new WebSocket("{private.url.replace("http", "ws")}/socket");
    navigator.sendBeacon("{private.url}/beacon")</script>"""
    routes = {
        "/prying": pages.article("Prying") + prying,
        "/leaving": f'<script>location = "{private.url}"</script>',
    }
    site = serve(routes | {"/bounce": redirect(private.url)})
    done = crawl(urls=site.urls(*routes), render="always")
    assert [(item["title"], item["rendered"]) for item in done.items] == [("Prying", True)]
    assert list(done.drops) == [f"{site.url}/leaving"]
    assert "/bounce" in site.paths
    assert private.hits == []


@needs_browser
def test_the_layout_tells_what_the_tree_cannot(serve):
    struck = """<style>.a { text-decoration: line-through } .c { display: none }</style><h1>Orla Kettle K2</h1>
    <p class="c">€5.00 A hidden offer that no visitor can see on this page at all.</p>
    <p><span class="a">€39.90</span> <span class="b">€49.90</span></p><button>Add to cart</button>
    <p>A quiet kettle of steel that keeps its water warm for an hour.</p>"""
    card = '<{0} class="{1}" style="order: {2}"><a href="/p/{2}">Kettle number {2}</a> <b>€{2}9.90</b></{0}>'
    tags = ["div", "section", "article", "aside", "figure", "address"]
    cards = "".join(card.format(tag, f"k{tag}", 6 - n) for n, tag in enumerate(tags))
    links = "".join(
        f'<li><a href="/g/{n}">A long guide to choosing kettles, part {n}</a> <b>new</b></li>'
        for n in range(9)
    )
    grid = f"""<style>#a {{ display: flex; flex-wrap: wrap }} #a > * {{ width: 380px; height: 380px; margin: 5px }}
    ul {{ font-size: 6px }}</style><h1>Kettles</h1><ul>{links}</ul><div id="a">{cards}</div>"""
    prose = "".join(f"<p>{text} Part {{0}}.</p>" for text in pages.PARAGRAPHS)
    columns = f"""<style>body {{ display: flex }} .x {{ width: 120px; height: 200px; overflow: hidden }}
    .y {{ width: 1000px; height: 1500px }}</style><div class="x">{prose.format("small")}</div><div class="y">{prose.format("large")}</div>"""
    site = serve({"/struck": struck, "/grid": grid, "/columns": columns})
    done = crawl(urls=site.urls(), render="always", extractors="product,records")
    struck, grid, columns = sorted(done.items, key=lambda item: item["rank"])
    assert struck["product"]["price"] == "49.90"
    assert "hidden offer" not in struck["text"]
    assert [record["title"] for record in grid["records"]] == [f"Kettle number {n}" for n in range(1, 7)]
    assert (columns["pagelet"], columns["text"].count("large"), columns["text"].count("small")) == (
        "/html/body/div[2]",
        3,
        0,
    )


def test_scrapy_playwright_still_has_what_the_adapter_uses():
    from scrapy_playwright.handler import ScrapyPlaywrightDownloadHandler as Handler

    assert all(
        hasattr(Handler, name) for name in ("_launch", "_maybe_launch_browser", "_maybe_future_from_coro")
    )
    assigned = set(Handler.__init__.__code__.co_names)
    assert {"config", "context_wrappers", "abort_request", "process_request_headers"} <= assigned
