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
    """That is a page which is blank without scripts, a product or a list with no price, or a list that shows
    fewer items than it claims, has a "Load more" button or may scroll on. If two pages of a template gain
    nothing, no more of them are rendered. A list is extended up to 300 times and 50,000 elements; one that
    removes its earlier items as it scrolls is not read whole."""
    proxy: Proxy | None = option(
        None, "Proxy", "Fetch pages through this HTTP proxy.", "http://proxy.example:3128"
    )
    """It carries pages, robots.txt and the browser's requests, in place of `http_proxy`, but not a search
    service's. A run is stored without its login. Over HTTP it must be a public host."""


class Analysing(Options):
    """What is read from a page."""

    field: FieldNames = option(
        [], "More fields", "Fields to find by name. Each gets a column.", "delivery time, warranty"
    )
    """The value is text, as the page words it, and goes into `extras`. Where a built-in column has the name,
    such as `url`, yours is `extras.url`."""
    schema_: Annotated[dict[str, Any] | str, BeforeValidator(checked_schema)] | None = option(
        None,
        "Schema",
        "A JSON Schema of what to read from each page: its text or, in a command, its file.",
        '{"properties": {"salary": {"type": "number"}}}',
        alias="schema",
    )
    """The answer is `data`. In a table each value has a typed column, and the first list of objects gives a
    row for each object."""
    extractors: Names | None = option(
        None, "Extractors", "Run these, instead of those that suit each page.", "product, records"
    )


class Narrowing(Options):
    """Which of a site's pages are wanted."""

    only: PageTypes = option([], "Keep only", "Keep only pages of this type.", "product")
    """A page that was fetched only for its links is dropped as `unwanted`."""
    include: UrlPatterns = option(
        [], "Keep only URLs like", "Keep only URLs with this part; * stands for anything.", "/products/"
    )
    """A pattern with `\\`, `^`, `$`, `|`, `(`, `[`, `.*` or `.+` is an RE2 expression, tried on the whole URL
    and on its path. Other pages are fetched only where their links are needed."""
    exclude: UrlPatterns = option([], "Skip URLs like", "Never fetch a URL with this part.", "*/tag/*")
    """It is written like `include`. With either, lists' totals are not compared with what was found."""
    sitemap: Annotated[Literal["include", "skip", "only"], lowered] | None = option(
        None, "Sitemaps", "For a whole site: skip its sitemaps, or read only them and follow no link."
    )
    """CaES reads those that robots.txt names, or else tries the usual names. One may be XML, an index, plain
    text, RSS or Atom, gzipped or not, with up to 50 MB and 50,000 URLs."""


class CrawlOptions(Fetching, Analysing, Narrowing):
    """The search spider's arguments."""

    q: Query | None = option(
        None, "Keywords or a URL", "Keywords.", validation_alias=AliasChoices("q", "query")
    )
    """Up to 500 characters. Quotes, `-word` and `site:` reach the engine unchanged. With `urls`, it only
    steers summaries and names the run."""
    urls: list[str] | str = option(
        [], "List of URLs", "Instead of a search: URLs, a file of them, or a sitemap."
    )
    """A file of up to 50 MB is a list, a table (comma, semicolon, tab or `|`) or an XLSX workbook. Titles,
    headers, blank rows and `#` comments are skipped, and a column headed `url` or `link` is preferred. A line
    that cannot be read is an error that names it. Typed URLs are parted at spaces and at `,http://`. A login
    in a URL (`https://USER:PASSWORD@HOST`, percent-encoded) is sent to that host and port alone, and shown
    nowhere."""
    engine: Word | None = option(None, "Search engine", "searxng, brave, serper, ddgs, site or demo.")
    """By default the first of `searxng`, `brave` and `serper` that is configured, or else `ddgs`."""
    site: Text | None = option(None, "Search only this site", "Search only this site.", "shop.example")
    lang: Language | None = option(None, "Language", "The results' language.", "de")
    country: Country | None = option(None, "Country", "The results' country.", "at")
    """Where an engine cannot honour this or `lang`, the summary says what was searched instead."""
    max_results: Count = option(USUAL_RESULTS, "Pages at most", "Search results to take.")
    max_pages: Count | None = option(None, "Pages at most", "The most pages to fetch.")
    """By default 1,000 more than the results with `follow`, and 100,000 for a whole site. Requests that try a
    parameter (at most 200 for a site) or read a product's sizes do not count."""
    follow: Follows = option(
        [], "Also fetch", "Go on to a list's next pages, its records, or the whole site."
    )
    """Following stays on the site, ends at an empty list or a known one, and goes no further from a record's
    page. A whole site is the start page's host, without `www.`, and its subdomains."""
    rows: Annotated[Rows, lowered] | None = option(None, "A row for each of", "What a feed has a row for.")
    """`pages`, the default, gives a row for each product page, each record of a list and each other page, so
    a product may appear twice. `offers` gives each offer or variant once, and is written when the crawl ends.
    `chunks` gives passages of the Markdown."""
    chunk_size: Annotated[int, Field(ge=100, le=1_000_000)] | None = option(
        None, "Size of a passage", "The most characters in a row of chunks.", str(CHUNK_SIZE)
    )
    cookies: str | None = option(
        None, "Your cookies", "Your own cookies.txt: its path or, over HTTP, its text. It is never stored."
    )
    """It has the Netscape format. A cookie is sent only where a browser would send it, and reaches no log or
    job folder, so `HTTPCACHE_ENABLED` is refused beside it."""
    actions: Structure | None = option(
        None,
        "Steps in the browser",
        "Steps to do once for a site, such as signing in: a file, or the steps in JSON.",
    )
    """Over HTTP the steps cannot read the environment."""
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
    """They make one run and one feed, and together keep to `max_pages` and each site's pace."""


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
    """With none, every `caes watch run` runs it, and the server does once a day."""
    below: Text | None = option(None, "A price comes below", "Alert when a price comes below this.", "34.90")
    """It is in each offer's own currency. An offer that is under it already, or comes back under it, is told
    once."""
    drop: Text | None = option(
        None, "A price falls by", "Alert when a price falls by this percentage.", "10%"
    )
    back_in_stock: bool = option(False, "An offer is back in stock", "Alert when an offer is back in stock.")
    sold_out: bool = option(False, "An offer sells out or goes", "Alert when an offer sells out or is gone.")
    lowest_ever: bool = option(False, "A price is the lowest yet", "Alert when a price is the lowest yet.")
    undercut: bool = option(False, "A rival undercuts you", "Alert when an offer is below your own price.")
    """It is told once, and again if that offer falls further."""
    text: bool = option(False, "Also watch the text", "Also alert when a page's main text changes.")
    """An alert has the passages that went and came, and the pages that are new or gone. Passages that only
    moved, lines of links, and changes in nothing but a date, a time or a counter stay quiet, so a deadline
    that moves is not told unless other words change with it."""
    notify: Annotated[list[Text], Field(max_length=10), separated_by(r"\s+(?=\w+://)")] = option(
        [],
        "Send alerts to",
        "An Apprise URL for e-mail, a chat or a webhook.",
        "mailtos://USER:PASSWORD@HOST",
    )
    """It is stored whole, and shown only by its service and host. Over HTTP it must lead to a public host,
    and is reached with no proxy."""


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
