"""The offers equal the shop's, or the run says what is missing."""

import json
import subprocess
import sys

from tests.support.commands import PROJECT, caes_json, caes_process, crawl
from tests.support.random_shop import HABITS, RandomShop
from tests.support.shop_trials import GOOD

PLAIN = {name: choices[0] for name, choices in HABITS.items()}


def test_random_shops_come_whole_and_the_same_twice_or_say_that_they_do_not():
    command = [sys.executable, "-m", "tests.support.shop_trials", "0", "30", "2"]
    done = subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=900, check=True)
    *trials, counts = map(json.loads, done.stdout.splitlines())
    assert [trial for trial in trials if trial["outcome"] not in GOOD] == []
    assert (len(trials), counts["equal"] > 15, counts["incomplete after a fault"] > 1) == (30, True, True)


def open_shop(serve, **habits):
    site = serve({})
    site.routes = RandomShop(1, **PLAIN | habits)
    return site, site.routes


def crawl_shop(site, **given):
    return crawl(urls=site.url, follow="site", only="product", **given), caes_json("runs")[0]


def test_products_behind_a_login_are_counted_as_lost(serve):
    site, shop = open_shop(serve, fault="login")
    done, run = crawl_shop(site)
    assert (run["dropped"]["login_wall"], len(done.items)) == (3, len(shop.items) - 3)
    assert f"Coverage: {len(done.items)} of about {len(shop.items)} products." in done.log
    assert "were lost (login_wall 3)" in run["incomplete"][0]


def test_a_lost_list_is_told_though_its_token_is_named_like_a_search(serve):
    site, shop = open_shop(serve, token="s", fault="broken list", urls="nested")
    shop.categories[:] = ["garden"]
    assert "were lost (http_error" in crawl_shop(site, RETRY_TIMES=0)[1]["incomplete"][0]


def test_a_finished_job_begins_anew_and_asks_for_a_product_that_left_the_lists(serve, tmp_path):
    site, shop = open_shop(serve, facet="selected")
    first, run = crawl_shop(site, JOBDIR=tmp_path / "job")
    assert [one["reason"] for one in run["coverage"]["passed_over"]] == ["view"]
    shop.items.pop()
    second, run = crawl_shop(site, JOBDIR=tmp_path / "job")
    assert (second.titles, len(second.items), run["incomplete"]) == (first.titles, len(shop.pages), [])


def test_a_crawl_can_skip_the_sitemaps_or_read_only_them(serve):
    site, shop = open_shop(serve, sitemap="orphan")
    assert len(crawl_shop(site, sitemap="skip")[0].items) == len(shop.items) - 1
    assert "/sitemap.xml" not in site.paths
    assert len(crawl_shop(site, sitemap="only")[0].items) == len(shop.items)
    assert (
        sum(
            path == shop.list_path(shop.categories[0])
            for path in site.paths[site.paths.index("/sitemap.xml") :]
        )
        == 0
    )


def test_two_processes_share_one_account_of_the_shop(serve, tmp_path):
    site, shop = open_shop(serve, token="sess", sizes=True, reviews=True, sale=True, urls="nested")
    options = "--follow", "site", "--only", "product", "--jobs", 2, "-s", "DOWNLOAD_DELAY=0.1", "--json"
    done = caes_process("crawl", "--urls", site.url, *options, cwd=tmp_path)
    assert sorted(page["title"] for page in json.loads(done.stdout)) == sorted(
        item.name for item in shop.items
    )
    assert (
        f"{len(shop.items)} of {len(shop.items)} products" in done.stderr,
        "incomplete" in done.stderr,
    ) == (True, False)
