"""What a URL tells before it is fetched: what speaks against it, what it hints at, and its shape."""

import re
from collections import Counter
from functools import cache
from itertools import dropwhile
from posixpath import splitext
from urllib.parse import unquote, urlsplit

from anyascii import anyascii

from caes_spiders.offers.product_urls import keeping
from caes_spiders.text.data import load_data, markup_pattern, phrases
from caes_spiders.text.urls import without_tracking

HINTS = ("product", "list", "editorial", "help", "forum", "company")
ENDING = re.compile(r"\.[a-z]{2,5}$")
LANGUAGE = re.compile(r"[a-z]{2}(?:[-_][a-z]{2})?")
SESSION, DATE, SCRIPT, VERB, ROUTE, NUMBERED_PAGE, FIRST_PAGE = (
    markup_pattern("site_words", name)
    for name in ("session", "date", "script", "verb", "route", "numbered_page", "first_page")
)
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
    """Return the URL without what is known only to track a visitor."""
    bare, _, fragment = without_tracking(SESSION.sub("", url)).partition("#")
    bare = FIRST_PAGE.sub("/", bare)
    # Such a fragment is a page of its own in a site drawn by scripts.
    return f"{bare}#{fragment}" if fragment.startswith(("/", "!")) else bare


def segments_of(path: str) -> list[str]:
    return [ENDING.sub("", segment) for segment in anyascii(unquote(path)).lower().split("/") if segment]


def parameters_of(query: str) -> list[str]:
    return [unquote(part.partition("=")[0]).lower() for part in query.split("&") if part]


def doubt_of(url: str) -> str:
    """Return what a URL's words say against it. Only one that would do something is never requested."""
    parts, route = urlsplit(url), route_of(url)
    segments, names = segments_of(parts.path), parameters_of(parts.query)
    is_account = bool(words("action").intersection(route[:1]))
    verbs = [*names, *VERB.findall(parts.query), *(route[1:] if is_account else ())]
    if words("private").intersection(route) or any(map(parameters("doing").fullmatch, verbs)):
        return "action"
    repeats = Counter(segment for segment in segments if not segment.isdigit())
    if len(segments) > MAX_SEGMENTS or max(repeats.values(), default=0) >= MAX_REPEATS:
        return "endless"
    if is_account:
        return "account"
    return "facet" * (len(names) > MAX_PARAMETERS or any(map(parameters("facet").fullmatch, names)))


def switches(url: str) -> set[str]:
    """Return the parameters that choose a language or a store, which the site would then remember."""
    parts = urlsplit(url).query.split("&")
    return {part for part in parts if parameters("switching").fullmatch(part.partition("=")[0])}


def ending_of(url: str) -> str:
    return splitext(urlsplit(url).path)[1][1:].lower()


def is_file(url: str) -> bool:
    return ending_of(url) in file_endings()


def is_front_page(url: str) -> bool:
    parts = urlsplit(url)
    return not parts.query and route_of(url) in ([], ["index"])


@cache
def file_endings() -> frozenset[str]:
    return frozenset(load_data("site_words")["any"]["files"].split())


def route_of(url: str) -> list[str]:
    """Return the segments that choose a page, from the path or a route parameter, less any language."""
    parts = urlsplit(url)
    route = ROUTE.search(parts.query)
    return list(dropwhile(LANGUAGE.fullmatch, segments_of(route[1] if route else parts.path)))


def is_dated(url: str) -> bool:
    """Tell whether a URL names a month or a day, as a calendar's and an archive's do."""
    return bool(DATE.search(url))


def first_page(url: str) -> str:
    """Return the URL of a list without what numbers one of its pages."""
    path, mark, query = url.partition("?")
    # At the root, `?p=7` is a post's number.
    is_root = not urlsplit(path).path.strip("/")
    paging = parameters("paging")

    def is_kept(name: str, value: str) -> bool:
        return not (value.isdigit() and paging.fullmatch(name)) or (name == "p" and is_root)

    return keeping(NUMBERED_PAGE.sub("/", path) + mark + query, is_kept)


def is_later_page(url: str) -> bool:
    return first_page(url) != url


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


def group_of(url: str, doubt: str) -> str:
    """Return the name of the URLs that are sampled together with this one."""
    if doubt == "account":
        return f"account {route_of(url)[0]}"
    return doubt if doubt in ("duplicate", "action", "endless", "excluded") else f"{doubt} {shape_of(url)}"


def place_of(url: str) -> str:
    """Return what the pages share on which a parameter means the same. A script has its own meanings."""
    path = urlsplit(url).path
    return path if SCRIPT.search(path) else shape_of(url.partition("?")[0])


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
