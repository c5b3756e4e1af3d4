"""Web addresses: which site they belong to, and their absolute form."""

import hashlib
import re
from contextlib import suppress
from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from tldextract import TLDExtract
from w3lib.url import canonicalize_url

from caes_spiders.data import load_data
from caes_spiders.errors import CaesError

# The bundled suffix list only: nothing is fetched or written.
split_host = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)
TRACKING = re.compile(f"(?:{'|'.join(load_data('addresses')['any']['tracking'])})(?:=|$)", re.IGNORECASE)
PLAIN_PATH = re.compile(r"(?:/[\w%~+,=-][\w%~+,=.-]*+)*+/?(?<=.)(?:\?[!-\"$-~]++)?(?:#[!-~]++)?", re.ASCII)
PLAIN_URL = re.compile(rf"(https?://[a-z0-9.-]++(?::[1-9][0-9]{{0,3}})?){PLAIN_PATH.pattern}", re.ASCII)


def site_of(url: str | None) -> str | None:
    """Return the registered domain of an address, or its host where it has none."""
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return site_of_host(host) if host else None


@lru_cache(maxsize=4096)
def site_of_host(host: str) -> str:
    with suppress(UnicodeError):
        host = host.encode("idna").decode().rstrip(".")
    return split_host(host).top_domain_under_public_suffix or host.removeprefix("www.")


def absolute_url(base: str | None, reference: str | None) -> str | None:
    """Return the http(s) address that a reference leads to, or None where it leads to none."""
    if not reference or not (reference := reference.strip()):
        return None
    # Most links need no resolving, and urljoin is slow.
    if PLAIN_URL.fullmatch(reference):
        return reference
    if PLAIN_PATH.fullmatch(reference) and (origin := PLAIN_URL.fullmatch(base or "")):
        return origin[1] + reference
    try:
        url = urljoin(base or "https:", reference)
        parts = urlsplit(url)
        is_valid = parts.netloc and (":" not in parts.netloc or parts.port != 0)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and is_valid else None


def page_key(url: str) -> str:
    """Return what all addresses of one page share, whatever their scheme, tracking or anchor."""
    with suppress(ValueError):
        # A fragment such as "#/phones" or "#!phones" is a page of its own in a site drawn by scripts.
        parts = urlsplit(canonicalize_url(without_tracking(url), keep_fragments="#/" in url or "#!" in url))
        url = parts._replace(scheme="", netloc=parts.netloc.removeprefix("www.")).geturl()
    return hashlib.sha1(url.encode("utf-8", "replace")).hexdigest()


def without_tracking(url: str) -> str:
    address, hash_sign, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(part for part in query.split("&") if not TRACKING.match(part))
    return f"{path}{'?' * bool(kept)}{kept}{hash_sign}{fragment}"


def site_named(text: str) -> str:
    """Return the site that a user means by a name or an address."""
    site = site_of(text.strip() if "//" in text else f"//{text.strip()}") or ""
    if not re.fullmatch(r"[\w.:-]{1,253}", site) or not ("." in site or ":" in site or site == "localhost"):
        raise CaesError(f"{text[:100]!r} is not a site. Give a name such as shop.example.")
    return site
