"""The search spider's arguments, checked before anything is fetched."""

import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any, TypeVar

from caes_spiders.crawling.downloads.cookies import read_cookies
from caes_spiders.crawling.downloads.logins import Logins, logins_in, split_login
from caes_spiders.crawling.engines import choose_engine
from caes_spiders.crawling.sites.patterns import Patterns
from caes_spiders.crawling.sites.scope import Scope
from caes_spiders.crawling.sites.sitemaps import may_be_sitemap
from caes_spiders.export.columns import ROWS
from caes_spiders.extraction.stages import check_extractors
from caes_spiders.schema.errors import CaesError, about, hide_logins
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.profile import Profile
from caes_spiders.schema.result import PAGE_TYPES
from caes_spiders.schema.taught import names_in
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.text.urls import absolute_url, site_named

Value = TypeVar("Value")

RENDER_MODES, FOLLOWS = ("auto", "always", "never"), ("next", "records", "site")
MAX_QUERY_LENGTH = 500
# Pages that following may add where `max_pages` is not given.
FOLLOWED_PAGES, SITE_PAGES = 1000, 100_000
# A comma parts patterns, unless it stands in a count such as {1,3}.
BETWEEN_PATTERNS = re.compile(r"\s+|,(?![^{}]*\})")


@dataclass(frozen=True)
class Arguments:
    q: str | None
    engine: str | None
    urls: list[str]
    site: str | None
    lang: str | None
    country: str | None
    max_results: int
    render: str
    follow: list[str]
    max_pages: int | None
    extractors: list[str] | None
    field: list[str]
    run: str | None
    cookies: str | None
    include: list[str]
    exclude: list[str]
    only: list[str]
    rows: str | None
    logins: Logins
    """Taken out of `urls` and `site`, and never described."""

    @property
    def scope(self) -> Scope:
        include = Patterns(self.include)
        is_confined = bool(include and self.urls) and all(map(include.match, self.urls))
        return Scope(include, Patterns(self.exclude), self.only, is_confined)

    @property
    def title(self) -> str:
        """What the run is listed under: the query or, for addresses, the first of them."""
        return self.q or plain_value(self.urls[0]) + f" and {len(self.urls) - 1} more" * (len(self.urls) > 1)

    @property
    def site_address(self) -> str | None:
        """The site whose own search is asked."""
        site = self.site if self.engine == "site" else None
        return site and (site if "//" in site else f"https://{site}")

    def described(self) -> dict[str, Any]:
        """Return the arguments that are set, with a long list of addresses cut short."""
        values = asdict(self) | {"urls": self.urls[:20], "logins": None}
        if len(self.urls) > 20:
            values["checksum"] = zlib.crc32(ascii(self.urls).encode())
        return {name: plain_value(value) for name, value in values.items() if value}


def read_arguments(
    given: Mapping[str, Any], services: Mapping[str, str], profile: Profile, *, allow_files: bool = True
) -> Arguments:
    known = [one.name for one in fields(Arguments) if one.name != "logins"]
    if unknown := [name for name in given if name not in known and not name.startswith("_")]:
        raise CaesError(f"Unknown argument {unknown[0]!r}: choose from {', '.join(known)}.")
    texts = {name: as_text(given.get(name)) for name in known}

    def read(name: str, reader: Callable[..., Value], *options: Any) -> Value:
        with about(name):
            return reader(texts[name], *options)

    urls = read("urls", urls_in, given["urls"], allow_files) if texts["urls"] else []
    query = read("q", query_in, bool(urls))
    engine = read("engine", engine_in, services, bool(urls))
    max_results, follow = read("max_results", count_in, "max_results") or 20, read("follow", follows_in)
    max_pages = read("max_pages", count_in, "max_pages")
    site = read("site", site_in, engine)
    return Arguments(
        q=query,
        engine=engine,
        urls=[split_login(url)[0] for url in urls],
        site=site and split_login(site)[0],
        logins=logins_in([*urls, site or ""]),
        lang=read("lang", code_in, "lang", "[a-z]{2,3}(-[a-z]{2,4})?", "en"),
        country=read("country", code_in, "country", "[a-z]{2}", "us"),
        max_results=max_results,
        render=read("render", choice_in, "render", RENDER_MODES) if texts["render"] else "auto",
        follow=follow,
        max_pages=max_pages or usual_max_pages(follow, urls, max_results),
        extractors=read("extractors", check_extractors, profile) or None,
        field=read("field", names_in),
        run=plain_value(texts["run"]) or None,
        cookies=read("cookies", cookie_file_in, allow_files),
        include=read("include", patterns_in),
        exclude=read("exclude", patterns_in),
        only=read("only", choices_in, "only", PAGE_TYPES),
        rows=read("rows", choice_in, "rows", ROWS) if texts["rows"] else None,
    )


def usual_max_pages(follow: list[str], urls: list[str], max_results: int) -> int | None:
    if "site" in follow or (follow and any(map(may_be_sitemap, urls))):
        return len(urls) + SITE_PAGES
    return (len(urls) or max_results) + FOLLOWED_PAGES if follow else None


def as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "\n".join(map(str, value))
    return "" if value is None else str(value).strip()


def urls_in(text: str, given: object, allow_files: bool) -> list[str]:
    """Return the addresses of a list as they are, and otherwise those that the text or its file holds."""
    return read_urls(list(map(str, given)) if isinstance(given, list | tuple) else text, allow_files)


def cookie_file_in(text: str, allow_files: bool) -> str | None:
    if text and not allow_files:
        raise CaesError("`cookies` names a file, which only the operator may do.")
    if text:
        read_cookies(text)
    return text or None


def query_in(text: str, has_urls: bool) -> str | None:
    query: str = hide_logins(plain_value(" ".join(text.split())))
    if not query and not has_urls:
        raise CaesError("Give keywords (`q`), or addresses (`urls`).")
    if len(query) > MAX_QUERY_LENGTH:
        raise CaesError(f"`q` has at most {MAX_QUERY_LENGTH} characters; this has {len(query)}.")
    return query or None


def engine_in(text: str, services: Mapping[str, str], has_urls: bool) -> str | None:
    if text and has_urls:
        raise CaesError("`urls` takes the place of a search, so give it or `engine`, not both.")
    return None if has_urls else choose_engine(text.lower(), services)


def site_in(text: str, engine: str | None) -> str | None:
    if text and not (site_named(text) and absolute_url(None, text if "//" in text else f"//{text}")):
        raise CaesError(f"`site` is a name such as shop.example, or an http(s) address, not {text[:60]!r}.")
    if not text and engine == "site":
        raise CaesError("The site engine needs `site`, such as shop.example.")
    return text or None


def count_in(text: str, name: str) -> int | None:
    if text and not re.fullmatch("0*[1-9][0-9]{0,8}", text):
        raise CaesError(f"`{name}` is a whole number from 1 up, not {text[:40]!r}.")
    return int(text) if text else None


def code_in(text: str, name: str, shape: str, example: str) -> str | None:
    if text and not re.fullmatch(shape, text.lower()):
        raise CaesError(f"`{name}` is a code such as {example!r}, not {text[:40]!r}.")
    return text.lower() or None


def choice_in(text: str, name: str, known: Sequence[str]) -> str:
    if text.lower() not in known:
        raise CaesError(f"Unknown `{name}` {text[:40]!r}: choose from {', '.join(known)}.")
    return text.lower()


def choices_in(text: str, name: str, known: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(choice_in(word, name, known) for word in re.findall(r"[^\s,+]+", text)))


def follows_in(text: str) -> list[str]:
    chosen = choices_in(text, "follow", (*FOLLOWS, "both"))
    return (
        ["site"] if "site" in chosen else [name for name in FOLLOWS[:2] if name in chosen or "both" in chosen]
    )


def patterns_in(text: str) -> list[str]:
    patterns = [plain_value(pattern) for pattern in BETWEEN_PATTERNS.split(text) if pattern]
    Patterns(patterns)
    return patterns
