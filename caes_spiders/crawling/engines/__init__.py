"""The search services. Each module has `pages(search, web)`, which yields a list of URLs at a time."""

from collections.abc import Mapping

from caes_spiders.crawling.engines import brave, ddgs, demo, searxng, serper, site
from caes_spiders.crawling.engines.asking import Engine, Search, Web
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import absolute_url, page_key, without_tracking

ENGINES: dict[str, Engine] = {
    "searxng": searxng.pages,
    "brave": brave.pages,
    "serper": serper.pages,
    "ddgs": ddgs.pages,
    "site": site.pages,
    "demo": demo.pages,
}
NEEDED_SETTINGS = {"searxng": "CAES_SEARXNG_URL", "brave": "CAES_BRAVE_KEY", "serper": "CAES_SERPER_KEY"}
# A service may repeat a page of results and then go on; after this many in a row it has no more.
MAX_STALE_PAGES = 2


def choose_engine(name: str | None, settings: Mapping[str, str | None]) -> str:
    """Return the named engine if it can be used or, with no name, the first that is configured."""
    if not name:
        return next((engine for engine, setting in NEEDED_SETTINGS.items() if settings.get(setting)), "ddgs")
    if name not in ENGINES:
        raise CaesError(f"Unknown engine {name!r}: choose from {', '.join(ENGINES)}.")
    if name in NEEDED_SETTINGS and not settings.get(NEEDED_SETTINGS[name]):
        raise CaesError(f"The {name} engine needs {NEEDED_SETTINGS[name]}. Set it in the environment.")
    return name


async def gather_results(engine: str, search: Search, web: Web, results: dict[str, str]) -> None:
    """Add distinct URLs by their keys, in rank order. Those found before a failure stay."""
    stale = 0
    async for urls in ENGINES[engine](search, web):
        before = len(results)
        for given in urls:
            if len(results) < search.max_results:
                url = absolute_url(None, given) and without_tracking(given.strip())
                results.setdefault(page_key(url) if url else given, url or given)
        stale = 0 if len(results) > before else stale + 1
        if not urls or len(results) >= search.max_results or stale == MAX_STALE_PAGES:
            return
