"""A page from what a caller has: text, bytes, or a response of Scrapy's."""

import re
from typing import Protocol, TypeAlias

from caes_spiders.page.document import Page
from caes_spiders.page.media_types import html_of, is_pdf
from caes_spiders.schema.errors import CaesError


class Response(Protocol):
    """As much of Scrapy's response as is read, so that the library need not load Scrapy."""

    @property
    def url(self) -> str: ...

    @property
    def body(self) -> bytes: ...


Source: TypeAlias = str | bytes | Response

# One line that is a URL or the name of a saved page.
LOCATION = re.compile(
    r"\s*(?:(?:(?:https?|file)://|www\.)[^\s<]+|[^\n<]+\.(?:x?html?|pdf))\s*", re.IGNORECASE
)
MAX_LOCATION_LENGTH = 4096


def page_from(source: Source, url: str | None = None) -> Page:
    if isinstance(source, str) and len(source) <= MAX_LOCATION_LENGTH and LOCATION.fullmatch(source):
        raise CaesError(
            "This takes a page's HTML, not its URL or its file's name. Fetch or read the page first and "
            "call extract(html, url), or let `caes extract` do so."
        )
    if isinstance(source, str) and source.startswith("%PDF-"):
        raise CaesError("A PDF is given as bytes, not as text. Read its file with read_bytes().")
    if isinstance(source, str | bytes | bytearray):
        return Page(html_of(source, url), url)
    if not hasattr(source, "body"):
        raise CaesError(f"A page is given as str, bytes or a Scrapy response, not {type(source).__name__}.")
    url, stated = url or source.url, getattr(source, "headers", {}).get("Content-Type")
    content_type = stated.decode("latin-1") if isinstance(stated, bytes) else stated
    # A response that Scrapy did not take for text has only its bytes.
    body = source.body if is_pdf(source.body) else getattr(source, "text", source.body)
    return Page(html_of(body, url, content_type), url)
