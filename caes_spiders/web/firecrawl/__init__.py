"""Firecrawl's API under /v2, so that its clients work with only their URL changed."""

import asyncio
import re
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request

from caes_spiders.schema.errors import BusyError, CaesError
from caes_spiders.schema.inputs import MAX_ID, Id
from caes_spiders.schema.options import CrawlOptions, MapOptions
from caes_spiders.schema.run import GONE
from caes_spiders.services import documents, extraction, runs
from caes_spiders.web.firecrawl import request_bodies
from caes_spiders.web.firecrawl.replies import written
from caes_spiders.web.forms import typed_url
from caes_spiders.web.state import Caes

router = APIRouter(prefix="/v2")

Reply = dict[str, Any]
DOCUMENTS_PER_REPLY = 50
STATUSES = {"queued": "scraping", "running": "scraping", "finished": "completed", "cancelled": "cancelled"}
# These drops lose no page that was asked for.
HARMLESS = ("duplicate", "unwanted", "max_pages")


def whole_url(text: str) -> str:
    """Firecrawl takes a URL without its scheme."""
    return extraction.checked_url(text if "://" in text else typed_url(text) or text)


@router.post("/scrape")
async def scrape(body: request_bodies.Scrape, caes: Caes) -> Reply:
    document = await documents.scrape(caes, whole_url(body.url), body.for_crawl(), body.timeout / 1000)
    return {"success": True, "data": await asyncio.to_thread(lambda: written(document, body, caes.learned()))}


@router.post("/map")
async def map_site(body: request_bodies.Map, caes: Caes) -> Reply:
    url = whole_url(body.url)
    found = await extraction.map_site(
        caes, MapOptions(url=url, sitemap=body.sitemap), timeout=body.timeout / 1000
    )
    origin = request_bodies.origin_pattern(url, body.include_subdomains)
    folder = request_bodies.folder_of(url)
    below = re.compile(f"{origin}{re.escape(folder)}(?:[/?]|$)")
    is_narrow = folder or not body.include_subdomains
    urls = [one for one in found.urls if not is_narrow or below.match(one)]
    if body.ignore_query_parameters:
        urls = list(dict.fromkeys(one.partition("?")[0] for one in urls))
    links = [{"url": one} for one in extraction.best_first(urls, body.search)[: body.limit]]
    return {"success": True, "links": links, "warning": " ".join(found.incomplete) or None}


@router.post("/search")
async def search(body: request_bodies.Search, caes: Caes) -> Reply:
    options = body.scrape_options
    given = {
        "q": body.query,
        "max_results": body.limit,
        "country": body.country,
        "site": "".join(body.include_domains),
    }
    found = await documents.fetch(
        caes, CrawlOptions.of(given | (options.for_crawl() if options else {})), body.timeout / 1000
    )

    def results() -> list[Reply]:
        profile = caes.learned()
        return [
            {
                "url": one.result.url,
                "title": one.result.title,
                "description": one.summary(profile),
                "position": one.result.rank,
            }
            | (written(one, options, profile) if options and options.formats else {})
            for one in documents.documents_in(found)
        ]

    # A page that turns CaES away is still a result.
    unread = [
        {"url": one["url"]}
        for one in found.drops
        if one["reason"] not in (*GONE, *HARMLESS, "private_address")
    ]
    return {"success": True, "data": {"web": await asyncio.to_thread(results) + unread}}


@router.post("/crawl")
def start_crawl(body: request_bodies.SiteCrawl, caes: Caes, request: Request) -> Reply:
    url, options = whole_url(body.url), body.scrape_options
    given = {
        "urls": [url],
        "follow": "site",
        "sitemap": body.sitemap,
        "max_pages": body.limit,
        **body.narrowing(url),
    }
    return started(caes.crawls.start(CrawlOptions.of(given | options.for_crawl()), options.stored()), request)


@router.post("/batch/scrape")
def start_batch(body: request_bodies.Batch, caes: Caes, request: Request) -> Reply:
    urls, invalid = [], []
    for text in body.urls:
        try:
            urls.append(whole_url(text))
        except CaesError:
            if not body.ignore_invalid_urls:
                raise
            invalid.append(text)
    if not urls:
        raise CaesError("None of `urls` is a web URL.")
    run_id = caes.crawls.start(CrawlOptions.of({"urls": urls} | body.for_crawl()), body.stored())
    return started(run_id, request) | {"invalidURLs": invalid}


def started(run_id: int, request: Request) -> Reply:
    return {"success": True, "id": str(run_id), "url": f"{own_url(request)}/{run_id}"}


def own_url(request: Request) -> str:
    """Return the request's URL without its query, as the client knows it behind a proxy."""
    host = request.headers.get("x-forwarded-host", "").partition(",")[0].strip()
    return str(request.url.replace(query="", netloc=host or request.url.netloc))


@router.get("/crawl/{id}")
@router.get("/batch/scrape/{id}")
def read_job(id: Id, caes: Caes, request: Request, skip: Annotated[int, Query(ge=0, le=MAX_ID)] = 0) -> Reply:
    run, profile = runs.follow(caes, id), caes.learned()
    options = request_bodies.ScrapeOptions.model_validate(run["arguments"].get("firecrawl", {}))
    found = documents.of_run(caes, id, DOCUMENTS_PER_REPLY, skip)
    waiting = 0 if run["ended_at"] else max(run["found"] - run["kept"] - sum(run["dropped"].values()), 0)
    return {
        "success": True,
        "status": STATUSES.get(run["status"], "failed"),
        "completed": run["kept"],
        "total": run["kept"] + waiting,
        "creditsUsed": 0,
        "data": [written(document, options, profile) for document in found],
        "next": f"{own_url(request)}?skip={skip + len(found)}"
        if found and skip + len(found) < run["kept"]
        else None,
        "warning": run["failure"] or " ".join(run["incomplete"]) or None,
    }


@router.delete("/crawl/{id}")
@router.delete("/batch/scrape/{id}")
def cancel_job(id: Id, caes: Caes) -> Reply:
    if (run := runs.follow(caes, id))["ended_at"] and run["status"] != "cancelled":
        raise BusyError("The job has ended already.")
    runs.cancel(caes, id)
    return {"success": True, "status": "cancelled"}


@router.get("/crawl/{id}/errors")
@router.get("/batch/scrape/{id}/errors")
def read_errors(id: Id, caes: Caes) -> Reply:
    drops = runs.drops(caes, id, None)
    errors = [
        {
            "id": f"{id}-{place}",
            "url": one["url"],
            "code": one["reason"],
            "error": f"{one['cause']}. {one['detail']}".strip(),
        }
        for place, one in enumerate(drops)
        if one["reason"] not in (*HARMLESS, "robots")
    ]
    return {
        "success": True,
        "errors": errors,
        "robotsBlocked": [one["url"] for one in drops if one["reason"] == "robots"],
    }
