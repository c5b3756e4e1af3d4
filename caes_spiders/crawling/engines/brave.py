"""The Brave Search API. Only URLs are taken, as some plans forbid storing its snippets."""

from collections.abc import AsyncIterator
from urllib.parse import urlencode

from caes_spiders.crawling.engines.asking import (
    Call,
    Reply,
    Search,
    SearchError,
    Web,
    ask,
    asked_wait,
    unexpected,
    urls_in,
)
from caes_spiders.text.data import load_data

API_URL = "https://api.search.brave.com/res/v1/web/search"
PAGE_SIZE, MAX_PAGES = 20, 10
MAX_CHARACTERS, MAX_WORDS = 400, 50


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    if len(search.keywords) > MAX_CHARACTERS or len(search.keywords.split()) > MAX_WORDS:
        raise SearchError(
            f"Brave takes {MAX_CHARACTERS} characters and {MAX_WORDS} words. Shorten the query."
        )
    for offset in range(MAX_PAGES):
        reply = await ask("Brave", web, call_for(search, offset), wait_for)
        answer = reply.json()
        if reply.status != 200 or not answer:
            raise failure(reply)
        yield urls_in((answer.get("web") or {}).get("results"), "url")
        if (answer.get("query") or {}).get("more_results_available") is False:
            return


def call_for(search: Search, offset: int) -> Call:
    fields = {"q": search.keywords, "count": PAGE_SIZE, "offset": offset}
    fields |= {"text_decorations": "false", "spellcheck": "false"}
    fields |= locale_fields(search)
    headers = {"X-Subscription-Token": search.settings["CAES_BRAVE_KEY"], "Accept": "application/json"}
    return Call(f"{search.settings.get('CAES_BRAVE_URL', API_URL)}?{urlencode(fields)}", headers)


def locale_fields(search: Search) -> dict[str, str]:
    """Return the language and the country as Brave spells them. It refuses any that it does not know."""
    known, locale, fields = load_data("search_locales")["brave"], search.locale, {}
    languages = known["known_languages"].split()
    if language := locale.language_in({name: name for name in languages} | known["languages"]):
        if language in languages:
            fields["search_lang"] = language
        else:
            search.cannot_honour("Brave", "lang", search.lang, "in its default language")
    if locale.country in known["countries"].split():
        fields["country"] = str(locale.country).upper()
    elif locale.country:
        fields["country"] = "ALL"
        search.cannot_honour("Brave", "country", locale.country, "all countries")
    return fields


def wait_for(reply: Reply) -> float | None:
    """Return the time until every used-up window, the second's and the month's, is reset."""
    limits, remaining, resets = (
        reply.headers.get(f"x-ratelimit-{name}", "").replace(" ", "").split(",")
        for name in ("limit", "remaining", "reset")
    )
    # A window whose limit is 0 has none.
    windows = zip([*limits, ""], remaining, resets, strict=False)
    waits = [int(reset) for limit, left, reset in windows if left == "0" != limit and reset.isdigit()]
    return max(waits) if waits else asked_wait(reply)


def failure(reply: Reply) -> SearchError:
    error = reply.json().get("error")
    error = error if isinstance(error, dict) else {}
    if reply.status == 402:
        return SearchError("Your Brave plan has no credit left. Top it up, or use another engine.")
    if reply.status in (401, 403) or (reply.status == 422 and error.get("code") != "VALIDATION"):
        return SearchError("Brave refused the key. Check CAES_BRAVE_KEY.")
    return unexpected("Brave", reply, error.get("detail"))
