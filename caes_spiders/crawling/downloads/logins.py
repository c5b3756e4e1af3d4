"""Logins that the user wrote into URLs. They are taken out at once, and kept only in memory."""

from collections.abc import Iterable, Mapping
from typing import TypeAlias
from urllib.parse import urlsplit

from w3lib.url import safe_url_string

Logins: TypeAlias = Mapping[str, str]
"""By scheme, host and port, the `user:password` as a URL spells it."""


def split_login(url: str) -> tuple[str, str]:
    """Return a URL without its login, and the login."""
    login = urlsplit(url).netloc.rpartition("@")[0] if "@" in url else ""
    return url.replace(f"//{login}@", "//", 1), login


def logins_in(urls: Iterable[str]) -> Logins:
    return {origin_of(bare): login for bare, login in map(split_login, urls) if login}


def login_for(url: str, logins: Logins) -> str | None:
    """A login follows its site from http to https, and never the other way."""
    origin = origin_of(url)
    return logins.get(origin) or logins.get(origin.replace("https:", "http:", 1))


def with_login(url: str, logins: Logins) -> str:
    return url.replace("//", f"//{login}@", 1) if (login := login_for(url, logins)) else url


def origin_of(url: str) -> str:
    parts = urlsplit(safe_url_string(url))
    port = "" if parts.port == (443 if parts.scheme == "https" else 80) else parts.port or ""
    return f"{parts.scheme}://{parts.hostname}:{port}"
