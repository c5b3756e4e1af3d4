"""Firecrawl's requests, and the options of a crawl that they come to."""

import re
from typing import Annotated, Any, Literal, Self
from urllib.parse import urlsplit

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator
from pydantic.alias_generators import to_camel

from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.user_schema import read_schema
from caes_spiders.services.client_limits import MAX_COUNT
from caes_spiders.services.documents import Part
from caes_spiders.services.server import TIMEOUT

FORMATS = ("markdown", "html", "rawHtml", "links", "images", "summary", "json", "product")
# Clients send these unasked, or they concern only Firecrawl's cache, accounts and pace.
IGNORED = (
    "origin", "integration", "auditMetadata", "blockAds", "removeBase64Images", "fastMode", "maxAge",
    "storeInCache", "maxConcurrency", "deduplicateSimilarURLs", "skipTlsVerification",
)  # fmt: skip
# The values that ask for what CaES does anyway.
USUAL: dict[str, list[Any]] = {
    "proxy": ["basic", "auto"],
    "parsers": [["pdf"], [{"type": "pdf"}]],
    "sources": [["web"], [{"type": "web"}]],
}
MAX_SEARCH_RESULTS = 100

Selectors = Annotated[list[Text], Field(max_length=100)]
Sitemap = Literal["include", "skip", "only"]
Limit = Annotated[int, Field(ge=1, le=MAX_COUNT)]


class Body(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow")

    @model_validator(mode="before")
    @classmethod
    def without_nulls(cls, given: Any) -> Any:
        return (
            {name: value for name, value in given.items() if value is not None}
            if isinstance(given, dict)
            else given
        )

    @model_validator(mode="after")
    def without_unknown(self) -> Self:
        """Refuse an option that would change the result."""
        for name, value in (self.model_extra or {}).items():
            if value and name not in IGNORED and value not in USUAL.get(name, ()):
                raise CaesError(
                    f"CaES does not have the option `{name[:60]}`{' with that value' * (name in USUAL)}."
                )
        return self


class Timed(Body):
    timeout: int = Field(default=TIMEOUT * 1000, ge=1, description="In milliseconds.")


class Format(Body):
    type: Text
    schema_: dict[str, Any] | None = Field(default=None, alias="schema")

    @model_validator(mode="after")
    def known(self) -> Self:
        if self.type not in FORMATS:
            raise CaesError(
                f"CaES does not have the format `{self.type[:60]}`: choose from {', '.join(FORMATS)}."
            )
        if self.type == "json":
            read_schema(self.schema_)
        return self


class Location(Body):
    languages: list[Text] = []


class ScrapeOptions(Timed):
    formats: list[
        Annotated[Format, BeforeValidator(lambda one: {"type": one} if isinstance(one, str) else one)]
    ] = []
    only_main_content: bool = True
    include_tags: Selectors = []
    exclude_tags: Selectors = []
    wait_for: int = Field(default=0, ge=0)
    location: Location = Location()

    @property
    def part(self) -> Part:
        return Part(self.only_main_content, self.include_tags, self.exclude_tags)

    def for_crawl(self) -> dict[str, Any]:
        return {
            "render": "always" if self.wait_for else "auto",
            "schema": next((one.schema_ for one in self.formats if one.type == "json"), None),
            "lang": next(iter(self.location.languages), None),
        }

    def stored(self) -> dict[str, Any]:
        """Return what a later request needs to write a run's documents."""
        kept = {"formats", "only_main_content", "include_tags", "exclude_tags"}
        return {"firecrawl": self.model_dump(include=kept, by_alias=True, exclude_defaults=True)}


class Scrape(ScrapeOptions):
    url: Text


class Batch(ScrapeOptions):
    urls: list[Text] = Field(min_length=1, max_length=MAX_COUNT)
    ignore_invalid_urls: bool = Field(default=True, alias="ignoreInvalidURLs")


class Map(Timed):
    url: Text
    search: Text = ""
    sitemap: Sitemap = "include"
    limit: int = Field(default=5000, ge=1)
    include_subdomains: bool = True
    ignore_query_parameters: bool = False


class Search(Timed):
    query: Text
    limit: int = Field(default=5, ge=1, le=MAX_SEARCH_RESULTS)
    country: Text | None = None
    include_domains: list[Text] = Field(default=[], max_length=1)
    ignore_invalid_urls: bool = Field(default=False, alias="ignoreInvalidURLs")
    scrape_options: ScrapeOptions | None = None


class SiteCrawl(Body):
    url: Text
    limit: Limit = MAX_COUNT
    sitemap: Sitemap = "include"
    include_paths: Selectors = []
    exclude_paths: Selectors = []
    regex_on_full_url: bool = Field(default=False, alias="regexOnFullURL")
    crawl_entire_domain: bool = False
    allow_subdomains: bool = False
    scrape_options: ScrapeOptions = ScrapeOptions()

    def narrowing(self, url: str) -> dict[str, list[str]]:
        """Return `include` and `exclude`. Unless told otherwise, a crawl stays under its first page."""
        origin = origin_pattern(url, self.allow_subdomains)
        below = "" if self.crawl_entire_domain else re.escape(folder_of(url))
        include = [self.pattern(origin, path) for path in self.include_paths] or [
            f"{origin}{below}(?:[/?]|$)"
        ]
        exclude = [self.pattern(origin_pattern(url, True), path) for path in self.exclude_paths]
        # In a list of patterns, a space or a comma outside a count would begin the next.
        return {
            name: [
                re.sub(r"\\?(\s|,(?![^{}]*\}))", lambda sign: f"\\x{ord(sign[1]):02x}", one)
                for one in patterns
            ]
            for name, patterns in (("include", include), ("exclude", exclude))
        }

    def pattern(self, origin: str, path: str) -> str:
        """Return a regular expression for a path as one for the whole URL."""
        if self.regex_on_full_url:
            return f"(?:{path})"
        unanchored = re.sub(r"(?<![^|(])\^", "", path)
        return f"{origin}(?:{unanchored})" if path.startswith("^") else f"{origin}.*(?:{path})"


def origin_pattern(url: str, with_subdomains: bool) -> str:
    host = re.escape(urlsplit(url).netloc.rpartition("@")[2].lower().removeprefix("www."))
    return r"^https?://(?:[^/]+\.)?" + host if with_subdomains else r"^https?://(?:www\.)?" + host


def folder_of(url: str) -> str:
    """Return a URL's path without its last slash, or without a file's name such as index.html."""
    return re.sub(r"/(?:[^/]*\.[a-z]{2,5})?$", "", urlsplit(url).path)
