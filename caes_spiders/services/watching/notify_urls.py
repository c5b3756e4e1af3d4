"""Notification URLs. They hold secrets, so no message here repeats one."""

import logging
import re
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, quote, unquote, urlencode, urlsplit

from caes_spiders.crawling.downloads.gate import is_public
from caes_spiders.schema.errors import CaesError
from caes_spiders.settings.configuration import read_configuration
from caes_spiders.text.urls import absolute_url

# Services that act on the machine itself, and parameters that name its files.
LOCAL_SCHEMES = ("syslog", "dbus", "qt", "glib", "gio", "kde", "gnome", "macosx", "windows", "blink1")
FILE_PARAMETER = re.compile(r"template|pgp|file|path|cert", re.IGNORECASE)
MAIL = re.compile(
    r"(?P<scheme>mailtos?)://(?P<user>[^:/?]+):(?P<password>[^/?]*)@"
    r"(?P<place>[^@/?]+(?:/[^?]*)?)(?:\?(?P<query>.*))?"
)


def checked_notify_url(url: str, *, is_trusted: bool) -> tuple[str, str]:
    """Return a URL as it is sent to, and as it may be shown."""
    url = with_mail_login(url.strip())
    if not (service := service_at(url)):
        if not (webhook := absolute_url(None, url)):
            raise CaesError(
                "A notification URL is a webhook's or one of Apprise's, such as mailtos://USER:PASSWORD@HOST."
            )
        host = urlsplit(webhook).hostname or ""
        if not is_trusted:
            check_reach("", "", host)
        return url, f"{urlsplit(webhook).scheme}://{host}/…"
    scheme = service.url(privacy=True).partition(":")[0]
    # In many services' URLs, a token stands where the host would.
    host = service.host if "host" in service.template_tokens else ""
    if not is_trusted:
        check_reach(url, scheme, getattr(service, "smtp_host", None) or host)
    return url, f"{scheme}://{host}/…" if host else f"{scheme}://…"


def service_at(url: str) -> Any:
    from apprise import Apprise, AppriseAsset

    # Apprise logs a URL that it cannot read.
    logging.getLogger("apprise").disabled = True
    with suppress(ValueError):
        # A redirect would turn the POST into a GET with no body, and count as a success.
        asset = AppriseAsset(app_id="CaES", app_desc="CaES", http_redirects=False)
        return Apprise.instantiate(url, asset=asset)
    return None


def with_mail_login(url: str) -> str:
    """Return an e-mail URL as Apprise needs it where the login is an e-mail address, or the port is 465."""
    if not (mail := MAIL.fullmatch(url)):
        return url
    user, password, query = unquote(mail["user"]), unquote(mail["password"]), mail["query"] or ""
    given = dict(parse_qsl(query))
    added = {"from": user} if "@" in user else {}
    added |= {"mode": "ssl"} if mail["place"].rstrip("/").endswith(":465") else {}
    query = "&".join(
        filter(None, (query, urlencode({name: one for name, one in added.items() if name not in given})))
    )
    return f"{mail['scheme']}://{quote(user, '')}:{quote(password, '')}@{mail['place']}?{query}".rstrip("?")


def recipients_of(service: Any) -> list[Any]:
    """Return the list in which one of Apprise's services keeps its recipients."""
    lists = (getattr(service, name, None) for name in ("targets", "channels", "topics"))
    return next((one for one in lists if isinstance(one, list)), [])


def allows_private_hosts() -> bool:
    return read_configuration().allow_private_hosts


def check_reach(url: str, scheme: str, host: str) -> None:
    """Refuse what plainly leads into the server's own network. The sender checks each connection too."""
    parameters = (name for name, _ in parse_qsl(url.partition("?")[2].replace(";", "&")))
    if scheme in LOCAL_SCHEMES or any(map(FILE_PARAMETER.search, parameters)):
        raise CaesError(
            "A notification URL that comes over HTTP may not use the server's own files or devices."
        )
    if host and not allows_private_hosts() and not all(map(is_public, ips_of(host))):
        raise CaesError("The notification URL leads to a private address; see CAES_ALLOW_PRIVATE_HOSTS.")


def ips_of(host: str) -> list[str]:
    with suppress(OSError, UnicodeError):
        return [str(answer[4][0]) for answer in socket.getaddrinfo(host.strip("[]"), None)]
    return []
