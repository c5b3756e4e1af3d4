"""Web addresses: which site they belong to, and their absolute form."""

from functools import lru_cache
from urllib.parse import urljoin, urlsplit

from tldextract import TLDExtract

# The bundled suffix list only: nothing is fetched or written.
split_host = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def site_of(url: str | None) -> str | None:
    """Return the registered domain of an address, or its host where it has none."""
    try:
        host = urlsplit(url or "").hostname
    except ValueError:
        return None
    return site_of_host(host) if host else None


@lru_cache(maxsize=4096)
def site_of_host(host: str) -> str:
    return split_host(host).top_domain_under_public_suffix or host.removeprefix("www.")


def absolute_url(base: str | None, reference: str | None) -> str | None:
    """Return the http(s) address that a reference leads to, or None where it leads to none."""
    if not reference or not (reference := reference.strip()):
        return None
    try:
        url = urljoin(base or "https:", reference)
        parts = urlsplit(url)
    except ValueError:
        return None
    return url if parts.scheme in ("http", "https") and parts.netloc else None
