import pytest
from hypothesis import given
from hypothesis import strategies as st
from scrapy.crawler import Crawler

from caes_spiders.crawling.cluster.planning import batches, portable_recipe
from caes_spiders.crawling.context import Crawl, Plan
from caes_spiders.crawling.frontier.target import Target
from caes_spiders.crawling.running import project_settings
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.spiders.search import SearchSpider


def seeds(sites):
    return [Target(f"http://shop{site}.test/{number}") for number, site in enumerate(sites)]


def test_ten_thousand_small_sites_are_few_tasks_and_a_few_whole_sites_one_each():
    assert len(batches(seeds(range(10_000)), [])) == 20
    assert len(batches(seeds(range(20)), ["site"])) == 20


@given(st.lists(st.integers(0, 30), max_size=200), st.sampled_from([[], ["next"], ["site"]]))
def test_each_seed_is_in_one_task_and_no_site_in_two(sites, follow):
    found = batches(seeds(sites), follow)
    assert sum(map(len, found)) == len(set(sites))
    assert sorted(seed for batch in found for own in batch.values() for seed in own) == sorted(
        seed.to_json() for seed in seeds(sites)
    )


@pytest.mark.parametrize(
    ("options", "settings", "is_portable"),
    [
        (
            {"follow": "site", "proxy": "proxy.test:3128"},
            {"DOWNLOAD_DELAY": "2", "CAES_BRAVE_KEY": "secret"},
            True,
        ),
        ({"proxy": "me:secret@proxy.test"}, {}, False),
        ({"cookies": "cookies.txt"}, {}, False),
        ({"actions": "steps.yaml"}, {}, False),
        ({}, {"DEFAULT_REQUEST_HEADERS": '{"Authorization": "secret"}'}, False),
    ],
)
def test_no_secret_is_stored_for_other_machines(options, settings, is_portable):
    crawl = Crawl(Crawler(SearchSpider, project_settings(settings)))
    crawl.plan = Plan("title", options=CrawlOptions.of(options))
    recipe = portable_recipe(crawl)
    assert (bool(recipe), "secret" in str(recipe)) == (is_portable, False)
