"""Looking on the rivals' sites for the catalogue's products that have no match yet."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from caes_spiders.crawling.jobs import Job
from caes_spiders.demo import is_sample
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import MAX_QUERY_LENGTH
from caes_spiders.services.crawler import fetch
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.catalogue import searches
from caes_spiders.store.catching_up import catch_up
from caes_spiders.text.urls import site_named

if TYPE_CHECKING:
    from caes_spiders.services.server import Server

RESULTS = 3
# The products that one request to a server searches for, so that it ends within its time.
AT_ONCE = 5


class Searched(NamedTuple):
    what: str
    pages: int
    failure: str | None = None


def search(
    caes: Workspace, sites: Sequence[str], engine: str | None, limit: int, settings: Mapping[str, Any]
) -> Iterator[Searched]:
    """Crawl the rivals' URLs that are not stored, then search each site for each unmatched product."""
    catch_up(caes.database)
    if urls := caes.read(searches.unread_urls):
        yield crawled(f"The {len(urls)} URLs of your file", {"urls": urls}, settings)
        catch_up(caes.database)
    wanted = caes.read(searches.unmatched_items, limit)
    usable = list(sites or caes.read(searches.rival_shops))
    if wanted and not usable:
        raise CaesError("No rival is known yet. Name their sites with --site, or crawl them first.")
    for item in wanted:
        has_brand = (item.brand or "").casefold() in item.name.casefold()
        query = item.name if has_brand else f"{item.brand} {item.name}"
        for shop in list(usable):
            yield (
                searched := crawled(
                    f"{query} at {site_named(shop)}", search_of(query, shop, engine), settings
                )
            )
            # A site with no search, or one that refuses, would fail the same for each product.
            if searched.failure:
                usable.remove(shop)
        if not usable:
            break
        caes.write(searches.note_searched, item.key)
    catch_up(caes.database)


async def search_some(caes: "Server", sites: list[str]) -> list[Searched]:
    """Search these rivals' sites, or with none the known ones, for a few products that have no match."""
    return await caes.run_job(partial(search_in_job, sites))


def search_in_job(sites: list[str]) -> list[Searched]:
    return list(search(Workspace(), sites, None, AT_ONCE, {}))


def search_of(query: str, shop: str, engine: str | None) -> dict[str, Any]:
    """Return a crawl's options. A site's own search needs its URL, and other engines its name."""
    engine = engine or ("demo" if is_sample(site_named(shop)) else "site")
    site = shop if engine == "site" else site_named(shop)
    return {"q": query[:MAX_QUERY_LENGTH], "site": site, "engine": engine, "max_results": RESULTS}


def crawled(what: str, given: Mapping[str, Any], settings: Mapping[str, Any]) -> Searched:
    try:
        fetched = Job(partial(fetch, given, {**settings, "LOG_ENABLED": False})).answer.result()
    except CaesError as error:
        return Searched(what, 0, str(error))
    return Searched(what, len(fetched.pages))
