"""Who may use the server, and how much they may send. This runs before any route."""

import base64
import re
import secrets
from contextlib import suppress
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from caes_spiders.web.templating import render

MAX_BODY_BYTES = 16 * 1024 * 1024
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
REFUSAL_POLICY = "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"
SAFE_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
PROXY_HEADER = re.compile(r"forwarded|^via$|-ip$|^x-original-")
# A browser asks its user for the token, as the password for any name.
CHALLENGE = {"WWW-Authenticate": 'Basic realm="CaES: any name, and the token as the password"'}


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ip_address(host or "").is_loopback
    return False


class Guard:
    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        if refusal := self.refusal(scope, headers):
            return await refuse(scope, *refusal)(scope, receive, send)
        if (body := await read_body(headers, receive)) is None:
            too_large = refuse(scope, 413, f"A request has at most {MAX_BODY_BYTES >> 20} MB.")
            return await too_large(scope, receive, send)
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_safely(message: Message) -> None:
            for name, value in SAFE_HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        return await self.app(scope, replay, send_safely)

    def refusal(self, scope: Scope, headers: Headers) -> tuple[int, str] | None:
        if self.token and not secrets.compare_digest(offered_token(headers), self.token.encode()):
            return 401, "Send CAES_TOKEN as `Authorization: Bearer TOKEN`."
        # Another site's name that resolves to loopback would otherwise make its scripts our own.
        if not self.token and not is_loopback(host_name(headers.get("host", ""))):
            return 403, "Without CAES_TOKEN, the Host must be localhost or a loopback address."
        if not self.token and is_proxied(scope, headers):
            return 403, "This request came through a proxy. To serve other people, set CAES_TOKEN."
        if is_foreign(scope["method"], headers):
            return 403, "The request's Origin is another site. A proxy must pass on X-Forwarded-Host."
        return None


def is_proxied(scope: Scope, headers: Headers) -> bool:
    """Tell whether a proxy passed the request on, which makes a stranger look like a user of this machine."""
    # A bare nginx `proxy_pass` adds no header, but speaks HTTP/1.0, which today's clients do not.
    if scope["http_version"] == "1.0" or any(PROXY_HEADER.search(name) for name in headers):
        return True
    # The browser takes the server for a page of some other name.
    page = headers.get("origin") or headers.get("referer")
    is_own_page = page and headers.get("sec-fetch-site") == "same-origin"
    return bool(is_own_page and not is_loopback(host_name(str(page).partition("://")[2])))


def is_foreign(method: str, headers: Headers) -> bool:
    """Tell whether another site's page made the request. No page can set the headers that decide it."""
    site, origin = headers.get("sec-fetch-site", "none"), headers.get("origin")
    # The browser's own word holds whatever a proxy has made of Host.
    if site == "same-origin":
        return False
    own_hosts = (headers.get("host"), headers.get("x-forwarded-host", "").partition(",")[0].strip() or None)
    has_other_origin = origin is not None and origin.partition("://")[2] not in own_hosts
    return has_other_origin or (site != "none" and method != "GET")


def refuse(scope: Scope, status: int, reason: str) -> Response:
    """Answer a program in JSON, and a person with a page that needs no other file."""
    if is_for_programs(scope["path"]):
        response: Response = JSONResponse(error_body(scope["path"], reason), status)
    else:
        response = render("refusal", status, status_code=status, reason=reason)
    response.headers.update(SAFE_HEADERS | {"Content-Security-Policy": REFUSAL_POLICY})
    if status == 401:
        response.headers.update(CHALLENGE)
    return response


def is_for_programs(path: str) -> bool:
    return path.startswith(("/api/", "/v2/")) or path == "/openapi.json"


def error_body(path: str, detail: str | list[dict[str, Any]]) -> dict[str, Any]:
    """Return an error in the form of the API that was asked: CaES's own, or Firecrawl's."""
    if not path.startswith("/v2/"):
        return {"detail": detail}
    if isinstance(detail, list):
        named = (f"{one['loc'][-1]}: " * (one["type"] != "value_error") + one["msg"] for one in detail)
        detail = " ".join(named)
    return {"success": False, "error": detail}


def host_name(header: str) -> str | None:
    with suppress(ValueError):
        return None if "@" in header else urlsplit(f"//{header}").hostname
    return None


def offered_token(headers: Headers) -> bytes:
    scheme, _, value = headers.get("authorization", "").partition(" ")
    with suppress(ValueError):
        return (
            base64.b64decode(value).partition(b":")[2]
            if scheme.lower() == "basic"
            else value.encode("latin-1")
        )
    return b""


async def read_body(headers: Headers, receive: Receive) -> bytes | None:
    """Return the body, or None as soon as it is known to be too long."""
    if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
        return None
    body, more = bytearray(), True
    while more and len(body) <= MAX_BODY_BYTES:
        message = await receive()
        body += message.get("body", b"")
        more = message.get("more_body", False)
    return bytes(body) if len(body) <= MAX_BODY_BYTES else None
