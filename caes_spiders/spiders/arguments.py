"""A crawl's options, completed and checked against this machine before anything is fetched."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from caes_spiders.crawling.downloads.browser.steps import is_inline, steps_of
from caes_spiders.crawling.downloads.cookies import read_cookies
from caes_spiders.crawling.downloads.logins import logins_in, split_login
from caes_spiders.crawling.engines import choose_engine
from caes_spiders.crawling.sites.scope import Scope
from caes_spiders.crawling.sites.sitemaps import may_be_sitemap
from caes_spiders.crawling.sites.url_filter import UrlFilter
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.options import CrawlOptions
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.text.urls import absolute_url, site_named
from caes_spiders.text.user_files import schema_in

# Pages that following may add where `max_pages` is not given.
FOLLOWED_PAGES, SITE_PAGES = 1000, 100_000
DESCRIBED_URLS = 20


class Arguments(CrawlOptions):
    """The options with their files read, their engine chosen and their limit worked out."""

    urls: list[str]
    logins: Mapping[str, str] = Field(repr=False, exclude=True)
    """Taken out of `urls` and `site`, and never described."""

    @property
    def scope(self) -> Scope:
        include = UrlFilter(self.include)
        is_confined = bool(include and self.urls) and all(map(include.match, self.urls))
        return Scope(include, UrlFilter(self.exclude), self.only, is_confined)

    @property
    def title(self) -> str:
        """What the run is listed under: the query or the first URL."""
        return self.q or plain_value(self.urls[0]) + f" and {len(self.urls) - 1} more" * (len(self.urls) > 1)

    @property
    def site_url(self) -> str | None:
        """The site whose own search is asked."""
        site = self.site if self.engine == "site" else None
        return site and (site if "//" in site else f"https://{site}")

    def described(self) -> dict[str, Any]:
        """Return the arguments that are set, with a long list of URLs cut short."""
        values = self.model_dump(by_alias=True) | {"urls": self.urls[:DESCRIBED_URLS]}
        # Neither a proxy's login nor what steps type is stored.
        values["proxy"] = self.proxy and split_login(self.proxy)[0]
        values["actions"] = "…" if is_inline(self.actions or "") else self.actions
        if self.urls[DESCRIBED_URLS:]:
            values["checksum"] = zlib.crc32(ascii(self.urls).encode())
        return {name: plain_value(value) for name, value in values.items() if value}


def read_arguments(
    given: Mapping[str, Any], services: Mapping[str, str], profile: Profile, *, allow_files: bool = True
) -> Arguments:
    """Return the spider's arguments. Those that begin with an underscore are scrapyd's or a server's."""
    options = CrawlOptions.of({name: value for name, value in given.items() if not name.startswith("_")})
    with about("urls"):
        urls = read_urls(options.urls, allow_files)
    with about("q"):
        if not (options.q or urls):
            raise CaesError("Give keywords (`q`), or URLs (`urls`).")
    with about("engine"):
        if options.engine and urls:
            raise CaesError("`urls` takes the place of a search, so give it or `engine`, not both.")
        engine = None if urls else choose_engine(options.engine, services)
    with about("site"):
        check_site(options.site, engine)
    with about("cookies"):
        if options.cookies and not allow_files:
            raise CaesError("`cookies` names a file, which only the operator may do.")
        if options.cookies:
            read_cookies(options.cookies)
    for name in ("include", "exclude"):
        with about(name):
            UrlFilter(getattr(options, name))
    with about("extractors"):
        extractors = check_extractors(options.extractors or None, profile)
    completed: dict[str, Any] = {
        "engine": engine,
        "urls": [split_login(url)[0] for url in urls],
        "site": options.site and split_login(options.site)[0],
        "logins": logins_in([*urls, options.site or ""]),
        "max_pages": options.max_pages or usual_max_pages(options.follow, urls, options.max_results),
        "extractors": extractors,
        "schema_": schema_in(options.schema_, allow_files=allow_files),
    }
    arguments = Arguments.model_construct(**dict(options) | completed)
    with about("actions"):
        steps_of(arguments, is_trusted=allow_files)
    return arguments


def usual_max_pages(follow: Sequence[str], urls: list[str], max_results: int) -> int | None:
    if "site" in follow or (follow and any(map(may_be_sitemap, urls))):
        return len(urls) + SITE_PAGES
    return (len(urls) or max_results) + FOLLOWED_PAGES if follow else None


def check_site(site: str | None, engine: str | None) -> None:
    if site and not (site_named(site) and absolute_url(None, site if "//" in site else f"//{site}")):
        raise CaesError(f"`site` is a name such as shop.example, or an http(s) URL, not {site[:60]!r}.")
    if not site and engine == "site":
        raise CaesError("The site engine needs `site`, such as shop.example.")
