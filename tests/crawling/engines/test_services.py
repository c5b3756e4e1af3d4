"""The engines, against stand-ins that give the services' documented replies."""

import asyncio
import json
from urllib.error import HTTPError
from urllib.request import Request, urlopen

import ddgs
import pytest
from ddgs.exceptions import DDGSException

from caes_spiders.crawling.engines import choose_engine, gather_results
from caes_spiders.crawling.engines.asking import Reply, Search, SearchError
from caes_spiders.crawling.retry_after import retry_after
from caes_spiders.schema.errors import CaesError
from tests.support.loopback import as_json, in_turn


class PlainWeb:
    async def call(self, call):
        try:
            response = urlopen(Request(call.url, call.body, dict(call.headers)))
        except HTTPError as error:
            response = error
        return Reply(response.status, {k.lower(): v for k, v in response.headers.items()}, response.read())


def search(engine, service=None, query="kettle", **options):
    settings = {"CAES_BRAVE_KEY": "brave-key", "CAES_SERPER_KEY": "serper-key"}
    if service:
        settings[f"CAES_{engine.upper()}_URL"] = f"{service.url}/search"
    results = {}
    asyncio.run(gather_results(engine, Search(query, settings=settings, **options), PlainWeb(), results))
    return list(results.values())


def addresses(*numbers):
    return [f"https://shop.example/{number}" for number in numbers]


REPLIES = {
    "searxng": lambda urls: as_json({"results": [{"url": url} for url in urls], "unresponsive_engines": []}),
    "brave": lambda urls: as_json(
        {"type": "search"} | ({"web": {"results": [{"url": url} for url in urls]}} if urls else {})
    ),
    "serper": lambda urls: as_json({"organic": [{"link": url} for url in urls]}),
}


@pytest.mark.parametrize("engine", REPLIES)
def test_results_are_paged_in_rank_order_without_duplicates(serve, engine):
    second = [
        "http://www.shop.example/2?utm_source=x#top",
        "https://shop.example/3?gclid=1",
        *addresses(4, 5),
    ]
    service = serve({"/search": in_turn(*map(REPLIES[engine], (addresses(1, 2), second, addresses(6))))})
    assert search(engine, service, max_results=4) == addresses(1, 2, 3, 4)
    assert len(service.hits) == 2


@pytest.mark.parametrize("engine", REPLIES)
def test_no_results_is_no_failure(serve, engine):
    assert search(engine, serve({"/search": REPLIES[engine]([])})) == []


@pytest.mark.parametrize("engine", REPLIES)
def test_a_service_that_repeats_itself_is_not_asked_for_ever(serve, engine):
    service = serve({"/search": REPLIES[engine](addresses(1))})
    assert search(engine, service) == addresses(1)
    assert len(service.hits) == 3


@pytest.mark.parametrize(
    ("engine", "headers"),
    [
        ("searxng", {"Retry-After": "1"}),
        ("serper", {"Retry-After": "1"}),
        ("brave", {"X-RateLimit-Remaining": "0, 1500", "X-RateLimit-Reset": "1, 1419704"}),
        (
            "brave",
            {"X-RateLimit-Limit": "1, 0", "X-RateLimit-Remaining": "0, 0", "X-RateLimit-Reset": "1, 1419704"},
        ),
    ],
)
def test_a_rate_limit_is_waited_out(serve, engine, headers):
    service = serve({"/search": in_turn(as_json({}, 429, **headers), REPLIES[engine](addresses(1)))})
    assert search(engine, service, max_results=1) == addresses(1)
    assert service.hits[1].time - service.hits[0].time >= 1


@pytest.mark.parametrize(
    ("engine", "reply", "advice"),
    [
        ("searxng", (403, {}, "Forbidden"), "search.formats"),
        ("searxng", (200, {}, "<html>A shop</html>"), "CAES_SEARXNG_URL"),
        (
            "searxng",
            as_json({"results": [], "unresponsive_engines": [["a", "timeout"]]}),
            r"answer: a \(timeout\)\.",
        ),
        ("searxng", as_json({}, 429, **{"Retry-After": "0"}), "server.limiter"),
        ("searxng", as_json({}, 503, **{"Retry-After": "0"}), "is failing"),
        ("brave", as_json({"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}, 422), "CAES_BRAVE_KEY"),
        ("brave", as_json({"error": {"code": "VALIDATION", "detail": "bad country"}}, 422), "bad country"),
        (
            "brave",
            as_json({}, 429, **{"X-RateLimit-Remaining": "1, 0", "X-RateLimit-Reset": "1, 90000"}),
            "quota",
        ),
        ("serper", as_json({"message": "Unauthorized."}, 403), "CAES_SERPER_KEY"),
        ("serper", as_json({"message": "Not enough credits"}, 400), "Not enough credits"),
    ],
)
def test_a_fatal_error_says_what_to_do(serve, engine, reply, advice):
    with pytest.raises(SearchError, match=advice):
        search(engine, serve({"/search": reply}))


def test_each_service_is_asked_as_it_documents(serve):
    asked = {}
    for engine, reply in REPLIES.items():
        service = serve({"/search": in_turn(reply(addresses(1)), reply([]))})
        search(engine, service, '"tea pot" -toy', site="shop.example", lang="de", country="at")
        asked[engine] = service.hits[1]
    words = '"tea pot" -toy site:shop.example'
    assert asked["searxng"].fields == {"q": words, "format": "json", "pageno": "2", "language": "de-AT"}
    assert (
        asked["brave"].fields.items()
        >= {"q": words, "offset": "1", "search_lang": "de", "country": "AT"}.items()
    )
    assert asked["brave"].headers["x-subscription-token"] == "brave-key"
    assert json.loads(asked["serper"].body) == {"q": words, "page": 2, "gl": "at", "hl": "de"}
    assert asked["serper"].headers["x-api-key"] == "serper-key"


def test_brave_is_not_asked_past_its_last_page(serve):
    last = as_json(
        {"query": {"more_results_available": False}, "web": {"results": [{"url": addresses(1)[0]}]}}
    )
    service = serve({"/search": last})
    assert search("brave", service) == addresses(1)
    assert len(service.hits) == 1


@pytest.fixture
def ddgs_index(monkeypatch):
    """Stand in for the ddgs client, which has no address to change. Maps (query, page) to addresses."""
    index = {}

    class Client:
        def text(self, query, *, page, **_):
            if (query, page) not in index:
                raise DDGSException("No results found.")
            return [{"href": url} for url in index[query, page]]

    monkeypatch.setattr(ddgs, "DDGS", Client)
    return index


def test_ddgs_pages_and_tells_no_results_from_being_blocked(ddgs_index):
    with pytest.raises(SearchError, match="blocked"):
        search("ddgs")
    ddgs_index["weather", 1] = addresses(9)
    assert search("ddgs") == []
    ddgs_index |= {("kettle", 1): addresses(1, 2), ("kettle", 2): addresses(2, 3)}
    assert search("ddgs") == addresses(1, 2, 3)


def test_the_first_configured_engine_is_the_default_and_never_the_demo():
    assert choose_engine(None, {}) == "ddgs"
    assert choose_engine(None, {"CAES_SERPER_KEY": "a", "CAES_BRAVE_KEY": "b"}) == "brave"
    with pytest.raises(CaesError, match="CAES_BRAVE_KEY"):
        choose_engine("brave", {})


@pytest.mark.parametrize(
    ("header", "seconds"),
    [
        ("3", 3),
        ("1.5", 1.5),
        ("Wed, 21 Oct 2015 07:28:00 GMT", 0),
        ("soon", None),
        ("-1", None),
        ("²", None),
        (None, None),
    ],
)
def test_retry_after_is_a_number_or_a_date(header, seconds):
    assert retry_after(header) == seconds
