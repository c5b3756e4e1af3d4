"""SearXNG, and searx before it: a search server that users run themselves."""

from collections.abc import AsyncIterator
from itertools import count
from urllib.parse import unquote, urlencode, urlsplit

from w3lib.http import basic_auth_header

from caes_spiders.crawling.engines.asking import Call, Search, SearchError, Web, ask, unexpected, urls_in
from caes_spiders.crawling.engines.locales import usual_language
from caes_spiders.text.data import load_data

LIMITER = (
    "Its limiter allows four JSON requests an hour: set `server.limiter: false` in its settings.yml, "
    "or add this machine to `pass_ip` in its limiter.toml."
)


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    for number in count(1):
        reply = await ask("SearXNG", web, call_for(search, number), advice=LIMITER)
        if reply.status == 403:
            raise SearchError("SearXNG refused JSON. Add `json` to `search.formats` in its settings.yml.")
        if 300 <= reply.status < 400:
            raise SearchError(
                "SearXNG answered with a redirect. Take any !bang out of the query, "
                "and put the server's final URL in CAES_SEARXNG_URL."
            )
        answer = reply.json()
        if reply.status != 200 or not isinstance(answer.get("results"), list):
            raise unexpected("The server at CAES_SEARXNG_URL", reply)
        # Past the last page some engine is always silent, so only the first page tells a failure.
        if number == 1 and not answer["results"] and (silent := answer.get("unresponsive_engines")):
            raise SearchError(f"SearXNG's engines did not answer: {in_words(silent)[:200]}. Try later.")
        yield urls_in(answer["results"], "url")


def in_words(silent: object) -> str:
    """Return SearXNG's list of [engine, cause] as "engine (cause), ..."."""
    pairs = [
        one if isinstance(one, list) else [one] for one in (silent if isinstance(silent, list) else [silent])
    ]
    return ", ".join(
        f"{pair[0]} ({pair[1]})" if len(pair) > 1 else " ".join(map(str, pair)) for pair in pairs
    )


def call_for(search: Search, number: int) -> Call:
    server, language = urlsplit(search.settings["CAES_SEARXNG_URL"]), language_for(search)
    fields = {"q": search.keywords, "format": "json", "pageno": number} | (
        {"language": language} if language else {}
    )
    path = server.path.rstrip("/").removesuffix("/search")
    url = f"{server.scheme}://{server.netloc.rpartition('@')[2]}{path}/search?{urlencode(fields)}"
    # The limiter takes a client without these for a bot.
    headers = {"Accept-Language": language or "en", "Accept": "application/json, text/html;q=0.9"}
    if server.username:
        login = basic_auth_header(unquote(server.username), unquote(server.password or ""), "utf-8")
        headers["Authorization"] = login.decode()
    return Call(url, headers)


def language_for(search: Search) -> str | None:
    """Return a tag such as `de-AT`. SearXNG takes a country only as part of one."""
    locale = search.locale
    language = locale.language_in(load_data("search_locales")["searxng"]["languages"])
    country = locale.country or ("tw" if "zh-hant" in locale.spellings else None)
    if country and not (language := language or usual_language(country)):
        search.cannot_honour("SearXNG", "country", country, "all countries")
    return f"{language}-{country.upper()}" if language and country else language
