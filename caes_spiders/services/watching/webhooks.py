"""Posting to a plain URL. Apprise would rewrite its query, and lose the body at a redirect."""

import json
from collections.abc import Mapping
from http.client import HTTPException
from urllib.error import HTTPError, URLError
from urllib.parse import unquote, urljoin, urlsplit
from urllib.request import HTTPRedirectHandler, Request, build_opener

from w3lib.http import basic_auth_header
from w3lib.url import safe_url_string

from caes_spiders.schema.watch import DeliveryState

# Seconds. Apprise's own four are too few for a webhook that does its work before it answers.
ANSWER_TIMEOUT = 60
MAX_REDIRECTS = 3
MOVED = (301, 302, 307, 308)
# The receiver, or a gateway before it, may have acted on the message.
MAY_HAVE_ARRIVED = (303, 504)


class NoRedirects(HTTPRedirectHandler):
    def redirect_request(self, *_: object) -> None:
        return None


def post_json(webhook: str, payload: Mapping[str, object]) -> DeliveryState:
    """Post to the URL as it was given. A redirect gets the same POST, unless it leaves the host."""
    given = urlsplit(webhook if webhook.isascii() and " " not in webhook else safe_url_string(webhook))
    url = given._replace(netloc=given.netloc.rpartition("@")[2]).geturl()
    headers = {"Content-Type": "application/json", "User-Agent": "CaES"}
    if given.username:
        headers["Authorization"] = basic_auth_header(
            unquote(given.username), unquote(given.password or "")
        ).decode()
    for _ in range(MAX_REDIRECTS + 1):
        try:
            with build_opener(NoRedirects).open(
                Request(url, json.dumps(payload).encode(), headers), timeout=ANSWER_TIMEOUT
            ):
                return "sent"
        except HTTPError as answer:
            target = urlsplit(url := urljoin(url, answer.headers.get("Location", "")))
            if (
                answer.code not in MOVED
                or target.hostname != given.hostname
                or target.scheme not in (given.scheme, "https")
            ):
                return "unconfirmed" if answer.code in MAY_HAVE_ARRIVED else "waiting"
        except URLError:
            return "waiting"
        except (OSError, HTTPException):
            return "unconfirmed"
    return "waiting"
