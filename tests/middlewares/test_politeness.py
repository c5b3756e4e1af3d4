import time
from itertools import pairwise

from tests.support import pages
from tests.support.commands import crawl
from tests.support.loopback import in_turn, redirect


def test_no_request_slips_past_a_slow_robots_txt(serve):
    def slow_rules(_):
        time.sleep(0.5)
        return "\ufeffUser-agent: caes\nDisallow: /private\n"

    site = serve({"/robots.txt": slow_rules, "/open": pages.article(), "/round": redirect("/private/x")})
    done = crawl(urls=site.urls(*(f"/private/{n}" for n in range(10)), "/open", "/round"))
    assert list(done.drops.values()) == ["robots"] * 11
    assert sorted(site.paths) == ["/open", "/round"]


def test_a_site_is_left_alone_for_as_long_as_retry_after_asks(serve):
    site = serve(
        {
            "/busy": in_turn((429, {"Retry-After": 2}, ""), pages.article("Busy")),
            "/next": pages.article("Next"),
        }
    )
    done = crawl(urls=site.urls(), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    refused = next(hit for hit in site.hits if hit.path == "/busy")
    assert done.titles == ["Busy", "Next"]
    assert min(hit.time for hit in site.hits if hit.time > refused.time) - refused.time >= 2


def test_a_site_that_only_refuses_is_given_up(serve):
    site = serve({f"/{n}": (429, {"Retry-After": 3600}, "") for n in range(30)})
    done = crawl(urls=site.urls(), CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert list(done.drops.values()) == ["rate_limited"] * 30
    assert len(site.paths) == 1


def test_crawl_delay_spaces_a_site_s_requests(serve):
    site = serve({f"/{n}": pages.article(f"Page {n}") for n in range(3)})
    urls, site.routes["/robots.txt"] = site.urls(), "User-agent: *\nCrawl-delay: 1\n"
    assert len(crawl(urls=urls).items) == 3
    assert all(later.time - earlier.time > 0.5 for earlier, later in pairwise(site.hits[1:]))
