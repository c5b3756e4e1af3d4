"""Pages as documents for programs and assistants: a result together with the HTML that it came from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, NamedTuple

from caes_spiders.content.writing.markdown import as_markdown
from caes_spiders.extraction.library import extract
from caes_spiders.extraction.stages import locate
from caes_spiders.page import Page
from caes_spiders.page.cleaned import cleaned_html
from caes_spiders.page.images import image_url
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.profile import Profile
from caes_spiders.services import crawler, runs
from caes_spiders.services.client_limits import check_limits
from caes_spiders.services.extraction import checked_url
from caes_spiders.services.server import TIMEOUT, Server
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.pages import read_html


class Part(NamedTuple):
    """Which part of a page is wanted. The lists hold CSS selectors."""

    is_main: bool = True
    include: Sequence[str] = ()
    exclude: Sequence[str] = ()


@dataclass
class Document:
    result: CrawledPage
    source: str

    @cached_property
    def page(self) -> Page:
        return Page(self.source, self.result.url)

    def markdown(self, part: Part, profile: Profile) -> str:
        if part.is_main and not (part.include or part.exclude):
            return self.result.markdown or ""
        page = Page(cleaned_html(self.page, 0, part.include, part.exclude), self.result.url)
        content = locate(page, profile).content
        return as_markdown(
            content.notation, content.kept if part.is_main and not part.include else range(len(page.blocks))
        )

    def html(self, part: Part, profile: Profile) -> str:
        node = locate(self.page, profile).content.node if part.is_main and not part.include else 0
        return cleaned_html(self.page, node, part.include, part.exclude)

    def links(self) -> list[str]:
        urls = (self.page.absolute(self.page.attribute(node, "href")) for node in self.page.nodes("a"))
        return list(dict.fromkeys(filter(None, urls)))

    def images(self) -> list[str]:
        return list(
            dict.fromkeys(filter(None, (image_url(self.page, node) for node in self.page.nodes("img"))))
        )

    def summary(self, profile: Profile) -> str:
        result = self.result
        return (
            result.summary
            or extract(self.source, result.url, None, ["summary"], profile=profile).summary
            or ""
        )


def documents_in(fetched: crawler.Fetched) -> list[Document]:
    return [Document(page, fetched.sources[page.url]) for page in fetched.pages]


async def fetch(caes: Server, options: CrawlOptions, timeout: float = TIMEOUT) -> crawler.Fetched:
    """Run a small crawl to its end. Nothing is stored."""
    check_limits(options)
    return await caes.run_job(partial(crawler.fetch, options.given()), timeout)


async def scrape(caes: Server, url: str, given: Mapping[str, Any], timeout: float = TIMEOUT) -> Document:
    """Return the document at one URL, or raise why there is none."""
    fetched = await fetch(
        caes, CrawlOptions.of({**given, "urls": [checked_url(url)], "max_pages": 1}), timeout
    )
    page = fetched.first()
    return Document(page, fetched.sources[page.url])


def of_run(caes: Workspace, run_id: int, limit: int, offset: int) -> list[Document]:
    """Return a run's documents, in the order of their arrival."""
    pages = runs.items(caes, run_id, limit, offset)
    return [Document(page, caes.read(read_html, page.id) or "") for page in pages]
