"""Serper, which sells Google's results."""

import json
from collections.abc import AsyncIterator
from itertools import count

from caes_spiders.crawling.engines.asking import Call, Search, SearchError, Web, ask, unexpected, urls_in
from caes_spiders.text.data import load_data

API_URL = "https://google.serper.dev/search"


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    for number in count(1):
        reply = await ask("Serper", web, call_for(search, number))
        answer = reply.json()
        if reply.status in (401, 403):
            raise SearchError("Serper refused the key. Check CAES_SERPER_KEY.")
        if reply.status == 400:
            raise SearchError(
                f"Serper refused the search: {str(answer.get('message'))[:200]}. "
                "Check your credit; a free plan also refuses quotes and `site:`."
            )
        if reply.status != 200 or not answer:
            raise unexpected("Serper", reply, answer.get("message"))
        yield urls_in(answer.get("organic"), "link")


def call_for(search: Search, number: int) -> Call:
    language = search.locale.language_in(load_data("search_locales")["serper"]["languages"])
    fields = {"q": search.keywords, "page": number, "gl": search.locale.country, "hl": language}
    headers = {"X-API-KEY": search.settings["CAES_SERPER_KEY"], "Content-Type": "application/json"}
    body = json.dumps({name: value for name, value in fields.items() if value}).encode()
    return Call(search.settings.get("CAES_SERPER_URL", API_URL), headers, body)
