"""Finding a site's sitemaps, and reading them through their indexes."""

from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from typing import NamedTuple, TypeAlias
from urllib.parse import urljoin

from caes_spiders.crawling.sites.hints import sitemap_hint
from caes_spiders.crawling.sites.sitemaps import USUAL_PLACES, SitemapError, sitemap_entries, sitemap_in
from caes_spiders.text.urls import absolute_url

Fetch: TypeAlias = Callable[[str], Awaitable[bytes | None]]
"""Returns a file, or None where there is none. Raises `SitemapError` where it cannot be had."""

# The protocol has no index of indexes, but sites do.
MAX_DEPTH = 4
# Small, so that downloads go on between two batches.
BATCH_SIZE = 200


class Listed(NamedTuple):
    """Some of a sitemap's page URLs."""

    urls: list[str]
    sitemap: str

    @property
    def hint(self) -> str:
        return sitemap_hint(self.sitemap)


class SitemapWalk:
    def __init__(self, fetch: Fetch, wanted_hints: set[str]) -> None:
        self.fetch, self.wanted_hints = fetch, wanted_hints
        self.asked: set[str] = set()
        self.found = 0
        self.failures: list[str] = []

    async def of_site(self, start: str, named: Sequence[str]) -> AsyncIterator[Listed]:
        """Read the sitemaps that robots.txt names or, failing those, the first in a usual place."""
        own_folder = urljoin(start, "sitemap.xml")
        usual = [[urljoin(start, place)] for place in (own_folder, *USUAL_PLACES)]
        named_failures = None
        for sitemaps in ([url for one in named if (url := absolute_url(start, one))], *usual):
            async for batch in self.through(sitemaps):
                yield batch
            if self.found:
                return
            # Only a sitemap that robots.txt names is known to exist.
            named_failures = self.failures[:] if named_failures is None else named_failures
            self.failures[:] = named_failures

    async def through(self, sitemaps: Sequence[str]) -> AsyncIterator[Listed]:
        queue = deque((url, 1) for url in self.telling(sitemaps))
        while queue:
            url, depth = queue.popleft()
            inner: list[str] = []
            urls: list[str] = []
            try:
                content = None if url in self.asked else await self.content_of(url, is_listed=depth > 1)
                entries = sitemap_entries(content or b"", url)
                for entry in entries:
                    (inner if entry.is_sitemap else urls).append(entry.url)
                    if len(urls) == BATCH_SIZE:
                        yield Listed(urls, url)
                        urls = []
            except SitemapError as error:
                self.failures.append(f"The sitemap {url[:200]} was not read whole: {error}.")
            if urls:
                yield Listed(urls, url)
            if depth < MAX_DEPTH:
                queue += ((child, depth + 1) for child in self.telling(inner))

    async def content_of(self, url: str, *, is_listed: bool) -> bytes | None:
        self.asked.add(url)
        body = await self.fetch(url)
        content = body and sitemap_in(body)
        if is_listed and not content:
            raise SitemapError("its index lists it, but it is no sitemap")
        self.found += bool(content)
        return content

    def telling(self, sitemaps: Sequence[str]) -> list[str]:
        """Where some sitemaps are named after what is wanted, leave out those named after something else."""
        kinds = self.wanted_hints | ({"list"} if "product" in self.wanted_hints else set())
        hints = {url: sitemap_hint(url) for url in sitemaps}
        wanted = [url for url, hint in hints.items() if hint in self.wanted_hints]
        return (
            [*wanted, *(url for url, hint in hints.items() if not hint or hint in kinds - self.wanted_hints)]
            if wanted
            else list(hints)
        )
