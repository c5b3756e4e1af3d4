"""A user's own cookies, from a cookies.txt. They are kept in memory only, and no message repeats one."""

import re
import time
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlsplit

from caes_spiders.crawling.context import Crawl
from caes_spiders.schema.errors import CaesError
from caes_spiders.text.urls import split_host
from caes_spiders.text.user_files import read_text

HTTP_ONLY = "#httponly_"
EXPIRY = re.compile(r"(?:-?\d+(?:\.\d+)?(?:e\+?\d+)?)?", re.IGNORECASE)
LINE = re.compile(
    r"(?P<domain>[\w.-]+|\[?[0-9a-f:]+\]?)(?::\d+)?\t(?P<subdomains>true|false)\t(?P<path>/[^\t]*)\t"
    rf"(?P<secure>true|false)\t(?P<expires>{EXPIRY.pattern})\t"
    r"(?P<name>[^\t]*)\t?(?P<value>[^\t]*)",
    re.IGNORECASE,
)
FIELDS = 7
FORMAT = "domain, TRUE or FALSE, path, TRUE or FALSE, expiry, name and value, with tabs between"


@dataclass(frozen=True)
class Cookie:
    domain: str
    for_subdomains: bool
    path: str
    is_secure: bool
    is_http_only: bool
    expires: float | None
    name: str = field(repr=False)
    value: str = field(repr=False)

    @property
    def is_expired(self) -> bool:
        return self.expires is not None and self.expires < time.time()

    def is_for(self, url: str) -> bool:
        """Tell whether a browser would send it to this URL (RFC 6265, 5.4)."""
        parts = urlsplit(url)
        host, path = parts.hostname or "", parts.path or "/"
        return (
            (host == self.domain or (self.for_subdomains and host.endswith(f".{self.domain}")))
            and (path == self.path or path.startswith(self.path.rstrip("/") + "/"))
            and (parts.scheme == "https" or not self.is_secure)
            and not self.is_expired
        )


def cookies_of(crawl: Crawl) -> list[Cookie]:
    cookies = read_cookies(crawl.plan.options.cookies, crawl.notes) if crawl.plan.options.cookies else []
    if crawl.plan.uploaded_cookies:
        cookies += cookies_in(crawl.plan.uploaded_cookies, "the upload", crawl.notes)
    if cookies and all(cookie.is_expired for cookie in cookies):
        crawl.notes.add("Every cookie in the file has expired, so none was sent. Save them again.")
    return cookies


def read_cookies(name: str, notes: set[str] | None = None) -> list[Cookie]:
    """Return the cookies of a file in Netscape's format, as browsers' add-ons, curl and wget write it."""
    path = Path(name).expanduser()
    if "=" in name and not path.exists():  # Cookies typed in the file's place.
        raise CaesError("`cookies` names a cookies.txt file, not the cookies themselves.")
    return cookies_in(read_text(path), path, notes)


def cookies_in(text: str, source: Path | str, notes: set[str] | None = None) -> list[Cookie]:
    cookies, odd_lines = {}, []
    for number, line in enumerate(text.split("\n"), 1):
        line = line.strip().lstrip("\ufeff")
        if is_http_only := line.lower().startswith(HTTP_ONLY):
            line = line[len(HTTP_ONLY) :]
        if not line or line.startswith("#"):
            continue
        # Copying, and some editors, turn the tabs into spaces.
        fields = line.split("\t") if "\t" in line else line.split(maxsplit=FIELDS - 1)
        # Some writers leave out the expiry of a cookie that has none.
        if len(fields) == FIELDS - 1 and not EXPIRY.fullmatch(fields[4].strip()):
            fields.insert(4, "")
        if not (match := LINE.fullmatch("\t".join(one.strip() for one in fields))):
            odd_lines.append(number)
            continue
        # A whole browser's cookies include a few with no name, or that no header can carry.
        pair = match["name"] + match["value"]
        if match["name"] and pair.isprintable() and ";" not in pair:
            cookie = cookie_from(match, is_http_only)
            cookies[cookie.domain, cookie.for_subdomains, cookie.path, cookie.name] = cookie
    if odd_lines and not cookies:
        raise CaesError(f"Line {odd_lines[0]} of {source} is no cookie in the cookies.txt format: {FORMAT}.")
    if odd_lines and notes is not None:
        notes.add(
            f"Lines of {source} that are no cookie were left out: {', '.join(map(str, odd_lines[:10]))}."
        )
    if not cookies:
        raise CaesError(f"{source} holds no cookie.")
    return sorted(cookies.values(), key=lambda cookie: -len(cookie.path))


def cookie_from(match: re.Match[str], is_http_only: bool) -> Cookie:
    domain, expires = match["domain"].lower().strip(".[]"), float(match["expires"] or 0)
    is_wide = match["subdomains"].lower() == "true" or match["domain"].startswith(".")
    # An IP address has no subdomains, and those of a suffix such as co.uk belong to others.
    is_ip = ":" in domain or domain.replace(".", "").isdigit()
    return Cookie(
        domain=domain,
        for_subdomains=is_wide and bool(split_host(domain).domain) and not is_ip,
        path=match["path"],
        is_secure=match["secure"].lower() == "true",
        is_http_only=is_http_only,
        expires=expires if expires > 0 else None,
        name=match["name"],
        value=match["value"],
    )


def pairs_in(header: bytes | None) -> dict[str, str]:
    """Return the values of a Cookie header by name."""
    pairs = (part.strip().partition("=") for part in (header or b"").decode("utf-8", "replace").split(";"))
    return {name: value for name, _, value in pairs if name}
