"""URLs: which site they belong to, and their absolute form."""

import hashlib
import re
from collections.abc import Set
from contextlib import suppress
from functools import cache, lru_cache
from ipaddress import ip_address
from typing import Any, NamedTuple
from urllib.parse import urljoin, urlsplit

from caes_spiders.schema.errors import CaesError
from caes_spiders.text.data import load_data

TRACKING = re.compile(f"(?:{'|'.join(load_data('url_parts')['any']['tracking'])})(?:=|$)", re.IGNORECASE)
HOST = re.compile(r"(?=.{,253}$)(?:(?!-)[\w-]{1,63}(?<!-)\.)+(?!\d+$)[a-z\d-]{1,63}")
PLAIN_PATH = re.compile(r"(?:/[\w%~+,=-][\w%~+,=.-]*+)*+/?(?<=.)(?:\?[!-\"$-~]++)?(?:#[!-~]++)?", re.ASCII)
PLAIN_URL = re.compile(rf"(https?://[a-z0-9.-]++(?::[1-9][0-9]{{0,3}})?){PLAIN_PATH.pattern}", re.ASCII)
CANONICAL_URL = re.compile(
    r"https?://(?:www\.)?+((?:[a-z0-9-]++\.)++[a-z]++(?::[1-9]\d{3})?(?:/[\w-][\w.-]*+)++/?)", re.ASCII
)


class Host(NamedTuple):
    """In `www.shop.co.uk` the domain is `shop` and the suffix `co.uk`. An unlisted ending is no suffix."""

    domain: str
    suffix: str


@cache
def public_suffixes(only_icann: bool) -> Any:
    """Return the list that comes with the library, which fetches nothing. It takes a while to read."""
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, accept_encoded_idn=False, only_icann=only_icann)


@lru_cache(maxsize=1024)
def split_host(name: str, *, only_icann: bool = False) -> Host:
    """Split a host's name, which a port or a path may follow."""
    host = re.split("[/:?#]", name)[0].strip(".")
    labels = host.split(".")
    with suppress(UnicodeError):
        host = host.encode().decode("idna") if "xn--" in host else host
    suffix = public_suffixes(only_icann).publicsuffix(host)
    start = len(labels) - (suffix.count(".") + 1 if suffix else 0)
    return Host(labels[start - 1] if start else "", ".".join(labels[start:]))


def site_of(url: str | None) -> str | None:
    """Return the registered domain of a URL, or its host where it has none."""
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return site_of_host(host) if host else None


@lru_cache(maxsize=4096)
def site_of_host(host: str) -> str:
    with suppress(UnicodeError):
        host = host.encode("idna").decode().rstrip(".")
    parts = split_host(host)
    return ".".join(parts) if all(parts) else host.removeprefix("www.")


def absolute_url(base: str | None, reference: str | None) -> str | None:
    """Return the http(s) URL that a reference leads to, or None where it leads to none."""
    if not reference or not (reference := reference.strip()):
        return None
    # Most links need no resolving, and urljoin is slow.
    if PLAIN_URL.fullmatch(reference):
        return reference
    if PLAIN_PATH.fullmatch(reference) and (origin := plain_origin(base or "")):
        return origin + reference
    try:
        url = urljoin(base or "https:", reference)
        parts = urlsplit(url)
        is_valid = parts.netloc and (":" not in parts.netloc or parts.port != 0)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and is_valid else None


@lru_cache(maxsize=16)
def plain_origin(url: str) -> str | None:
    return plain[1] if (plain := PLAIN_URL.fullmatch(url)) else None


def page_key(url: str) -> str:
    """Return what all URLs of one page share, whatever their scheme, tracking or anchor."""
    # Most URLs are canonical as they stand, and canonicalize_url is slow.
    if plain := CANONICAL_URL.fullmatch(url):
        return hashlib.sha1(f"//{plain[1]}".encode()).hexdigest()
    from w3lib.url import canonicalize_url  # It loads Python's whole HTTP client, which few pages need.

    with suppress(ValueError):
        # A fragment such as "#/phones" or "#!phones" is a page of its own in a site drawn by scripts.
        parts = urlsplit(canonicalize_url(without_tracking(url), keep_fragments="#/" in url or "#!" in url))
        url = parts._replace(scheme="", netloc=parts.netloc.removeprefix("www.")).geturl()
    return hashlib.sha1(url.encode("utf-8", "replace")).hexdigest()


def without_tracking(url: str) -> str:
    located, hash_sign, fragment = url.partition("#")
    path, _, query = located.partition("?")
    kept = "&".join(part for part in query.split("&") if not TRACKING.match(part))
    return f"{path}{'?' * bool(kept)}{kept}{hash_sign}{fragment}"


def site_named(text: str) -> str:
    """Return the site that a user means by a name or a URL."""
    return site_of_host(host_named(text))


def host_named(text: str) -> str:
    """Return the host that a user means by a name or a URL, less any "www." or "*." before it."""
    typed = text.strip().removeprefix("*.")
    try:
        host = urlsplit(typed if "//" in typed else f"//{typed}").hostname or ""
        host = host.encode("idna").decode().removesuffix(".")
    except ValueError:
        host = ""
    with suppress(ValueError):
        return str(ip_address(host))
    if not (HOST.fullmatch(host) or host == "localhost"):
        raise CaesError(f"{text[:100]!r} is not a site. Give a name such as shop.example.")
    if is_public_ending(host):
        raise CaesError(f"{host!r} is an ending that many sites share. Give a name such as shop.{host}.")
    bare = host.removeprefix("www.")
    return bare if "." in bare and not is_public_ending(bare) else host


def is_public_ending(host: str) -> bool:
    """Tell whether a host is an ending such as co.uk. One that a company shares out is also its own site."""
    return not split_host(host).domain and not split_host(host, only_icann=True).domain


def host_and_parents(host: str) -> list[str]:
    """Return the names under which a host may be listed, its own first."""
    with suppress(UnicodeError):
        host = host.encode("idna").decode()
    labels = host.lower().rstrip(".").split(".")
    return [".".join(labels[start:]) for start in range(len(labels))]


def is_listed(url: str, hosts: Set[str]) -> bool:
    """Tell whether a URL is on one of these hosts, or under one."""
    try:
        return bool(hosts) and not hosts.isdisjoint(host_and_parents(urlsplit(url).hostname or ""))
    except ValueError:
        return False
