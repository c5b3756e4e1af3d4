"""SearXNG, and searx before it: a search server that users run themselves."""

from collections.abc import AsyncIterator
from itertools import count
from urllib.parse import unquote, urlencode, urlsplit

from w3lib.http import basic_auth_header

from caes_spiders.engines.search import Call, Search, SearchError, Web, addresses_in, ask, unexpected


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    for number in count(1):
        reply = await ask("SearXNG", web, call_for(search, number))
        if reply.status == 403:
            raise SearchError("SearXNG refused JSON. Add `json` to `search.formats` in its settings.yml.")
        if 300 <= reply.status < 400:
            raise SearchError(
                "SearXNG answered with a redirect. Take any !bang out of the query, "
                "and put the server's final address in CAES_SEARXNG_URL."
            )
        answer = reply.json()
        if reply.status != 200 or not isinstance(answer.get("results"), list):
            raise unexpected("The server at CAES_SEARXNG_URL", reply)
        # Past the last page some engine is always silent, so only the first page tells a failure.
        if number == 1 and not answer["results"] and (silent := answer.get("unresponsive_engines")):
            raise SearchError(f"SearXNG's engines did not answer: {str(silent)[:200]}. Try later.")
        yield addresses_in(answer["results"], "url")


def call_for(search: Search, number: int) -> Call:
    server = urlsplit(search.settings["CAES_SEARXNG_URL"])
    fields = {"q": search.keywords, "format": "json", "pageno": number}
    if search.lang:
        fields["language"] = f"{search.lang}-{search.country.upper()}" if search.country else search.lang
    path = server.path.rstrip("/").removesuffix("/search")
    url = f"{server.scheme}://{server.netloc.rpartition('@')[2]}{path}/search?{urlencode(fields)}"
    if not server.username:
        return Call(url)
    login = basic_auth_header(unquote(server.username), unquote(server.password or ""), "utf-8")
    return Call(url, {"Authorization": login.decode()})
