"""Who the browser says it is: the same agent, language, login and cookies as the plain fetch."""

from base64 import b64decode
from typing import Any
from urllib.parse import urlsplit

from scrapy import Request

from caes_spiders.crawling.downloads.cookies import Cookie, pairs_in
from caes_spiders.crawling.downloads.sessions import Session
from caes_spiders.text.urls import site_of, site_of_host


def identity_for(request: Request, saved: list[Cookie], session: Session) -> dict[str, Any]:
    """Return the options of a browser context, from a request that has passed the middlewares."""
    headers = request.headers.to_unicode_dict()
    options: dict[str, Any] = {"user_agent": headers.get("User-Agent")}
    if languages := headers.get("Accept-Language"):
        options["locale"] = str(languages).split(",")[0].partition(";")[0].strip()
        options["extra_http_headers"] = {"Accept-Language": languages}
    if (login := str(headers.get("Authorization"))).startswith("Basic "):
        user, _, password = b64decode(login.removeprefix("Basic ")).decode(errors="replace").partition(":")
        origin = "{0.scheme}://{0.netloc}".format(urlsplit(request.url))
        options["http_credentials"] = {"username": user, "password": password, "origin": origin}
    cookies = browser_cookies(request, [*saved, *session.cookies])
    return options | {"storage_state": {"cookies": cookies, "origins": session.storage}}


def browser_cookies(request: Request, saved: list[Cookie]) -> list[dict[str, Any]]:
    """Return the user's cookies of the page's site, and those that the site has set in this crawl."""
    sent, site = pairs_in(request.headers.get("Cookie")), site_of(request.url)
    cookies, host, current = [], urlsplit(request.url).hostname, dict(sent)
    for cookie in saved:
        if site_of_host(cookie.domain) == site and not cookie.is_expired:
            value = current.get(cookie.name, cookie.value) if cookie.is_for(request.url) else cookie.value
            if cookie.is_for(request.url):
                sent.pop(cookie.name, None)
            place = {"domain": "." * cookie.for_subdomains + cookie.domain, "path": cookie.path}
            flags = {"secure": cookie.is_secure, "httpOnly": cookie.is_http_only}
            cookies.append({"name": cookie.name, "value": value, **place, **flags})
    # Chromium refuses the whole list for a cookie whose prefix demands `secure` and does not get it.
    is_secure = request.url.startswith("https:")
    return cookies + [
        {"name": name, "value": value, "domain": host, "path": "/", "secure": is_secure}
        for name, value in sent.items()
        if is_secure or not name.lower().startswith(("__secure-", "__host-"))
    ]
