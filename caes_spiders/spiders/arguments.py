"""The search spider's arguments, checked before anything is fetched."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

from caes_spiders.engines import choose_engine
from caes_spiders.errors import CaesError
from caes_spiders.page.plain import plain_value
from caes_spiders.page.urls import site_named
from caes_spiders.profile import Profile
from caes_spiders.spiders.url_lists import read_urls
from caes_spiders.stages import check_extractors

RENDER_MODES, FOLLOWS = ("auto", "always", "never"), ("next", "records")
MAX_QUERY_LENGTH = 500
# Pages that following may add where `max_pages` is not given.
FOLLOWED_PAGES = 1000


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
    run: str | None

    @property
    def title(self) -> str:
        """What the run is listed under: the query or, for addresses, the first of them."""
        return self.q or plain_value(self.urls[0]) + f" and {len(self.urls) - 1} more" * (len(self.urls) > 1)

    def described(self) -> dict[str, Any]:
        """Return the arguments that are set, with a long list of addresses cut short."""
        values = asdict(self) | {"urls": self.urls[:20]}
        return {name: plain_value(value) for name, value in values.items() if value}


def read_arguments(
    given: Mapping[str, Any], services: Mapping[str, str], profile: Profile, *, allow_files: bool = True
) -> Arguments:
    known = [one.name for one in fields(Arguments)]
    if unknown := [name for name in given if name not in known and not name.startswith("_")]:
        raise CaesError(f"Unknown argument {unknown[0]!r}: choose from {', '.join(known)}.")
    texts = {name: as_text(given.get(name)) for name in known}
    query = plain_value(" ".join(texts["q"].split()))
    if not query and not texts["urls"]:
        raise CaesError("Give keywords (`q`), or addresses (`urls`).")
    if len(query) > MAX_QUERY_LENGTH:
        raise CaesError(f"`q` has at most {MAX_QUERY_LENGTH} characters; this has {len(query)}.")
    if texts["urls"] and texts["engine"]:
        raise CaesError("`urls` takes the place of a search, so give it or `engine`, not both.")
    urls = read_urls(texts["urls"], allow_files=allow_files) if texts["urls"] else []
    engine = None if urls else choose_engine(texts["engine"].lower(), services)
    if texts["site"]:
        site_named(texts["site"])
    elif engine == "site":
        raise CaesError("The site engine needs `site`, such as shop.example.")
    max_results = count_in(texts, "max_results") or 20
    follow = choices_in(texts["follow"].lower().replace("both", "next,records"), "follow", FOLLOWS)
    render = choices_in(texts["render"].lower() or "auto", "render", RENDER_MODES)
    if len(render) != 1:
        raise CaesError(f"`render` is one of {', '.join(RENDER_MODES)}.")
    return Arguments(
        q=query or None,
        engine=engine,
        urls=urls,
        site=texts["site"] or None,
        lang=code_in(texts, "lang", "[a-z]{2,3}(-[a-z]{2,4})?", "en"),
        country=code_in(texts, "country", "[a-z]{2}", "us"),
        max_results=max_results,
        render=render[0],
        follow=follow,
        max_pages=count_in(texts, "max_pages")
        or ((len(urls) or max_results) + FOLLOWED_PAGES if follow else None),
        extractors=check_extractors(texts["extractors"].lower() or None, profile),
        run=plain_value(texts["run"]) or None,
    )


def as_text(value: object) -> str:
    if isinstance(value, list | tuple):
        return " ".join(map(str, value))
    return "" if value is None else str(value).strip()


def count_in(texts: Mapping[str, str], name: str) -> int | None:
    if texts[name] and not re.fullmatch("0*[1-9][0-9]{0,8}", texts[name]):
        raise CaesError(f"`{name}` is a whole number from 1 up, not {texts[name][:40]!r}.")
    return int(texts[name]) if texts[name] else None


def code_in(texts: Mapping[str, str], name: str, shape: str, example: str) -> str | None:
    if texts[name] and not re.fullmatch(shape, texts[name].lower()):
        raise CaesError(f"`{name}` is a code such as {example!r}, not {texts[name][:40]!r}.")
    return texts[name].lower() or None


def choices_in(text: str, name: str, known: Sequence[str]) -> list[str]:
    chosen = re.findall(r"[^\s,+]+", text)
    if unknown := [word for word in chosen if word not in known]:
        raise CaesError(f"Unknown `{name}` {unknown[0][:40]!r}: choose from {', '.join(known)}.")
    return sorted(set(chosen))
