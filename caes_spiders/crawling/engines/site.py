"""A site's own search. The records of its result pages are the results."""

from collections.abc import AsyncIterator

from caes_spiders.crawling.engines.asking import Call, Fetched, Search, SearchError, UnreachableError, Web
from caes_spiders.crawling.engines.search_forms import (
    action_call,
    form_call,
    opensearch_call,
    opensearch_url,
)
from caes_spiders.extraction.stages import locate
from caes_spiders.fields.next_page import find_next_page
from caes_spiders.fields.records import find_records
from caes_spiders.page import FURNITURE, Inside, Page
from caes_spiders.text.data import phrase_pattern
from caes_spiders.text.letters import lowered, words_in
from caes_spiders.text.urls import site_of


async def pages(search: Search, web: Web) -> AsyncIterator[list[str]]:
    home, encoding = await home_page(search.site or "", web)
    call: Call | None = await search_call(home, encoding, search, web)
    while call:
        page, _ = await web.page(call)
        yield result_urls(page, search)
        following = find_next_page(page, search.profile)
        call = Call(following) if following and site_of(following) == page.site else None


async def home_page(site: str, web: Web) -> Fetched:
    if "//" in site:
        return await web.page(Call(site))
    try:
        return await web.page(Call(f"https://{site}"))
    except UnreachableError:
        return await web.page(Call(f"http://{site}"))


async def search_call(home: Page, encoding: str, search: Search, web: Web) -> Call:
    if call := action_call(home, search.query):
        return call
    if url := opensearch_url(home):
        try:
            call = opensearch_call(url, await web.file(url), search)
        except SearchError:
            call = None
    if call := call or form_call(home, search.query, encoding):
        return call
    raise SearchError(f"{home.url} offers no search. Give one of its lists as `urls`, with `follow`.")


def result_urls(page: Page, search: Search) -> list[str]:
    """Return where a result page's records lead. Beside "nothing found", they are only suggestions."""
    nothing = phrase_pattern("site_search", "nothing")
    shown = [block for block in page.blocks if not page.outline.flags[block.node] & Inside.HIDDEN]
    if any(nothing.search(f" {block.text.lower()}") for block in shown if len(block.text) < 150):
        return []
    if page.url and page.declared.meta.get("og:type") == "product":
        return [page.url]  # Many shops go straight to an only match.
    links = [record["url"] for record in find_records(locate(page, search.profile)) if record["url"]]
    return [link for link in links or lone_links(page, search.query) if link and site_of(link) == page.site]


def lone_links(page: Page, query: str) -> list[str | None]:
    """Return the links that name the query: one result makes no list."""
    words = words_in(query)
    return [
        page.absolute(page.attribute(node, "href"))
        for node in page.nodes("a")
        if not page.outline.flags[node] & FURNITURE
        and words
        and all(word in lowered(page.text_of(node)) for word in words)
    ]
