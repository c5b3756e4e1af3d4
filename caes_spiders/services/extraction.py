"""Reading pages and mapping sites for a server's clients. Nothing is stored."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from pydantic import Field, model_validator

from caes_spiders.extraction.library import extract
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.options import ExtractOptions, MapOptions
from caes_spiders.schema.pages import FileResult, values_of
from caes_spiders.schema.result import Result
from caes_spiders.services import crawler
from caes_spiders.services.client_limits import check_limits
from caes_spiders.services.saved import ENDINGS, SavedPages
from caes_spiders.services.server import TIMEOUT, Server
from caes_spiders.services.uploads import uploaded
from caes_spiders.services.workspace import Workspace
from caes_spiders.text.urls import absolute_url
from caes_spiders.text.user_files import schema_in

# At two requests a second, these fit well within the time that a request is given.
MAPPED_PAGES = 200


class ExtractRequest(ExtractOptions):
    html: str | None = Field(None, description="The page. Without it, `url` is fetched.")

    @model_validator(mode="before")
    @classmethod
    def without_blanks(cls, given: Any) -> Any:
        """A blank page is still the page, so its URL is not fetched in its place."""
        options = ExtractOptions.without_blanks(given)  # type: ignore[operator]
        return options | {"html": given.get("html")} if isinstance(given, dict) else options


class Extracted(NamedTuple):
    results: list[FileResult]
    skipped: list[str]
    """What could not be read, and why."""


async def extract_page(caes: Server, options: ExtractRequest) -> Result:
    """Analyse the given HTML or, with only `url`, fetch that page. Nothing is stored."""
    schema = schema_in(options.schema_, allow_files=False)
    profile = (await asyncio.to_thread(caes.learned)).asking_for(options.field, schema)
    with about("extractors"):
        extractors = check_extractors(options.extractors, profile)
    url = options.url and checked_url(options.url)
    if options.html is not None:
        async with caes.place():
            return await asyncio.to_thread(
                extract, options.html, url, options.query, extractors, profile=profile
            )
    with about("url"):
        if not url:
            raise CaesError("Give an http(s) URL in `url`, or a page in `html`.")
        page = await caes.run_job(partial(crawler.fetch_page, url, options.for_crawl()))
    return Result(**values_of(page, Result))


async def extract_files(
    caes: Server, files: Sequence[tuple[str, bytes]], options: ExtractOptions
) -> Extracted:
    """Analyse saved pages and WARC archives, given by name and content."""
    schema_in(options.schema_, allow_files=False)
    if options.url:
        checked_url(options.url)
    # A browser may save a page with no ending, which would be passed over in a folder.
    named = [
        (name + ".html" * bool(files[1:] and Path(name).suffix.lower() not in ENDINGS), body)
        for name, body in files
    ]
    with uploaded(named) as paths:
        return await caes.run_job(partial(read_uploads, paths[0].parent if paths[1:] else paths[0], options))


def read_uploads(source: Path, options: ExtractOptions) -> Extracted:
    saved = SavedPages(Workspace(), source, options)
    results, folder = list(saved.results(1)), source if source.is_dir() else source.parent
    for result in results:
        result.file = Path(result.file).name
    return Extracted(results, [failure.replace(f"{folder}/", "") for failure in saved.failures])


async def map_site(caes: Server, options: MapOptions, *, timeout: float = TIMEOUT) -> crawler.SiteMap:
    """List a site's URLs, from its sitemaps and its links. Nothing is stored."""
    check_limits(options)
    bounded = {"url": checked_url(options.url), "max_pages": options.max_pages or MAPPED_PAGES}
    with about("url"):
        return await caes.run_job(
            partial(crawler.map_site, MapOptions.of(options.given() | bounded)), timeout
        )


def best_first(urls: list[str], search: str) -> list[str]:
    """Return a map's URLs, those with the most of these words first."""
    words = search.lower().split()
    return sorted(urls, key=lambda url: -sum(word in unquote(url).lower() for word in words))


def checked_url(text: str) -> str:
    with about("url"):
        if not (text.lower().startswith(("http://", "https://")) and absolute_url(None, text)):
            raise CaesError(f"{text[:100]!r} is not a web URL. Give one that begins with http(s)://.")
    return text
