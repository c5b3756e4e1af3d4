import signal
import time
from itertools import pairwise

from tests.support import pages
from tests.support.commands import caes_json, crawl, read_feed, start_crawl
from tests.support.loopback import in_turn, redirect, wait_until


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


def test_a_site_that_asks_for_an_hour_is_not_asked_again(serve):
    in_an_hour = time.asctime(time.gmtime(time.time() + 3600))
    sites = [
        serve({f"/{n}": (429, {"Retry-After": asked}, "") for n in range(15)}, host=f"127.0.0.{number}")
        for number, asked in enumerate((3600, in_an_hour), 1)
    ]
    # With no page at all, the crawl would fail rather than be incomplete.
    healthy = serve({"/a": pages.article("Page")}, host="127.0.0.3")
    urls = ",".join(site.urls() for site in (*sites, healthy))
    done = crawl(urls=urls, follow="next", CONCURRENT_REQUESTS_PER_DOMAIN=1)
    assert list(done.drops.values()) == ["rate_limited"] * 30
    assert [len(site.paths) for site in sites] == [1, 1]
    assert "incomplete. The site 127.0.0.1 could not be crawled: rate_limited" in done.last_line


def test_sites_that_ask_for_a_pause_hold_up_neither_others_nor_ctrl_c(serve, tmp_path):
    refusing = {f"/{n}": (429, {"Retry-After": 110}, "") for n in range(20)}
    busy = [serve(refusing, host=f"127.0.0.{n}") for n in (2, 3, 4)]
    healthy, feed = serve({f"/{n}": pages.article(f"Page {n}") for n in range(5)}), tmp_path / "feed.jsonl"
    urls = ",".join(site.urls() for site in (*busy, healthy))
    job = start_crawl("-o", feed, urls=urls, CONCURRENT_REQUESTS=2, CONCURRENT_REQUESTS_PER_DOMAIN=1)
    wait_until(lambda: len(read_feed(feed)) == 5)
    job.send_signal(signal.SIGINT)
    job.wait()
    assert [len(site.paths) for site in busy] == [1, 1, 1]
    assert time.monotonic() < busy[0].hits[-1].time + 110
    assert caes_json("runs")[0]["status"] == "cancelled"


def test_a_robots_txt_that_is_unreachable_forbids_everything_until_it_answers(serve):
    page, fault = {"/": pages.article()}, (503, {}, "")
    down = serve(page | {"/robots.txt": fault})
    silent = serve(page | {"/robots.txt": lambda _: None}, host="127.0.0.2")
    rules = in_turn(fault, fault, "User-agent: *\nDisallow: /private\n")
    mended = serve(page | {"/robots.txt": rules}, host="127.0.0.3")
    done = crawl(urls=f"{down.url},{silent.url},{mended.url},{mended.url}/private")
    assert done.drops == {down.url: "robots", silent.url: "connection", f"{mended.url}/private": "robots"}
    assert "robots (its robots.txt answers status 503)" in done.log
    assert (down.paths, silent.paths, mended.paths, len(down.hits)) == ([], [], ["/"], 4)


def test_crawl_delay_spaces_a_site_s_requests(serve):
    site = serve({f"/{n}": pages.article(f"Page {n}") for n in range(3)})
    urls, site.routes["/robots.txt"] = site.urls(), "User-agent: *\nCrawl-delay: 1\n"
    assert len(crawl(urls=urls).items) == 3
    assert all(later.time - earlier.time > 0.5 for earlier, later in pairwise(site.hits[1:]))
