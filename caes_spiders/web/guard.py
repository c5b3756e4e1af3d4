"""Who may use the server, and how much they may send. This runs before any route."""

import base64
import secrets
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 16 * 1024 * 1024
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
SAFE_HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}
# A browser asks its user for the token, as the password for any name.
CHALLENGE = {"WWW-Authenticate": 'Basic realm="CaES token"'}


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
        if refusal := self.refusal(scope["method"], headers):
            return await refusal(scope, receive, send)
        if (body := await read_body(headers, receive)) is None:
            return await refuse(413, f"A request has at most {MAX_BODY_BYTES >> 20} MB.")(
                scope, receive, send
            )
        unread: list[Message] = [{"type": "http.request", "body": body}]

        async def replay() -> Message:
            return unread.pop() if unread else await receive()

        async def send_safely(message: Message) -> None:
            for name, value in SAFE_HEADERS.items() if message["type"] == "http.response.start" else ():
                MutableHeaders(scope=message).setdefault(name, value)
            await send(message)

        return await self.app(scope, replay, send_safely)

    def refusal(self, method: str, headers: Headers) -> JSONResponse | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if self.token and not secrets.compare_digest(offered_token(headers), self.token.encode()):
            return refuse(401, "Send CAES_TOKEN as `Authorization: Bearer TOKEN`.", CHALLENGE)
        # Another site's name that resolves to loopback would otherwise make its scripts our own.
        if not self.token and not is_loopback(host_name(host)):
            return refuse(403, "Without CAES_TOKEN, the Host must be localhost or a loopback address.")
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin") and method != "GET"
        if is_foreign or (origin is not None and origin.partition("://")[2] != host):
            return refuse(403, "The request's Origin is another site.")
        return None


def refuse(status: int, reason: str, headers: dict[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"detail": reason}, status, headers)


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
