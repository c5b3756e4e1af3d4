"""A product's URL, without what differs from one link or one visit to the next."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from urllib.parse import unquote, urlsplit

from caes_spiders.text import letters
from caes_spiders.text.data import load_data
from caes_spiders.text.urls import page_key, without_tracking

# A shorter value of an unknown parameter may be a product's number; a longer one is taken for a token.
TOKEN_LENGTH = 8
CACHED_KEYS = 20_000
# Segments that name no page: a folder's index, or a parameter such as /ref=list.
NAMELESS = re.compile(r"index\.\w+|.*=.*")
# In /41-7-kettle.html, the second number is a variant's.
VARIANT_NUMBER = re.compile(r"^(\d+)-\d+(?=-)")


@cache
def pattern(*kinds: str) -> re.Pattern[str]:
    lists = load_data("url_parts")["any"]
    return re.compile("|".join(entry for kind in kinds for entry in lists[kind]), re.IGNORECASE)


def is_choosing(parameter: str) -> bool:
    """Tell whether a parameter chooses a product or a variant."""
    return bool(pattern("naming", "varying").fullmatch(parameter))


@cache
def list_in_path() -> re.Pattern[str]:
    lists, products = pattern("list_segments").pattern, pattern("product_segments").pattern
    return re.compile(f"/(?:{lists})/[^/]+(?=/(?:{products})/.)")


def parent_page(url: str) -> str:
    """Return the product's own URL for that of its reviews or questions, and any other as it is."""
    found = re.fullmatch(rf"(\w+://[^/]+/[^?#]+?)/(?:{pattern('subpages').pattern})(/?)", url)
    return "".join(found.groups()) if found else url


def keeping(url: str, is_kept: Callable[[str, str], object]) -> str:
    """Return the URL with only the parameters whose name and value pass."""
    before, hash_sign, fragment = url.partition("#")
    path, _, query = before.partition("?")
    kept = "&".join(part for part in query.split("&") if part and is_kept(*part.partition("=")[::2]))
    return f"{path}{'?' * bool(kept)}{kept}{hash_sign}{fragment}"


@lru_cache(maxsize=CACHED_KEYS)
def link_key(url: str) -> str:
    """Return what the links to one product share, whichever list they stand in."""
    path, mark, query = without_tracking(url).partition("?")
    return page_key(list_in_path().sub("", path).rstrip("/") + mark + query)


def loose_key(url: str, name: str) -> str:
    """Return the URL's key without unknown parameters. Two products may share it, so use it with the name."""
    slug = unquote(urlsplit(url).path).casefold()
    names_product = any(map(str.isdigit, slug)) or words_in(slug) & words_in(name) or numbers_in(url)

    def may_choose(parameter: str, value: str) -> object:
        return is_choosing(parameter) or (not names_product and len(value) < TOKEN_LENGTH)

    return link_key(keeping(url, may_choose))


def stem_of(url: str) -> str:
    """Return the part that names a product: the last segment, and any parameter that is its number.

    Links to one product share it, however else they differ. Other products rarely do, but may.
    """
    parts = urlsplit(url.lower())
    segments = [one for one in parts.path.split("/") if one and not NAMELESS.fullmatch(one)]
    name = VARIANT_NUMBER.sub(r"\1", segments[-1]) if segments else parts.fragment
    return " ".join([name, *numbers_in(url)]).strip()


def numbers_in(url: str) -> list[str]:
    """Return the parameters that name a product, with their values."""
    parts = urlsplit(url).query.split("&")
    return sorted(part for part in parts if pattern("naming").fullmatch(part.split("=")[0]))


def choices_in(url: str) -> set[str]:
    """Return the parameters that choose a product or a variant, with their values."""
    return {part for part in urlsplit(url).query.split("&") if is_choosing(part.split("=")[0])}


def words_in(text: str) -> frozenset[str]:
    return frozenset(letters.words_in(text.casefold()))
