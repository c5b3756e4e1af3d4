"""What a URL tells before it is fetched: whether it is a trap, what it hints at, and its shape."""

import re
from functools import cache
from itertools import dropwhile
from posixpath import splitext
from urllib.parse import unquote, urlsplit

from anyascii import anyascii

from caes_spiders.offers.addresses import keeping
from caes_spiders.text.data import load_data, phrases
from caes_spiders.text.urls import without_tracking

HINTS = ("product", "list", "editorial", "help", "forum", "company")
ENDING = re.compile(r"\.[a-z]{2,5}$")
LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?")
SESSION = re.compile(r";jsessionid=[^/?#]*", re.IGNORECASE)
DATE_PATH = re.compile(r"/[12]\d{3}(?:[/-][0-3]?\d){1,2}/?$")
NUMBERED_PAGE = re.compile(r"/(?:page|seite|strana|strona|pagina)[/-]?\d+(?:/|\.html)?$")
FIRST_PAGE = re.compile(r"/page/1/?$")
# Relative links that go wrong make ever longer paths of the same segments.
MAX_SEGMENTS, MAX_REPEATS, MAX_PARAMETERS = 15, 3, 5
MAX_SHAPE_LENGTH = 200


@cache
def parameters(kind: str) -> re.Pattern[str]:
    return re.compile("|".join(load_data("site_words")["any"][f"{kind}_parameters"]), re.IGNORECASE)


@cache
def words(kind: str) -> frozenset[str]:
    return frozenset(phrases("site_words", kind))


def plain_url(url: str) -> str:
    """Return the URL without what only tracks, sorts or restyles the page, or names its first page."""

    def tells(name: str, value: str) -> bool:
        is_first_page = name.lower() == "page" and value == "1"
        # `?view=article&id=7` names a page, where `?view=grid` restyles one.
        is_route = name.lower() in ("view", "mode", "show", "display") and re.search(r"[?&]\w*id=", url)
        return bool(is_route) or not (is_first_page or parameters("cosmetic").fullmatch(unquote(name)))

    address, _, fragment = without_tracking(SESSION.sub("", url)).partition("#")
    address = FIRST_PAGE.sub("/", keeping(address, tells))
    # Such a fragment is a page of its own in a site drawn by scripts.
    return f"{address}#{fragment}" if fragment.startswith(("/", "!")) else address


def segments_of(path: str) -> list[str]:
    return [ENDING.sub("", segment) for segment in anyascii(unquote(path)).lower().split("/") if segment]


def parameters_of(query: str) -> list[str]:
    return [unquote(part.partition("=")[0]).lower() for part in query.split("&") if part]


def is_trap(url: str) -> bool:
    """Tell a cart, a login, a facet, a search or a calendar from a page with content of its own."""
    parts = urlsplit(url)
    segments, names = segments_of(parts.path), parameters_of(parts.query)
    return bool(
        words("action").intersection(route_of(url)[:1])
        or any(map(parameters("facet").fullmatch, names))
        or (words("facet").intersection(segments[:-1]) and hint_of(url) != "help")
        or (is_dated(url) and words("calendar").intersection(segments))
        or len(names) > MAX_PARAMETERS
        or len(segments) > MAX_SEGMENTS
        or any(segments.count(segment) >= MAX_REPEATS for segment in segments if not segment.isdigit())
    )


def is_never_wanted(url: str) -> bool:
    """Tell a file or a visitor's own page, which not even a sitemap or a list makes worth a request."""
    route = route_of(url)
    is_file = splitext(urlsplit(url).path)[1][1:].lower() in file_endings()
    return bool(
        is_file or words("private").intersection(route) or (len(route) == 1 and route[0] in words("action"))
    )


@cache
def file_endings() -> frozenset[str]:
    return frozenset(load_data("site_words")["any"]["files"].split())


def route_of(url: str) -> list[str]:
    """Return the segments that choose a page, from the path or a route parameter, less any language."""
    parts = urlsplit(url)
    route = re.search(r"\b(?:route|controller|main_page)=([\w%/-]+)", parts.query)
    return list(dropwhile(LANGUAGE.fullmatch, segments_of(route[1] if route else parts.path)))


def is_dated(url: str) -> bool:
    """Tell whether a URL ends in a month or a day, as a calendar's and an archive's do."""
    return bool(DATE_PATH.search(urlsplit(url).path))


def is_later_page(url: str) -> bool:
    """Tell whether a URL numbers a page of a list."""
    parts = urlsplit(url)
    # At the root, `?p=7` is a post's number.
    names = [name for name in parameters_of(parts.query) if name != "p" or parts.path.strip("/")]
    return bool(NUMBERED_PAGE.search(parts.path) or any(map(parameters("paging").fullmatch, names)))


@cache
def hints() -> dict[str, str]:
    return {word: hint for hint in reversed(HINTS) for word in words(hint)}


def hint_of(url: str) -> str:
    """Return what the words of the path hint at, or nothing. A product's word counts wherever it stands."""
    segments = segments_of(NUMBERED_PAGE.sub("", urlsplit(url).path))
    found = [hints().get(segment, "") for segment in segments]
    if "product" in found[:-1] and "list" not in found[found.index("product") : -1]:
        return "product"
    # With nothing after it, as in /products, that word names a list.
    return next(("list" if hint == "product" else hint for hint in found if hint), "")


def sitemap_hint(url: str) -> str:
    """Return what a sitemap's name hints that it lists, as `product` in sitemap_products_1.xml."""
    parts = urlsplit(url)
    named = set(re.findall("[a-z]{3,}", f"{parts.path.rpartition('/')[2]} {parts.query}".lower())) - {
        "sitemap"
    }
    named |= {"pages"} if "page" in named and "page=" not in parts.query else set()
    # WordPress calls everything a post, and product_cat is a list.
    return next((hint for hint in ("list", "product", *HINTS[2:]) if named & words(hint)), "")


def shape_of(url: str) -> str:
    """Return what the URLs of one kind of page share, such as /products/* or /*/*-9.html?page."""
    parts = urlsplit(url)
    *folders, name = [segment for segment in parts.path.lower().split("/") if segment] or [""]
    # A lone folder usually names a kind of page. Deeper ones name categories, which are too many to learn.
    is_kind = len(folders) == 1 and folders[0].replace("-", "").isalpha()
    shaped = [folder if is_kind or folder in hints() else "*" for folder in folders]
    query = "&".join(sorted(set(parameters_of(parts.query))))
    return f"/{'/'.join([*shaped, last_shape(name)])}{'?' * bool(query)}{query}"[:MAX_SHAPE_LENGTH]


def last_shape(segment: str) -> str:
    ending = ENDING.search(segment)
    stem = ENDING.sub("", segment)
    numbered = re.search(r"[-_]([a-z]{0,2})-?\d{3,}$", stem)
    form = "9" if stem.isdigit() else f"*-{numbered[1]}9" if numbered else "*"
    return form + (ending[0] if ending else "")
