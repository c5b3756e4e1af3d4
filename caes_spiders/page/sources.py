"""A page from what a caller has: text, bytes, or a response of Scrapy's."""

from typing import Protocol, TypeAlias

from caes_spiders.errors import CaesError
from caes_spiders.page.document import Page


class Response(Protocol):
    """As much of Scrapy's response as is read, so that the library need not load Scrapy."""

    @property
    def url(self) -> str: ...

    @property
    def body(self) -> bytes: ...


Source: TypeAlias = str | bytes | Response


def page_from(source: Source, url: str | None = None) -> Page:
    if isinstance(source, str | bytes | bytearray):
        return Page(source, url)
    if not hasattr(source, "body"):
        raise CaesError(f"A page is given as str, bytes or a Scrapy response, not {type(source).__name__}.")
    # A response that Scrapy did not take for text has only its bytes.
    return Page(getattr(source, "text", source.body), url or source.url)
