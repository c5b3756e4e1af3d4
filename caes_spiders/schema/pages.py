"""A result with where it came from: a crawl, the knowledge base or a file."""

from dataclasses import dataclass, field, fields
from typing import Any

from caes_spiders.schema.result import Result


@dataclass
class CrawledPage(Result):
    """A page's result, and how the crawl came by it."""

    url: str = ""
    query: str | None = None
    rank: int | None = None
    """Its place in the search's results. A followed page has none."""
    fetched_at: str = ""
    rendered: bool = False
    """It was read in the browser."""
    redirected_from: list[str] = field(default_factory=list)
    """The URLs that redirected to `url`."""


@dataclass
class StoredPage(CrawledPage):
    """A crawled page with its number in the knowledge base."""

    site: str = ""
    id: int = 0


@dataclass
class FileResult(Result):
    """The result of a page that was read from a file."""

    file: str = ""


def values_of(result: Result, kind: type[Result] | None = None) -> dict[str, Any]:
    """Return the fields by name, all or those of one kind, without the copying of `dataclasses.asdict`."""
    return {one.name: getattr(result, one.name) for one in fields(kind or result)}
