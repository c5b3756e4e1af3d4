"""Firecrawl's API, through its own client."""

import socket
import threading

import pytest
import uvicorn
from firecrawl import Firecrawl
from firecrawl.v2.utils.error_handler import BadRequestError, UnauthorizedError
from pydantic import BaseModel

from caes_spiders.crawling.sites.url_filter import UrlFilter
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.web import firecrawl
from caes_spiders.web.app import create_app
from caes_spiders.web.firecrawl.request_bodies import SiteCrawl
from tests.support import pages
from tests.support.loopback import as_json, wait_until

TOKEN = "a-long-secret"


class Kettle(BaseModel):
    name: str
    price: float


@pytest.fixture
def site(serve):
    links = '<a href="/docs/one">One</a> <a href="/docs/two">Two</a> <a href="/docs/gone">Gone</a> <a href="/docs/secret">Secret</a> <a href="/kettle">Kettle</a>'
    site = serve(
        {
            "/robots.txt": (200, {"Content-Type": "text/plain"}, "User-agent: *\nDisallow: /docs/secret"),
            "/docs/": pages.article("The manual") + links,
            "/docs/one": pages.article("Chapter one"),
            "/docs/two": pages.article("Chapter two"),
            "/kettle": pages.product("Kettle K2")
            + '<p class="aside">Ask for Ann <img src="/ann.png"></p><script>var x</script>',
        }
    )
    site.routes["/search"] = as_json(
        {"results": [{"url": f"{site.url}/{path}"} for path in ("kettle", "gone", "docs/one")]}
    )
    return site


@pytest.fixture
def api_url(monkeypatch, site):
    settings = {
        "CAES_TOKEN": TOKEN,
        "CAES_ALLOW_PRIVATE_HOSTS": "1",
        "CAES_SEARXNG_URL": site.url,
        "no_proxy": "*",
    }
    for name, value in settings.items():
        monkeypatch.setenv(name, value)
    listener, server = (
        socket.create_server(("127.0.0.1", 0)),
        uvicorn.Server(uvicorn.Config(create_app(), log_level="error")),
    )
    thread = threading.Thread(target=server.run, args=([listener],))
    thread.start()
    wait_until(lambda: server.started)
    yield f"http://127.0.0.1:{listener.getsockname()[1]}"
    server.should_exit = True
    thread.join()


@pytest.fixture
def app(api_url):
    return Firecrawl(api_key=TOKEN, api_url=api_url)


def test_a_page_is_scraped_in_each_format(app, site):
    page = app.scrape(
        f"{site.url}/kettle",
        formats=[
            "markdown",
            "html",
            "rawHtml",
            "links",
            "images",
            "summary",
            "product",
            {"type": "json", "schema": Kettle},
        ],
    )
    assert "# Kettle K2" in page.markdown
    assert ("<script>" in page.raw_html, "<script>" in page.html, "Kettle K2" in page.html) == (
        True,
        False,
        True,
    )
    assert f"{site.url}/ann.png" in page.images
    assert page.links and all(link.startswith(site.url) for link in page.links)
    assert page.json == {"name": "Kettle K2", "price": 39.9}
    (variant,) = page.product.variants
    assert (variant.price.amount, variant.price.currency, variant.availability.in_stock) == (
        39.9,
        "EUR",
        True,
    )
    assert (page.metadata.source_url, page.metadata.status_code, bool(page.summary)) == (
        f"{site.url}/kettle",
        200,
        True,
    )


def test_a_crawl_stays_under_its_first_page_and_comes_in_parts(app, site, monkeypatch):
    monkeypatch.setattr(firecrawl, "DOCUMENTS_PER_REPLY", 2)
    started = app.start_crawl(f"{site.url}/docs/", limit=20)
    job = wait_until(lambda: (now := app.get_crawl_status(started.id)).status != "scraping" and now)
    assert (job.status, job.completed, job.total) == ("completed", 3, 3)
    assert sorted(page.markdown.splitlines()[0] for page in job.data) == [
        "# Chapter one",
        "# Chapter two",
        "# The manual",
    ]
    errors = app.get_crawl_errors(started.id)
    assert ([one.code for one in errors.errors], errors.robots_blocked) == (
        ["not_found"],
        [f"{site.url}/docs/secret"],
    )
    assert ("/kettle" in site.paths, app.cancel_crawl(started.id)) == (False, False)


def test_a_batch_gives_the_chosen_part_of_each_page_and_can_be_cancelled(app, site):
    job = app.batch_scrape(
        [f"{site.url}/kettle"],
        formats=["markdown", "html"],
        include_tags=["h1", ".aside"],
        exclude_tags=["img"],
        poll_interval=1,
    )
    assert [(page.markdown, "<img" in page.html) for page in job.data] == [
        ("# Kettle K2\n\nAsk for Ann", False)
    ]
    started = app.start_batch_scrape([f"{site.url}/docs/one?n={n}" for n in range(200)])
    assert app.cancel_batch_scrape(started.id)
    wait_until(lambda: app.get_batch_scrape_status(started.id).status == "cancelled")


def test_a_site_is_mapped_and_the_web_searched(app, site):
    links = app.map(f"{site.url}/docs/", search="two", limit=2, sitemap="skip").links
    assert (links[0].url, len(links)) == (f"{site.url}/docs/two", 2)
    assert "/sitemap.xml" not in site.paths
    found = app.search("kettle", limit=3).web
    assert [(one.title, one.position, bool(one.description)) for one in found] == [
        ("Kettle K2", 1, True),
        ("Chapter one", 3, True),
    ]


def test_what_caes_lacks_is_refused_by_name_and_the_token_holds(app, api_url, site):
    calls = {
        "screenshot": lambda: app.scrape(site.url, formats=["screenshot"]),
        "mobile": lambda: app.scrape(site.url, mobile=True),
        "headers": lambda: app.start_batch_scrape([site.url], headers={"Cookie": "a=b"}),
        "prompt": lambda: app.scrape(site.url, formats=[{"type": "json", "prompt": "The price"}]),
        "maxDiscoveryDepth": lambda: app.start_crawl(site.url, max_discovery_depth=2),
        "limit": lambda: app.start_crawl(site.url, limit=20_000),
        "not a web URL": lambda: app.scrape("file:///page.html"),
    }
    for name, call in calls.items():
        with pytest.raises(BadRequestError, match=name):
            call()
    with pytest.raises(UnauthorizedError, match="CAES_TOKEN"):
        Firecrawl(api_key="wrong", api_url=api_url).scrape(site.url)
    assert site.hits == []


def test_no_private_host_is_scraped(client, site):
    answer = client.post("/v2/scrape", json={"url": f"{site.url}/kettle"})
    assert (answer.json()["success"], "private_address" in answer.json()["error"], site.hits) == (
        False,
        True,
        [],
    )


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ({}, ["/docs", "/docs/a,b", "/docs/blog/x"]),
        (
            {"crawlEntireDomain": True, "excludePaths": ["^/docs/.*", "shop"]},
            ["/docs", "/docs-old", "/blog/x"],
        ),
        ({"includePaths": ["^/blog/|^/docs/a,b$"]}, ["/docs/a,b", "/blog/x"]),
        ({"includePaths": ["blog/.*"]}, ["/docs/blog/x", "/blog/x"]),
    ],
)
def test_paths_are_matched_as_firecrawl_matches_them(body, kept):
    url = "https://shop.example/docs/index.html"
    options = CrawlOptions.of(SiteCrawl.model_validate(body | {"url": url}).narrowing(url))
    include, exclude = UrlFilter(options.include), UrlFilter(options.exclude)
    urls = {
        path: f"https://www.shop.example{path}"
        for path in ("/docs", "/docs/a,b", "/docs/blog/x", "/docs-old", "/blog/x")
    }
    urls["subdomain"] = "https://help.shop.example/docs/blog/x"
    assert [path for path, one in urls.items() if include.match(one) and not exclude.match(one)] == kept
