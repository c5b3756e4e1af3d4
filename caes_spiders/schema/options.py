"""What a user can ask of a crawl, a map, an extraction or a watch.

Each option is declared here, once. The spider's arguments, the commands' flags, the forms, the API and its
OpenAPI schema all derive from these classes.
"""

import json
from contextlib import suppress
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, AliasChoices, BeforeValidator, Field

from caes_spiders.schema.errors import CaesError, hide_logins
from caes_spiders.schema.inputs import Count, Options, Text, Word, lowered, option, separated_by
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.taught import checked_name
from caes_spiders.schema.things import kinds
from caes_spiders.schema.user_schema import parse_schema, read_schema

MAX_QUERY_LENGTH, USUAL_RESULTS, CHUNK_SIZE = 500, 20, 2000


def checked_query(text: str) -> str:
    if len(query := " ".join(text.split())) > MAX_QUERY_LENGTH:
        raise CaesError(f"`q` has at most {MAX_QUERY_LENGTH} characters; this has {len(query)}.")
    return hide_logins(query)


def widest(chosen: list[str]) -> list[str]:
    """Return what to follow, with `both` spelled out. A whole site includes the rest."""
    lists = [name for name in ("next", "records") if name in chosen or "both" in chosen]
    return ["site"] if "site" in chosen else lists


def checked_proxy(text: str) -> str:
    url = text if "://" in text else f"http://{text}"
    with suppress(ValueError):
        parts = urlsplit(url)
        if (
            parts.scheme in ("http", "https")
            and parts.hostname
            and parts.port != 0
            and parts.path in ("", "/")
            and not (parts.query or parts.fragment)
        ):
            return url
    raise CaesError(
        "`proxy` is a URL such as http://HOST:PORT, with any @, / or # in its login percent-encoded."
    )


def as_json(value: Any) -> Any:
    return json.dumps(value, default=str) if isinstance(value, list | dict) else value


def checked_schema(given: Any) -> Any:
    """Return a schema as a dict. Text that is no JSON names a file, which only a command may read."""
    if isinstance(given, str):
        return parse_schema(given) if given.startswith(("{", "[")) else given
    read_schema(given)
    return given if isinstance(given, dict) else given.model_json_schema()


def checked_setting(entry: str) -> str:
    if "=" not in entry:
        raise CaesError("A setting is given as NAME=VALUE.")
    return entry


Query = Annotated[Text, AfterValidator(checked_query)]
Follow = Annotated[Literal["next", "records", "both", "site"], lowered]
Follows = Annotated[list[Follow], separated_by(r"[\s,+]"), AfterValidator(widest)]
TYPES_AND_KINDS = (*PAGE_TYPES, *kinds())
PageType = Annotated[Literal[TYPES_AND_KINDS], lowered]  # type: ignore[valid-type]
PageTypes = Annotated[list[PageType], separated_by(r"[\s,+]")]
# A comma separates patterns, unless it stands in a count such as {1,3}.
UrlPatterns = Annotated[list[Text], separated_by(r"\s|,(?![^{}]*\})")]
Names = Annotated[list[Text], separated_by(r"[\s,]")]
FieldNames = Annotated[list[Annotated[Text, AfterValidator(checked_name)]], separated_by(r"[\n,]")]
Language = Annotated[Word, Field(pattern="^[a-z]{2,3}(-[a-z]{2,4})?$")]
Country = Annotated[Word, Field(pattern="^[a-z]{2}$")]
Rows = Literal["pages", "offers", "chunks"]
Proxy = Annotated[Text, AfterValidator(checked_proxy)]
Structure = Annotated[str, BeforeValidator(as_json, json_schema_input_type=str | list[Any] | dict[str, Any])]
Settings = list[Annotated[str, AfterValidator(checked_setting)]]


class Fetching(Options):
    """How a page is downloaded."""

    render: Annotated[Literal["auto", "always", "never"], lowered] = option(
        "auto", "Use a browser", "With auto, only for pages that scripts have to fill in."
    )
    proxy: Proxy | None = option(
        None, "Proxy", "Fetch pages through this HTTP proxy.", "http://proxy.example:3128"
    )


class Analysing(Options):
    """What is read from a page."""

    field: FieldNames = option(
        [], "More fields", "Fields to find by name. Each gets a column.", "delivery time, warranty"
    )
    schema_: Annotated[dict[str, Any] | str, BeforeValidator(checked_schema)] | None = option(
        None,
        "Schema",
        "A JSON Schema of what to read from each page: its text or, in a command, its file.",
        '{"properties": {"salary": {"type": "number"}}}',
        alias="schema",
    )
    extractors: Names | None = option(
        None, "Extractors", "Run these, instead of those that suit each page.", "product, records"
    )


class Narrowing(Options):
    """Which of a site's pages are wanted."""

    only: PageTypes = option([], "Keep only", "Keep only pages of this type.", "product")
    include: UrlPatterns = option(
        [], "Keep only URLs like", "Keep only URLs with this part; * stands for anything.", "/products/"
    )
    exclude: UrlPatterns = option([], "Skip URLs like", "Never fetch a URL with this part.", "*/tag/*")
    sitemap: Annotated[Literal["include", "skip", "only"], lowered] | None = option(
        None, "Sitemaps", "For a whole site: skip its sitemaps, or read only them and follow no link."
    )


class CrawlOptions(Fetching, Analysing, Narrowing):
    """The search spider's arguments."""

    q: Query | None = option(
        None, "Keywords or a URL", "Keywords.", validation_alias=AliasChoices("q", "query")
    )
    urls: list[str] | str = option(
        [], "List of URLs", "Instead of a search: URLs, a file of them, or a sitemap."
    )
    engine: Word | None = option(None, "Search engine", "searxng, brave, serper, ddgs, site or demo.")
    site: Text | None = option(None, "Search only this site", "Search only this site.", "shop.example")
    lang: Language | None = option(None, "Language", "The results' language.", "de")
    country: Country | None = option(None, "Country", "The results' country.", "at")
    max_results: Count = option(USUAL_RESULTS, "Pages at most", "Search results to take.")
    max_pages: Count | None = option(None, "Pages at most", "The most pages to fetch.")
    follow: Follows = option(
        [], "Also fetch", "Go on to a list's next pages, its records, or the whole site."
    )
    rows: Annotated[Rows, lowered] | None = option(None, "A row for each of", "What a feed has a row for.")
    chunk_size: Annotated[int, Field(ge=100, le=1_000_000)] | None = option(
        None, "Size of a passage", "The most characters in a row of chunks.", str(CHUNK_SIZE)
    )
    cookies: str | None = option(
        None, "Your cookies", "Your own cookies.txt: its path or, over HTTP, its text. It is never stored."
    )
    actions: Structure | None = option(
        None,
        "Steps in the browser",
        "Steps to do once for a site, such as signing in: a file, or the steps in JSON.",
    )
    run: Text | None = option(
        None, "Shared run", "Share the crawl with workers, and with commands that give this name.", local=True
    )


class LocalCrawl(CrawlOptions):
    """A crawl that the operator starts, who may also choose its files, settings and processes."""

    output: list[str] = option(
        [], "Output", "A file to write, or FOLDER/ for Markdown.", "out.csv", short="-o"
    )
    set: Settings = option([], "Setting", "A setting, as NAME=VALUE.", short="-s")
    jobs: Annotated[int, Field(ge=1, le=64)] = option(1, "Processes", "Processes that share the crawl.")


class MapOptions(Fetching, Narrowing):
    url: Text = option(..., "URL", "A page of the site, or a sitemap.", "shop.example")
    max_pages: Count | None = option(None, "Pages at most", "The most pages to fetch for their links.")


class ExtractOptions(Fetching, Analysing):
    url: Text | None = option(None, "URL", "The page's URL: to fetch, or that a file was saved from.")
    query: Text | None = option(None, "Keywords for the summary", "Keywords that the summary should bear on.")

    def for_crawl(self) -> dict[str, Any]:
        """Return the same options, as the crawl that fetches the page takes them."""
        return self.given(CrawlOptions) | {"q": self.query}


class WatchOptions(Options):
    """When a watch runs, what it tells, and whom."""

    name: Text = option(..., "Name", "The watch's name.", "Kitchen prices")
    every: Text | int | None = option(None, "Repeat every", "How often to run, such as 30m, 6h or 1d.")
    below: Text | None = option(None, "A price comes below", "Alert when a price comes below this.", "34.90")
    drop: Text | None = option(
        None, "A price falls by", "Alert when a price falls by this percentage.", "10%"
    )
    back_in_stock: bool = option(False, "An offer is back in stock", "Alert when an offer is back in stock.")
    sold_out: bool = option(False, "An offer sells out or goes", "Alert when an offer sells out or is gone.")
    lowest_ever: bool = option(False, "A price is the lowest yet", "Alert when a price is the lowest yet.")
    undercut: bool = option(False, "A rival undercuts you", "Alert when an offer is below your own price.")
    text: bool = option(False, "Also watch the text", "Also alert when a page's main text changes.")
    notify: Annotated[list[Text], Field(max_length=10), separated_by(r"\s+(?=\w+://)")] = option(
        [],
        "Send alerts to",
        "An Apprise URL for e-mail, a chat or a webhook.",
        "mailtos://USER:PASSWORD@HOST",
    )


class NewWatch(CrawlOptions, WatchOptions):
    """A crawl's options, with when to repeat it and what to tell."""


class LocalWatch(NewWatch, LocalCrawl):
    """A watch that the operator adds."""


class WatchEdit(NewWatch):
    """The options of a watch to change. The others stay."""

    name: Text = Field("", description="Not used: a watch keeps its name.")
    unset: Annotated[list[Word], separated_by(r"[\s,]+")] = option(
        [], "Unset", "An option to take away.", "below"
    )


class LocalWatchEdit(WatchEdit, LocalCrawl):
    """A change that the operator makes."""


def settings_in(entries: list[str]) -> dict[str, Any]:
    return dict(checked_setting(entry).split("=", 1) for entry in entries)
