"""Notification addresses. They hold secrets, so no message here repeats one."""

import logging
import re
import socket
from contextlib import suppress
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from caes_spiders.crawling.downloads.gate import is_public
from caes_spiders.schema.errors import CaesError
from caes_spiders.settings.configuration import read_configuration

# Services that act on the machine itself, and parameters that name its files.
LOCAL_SCHEMES = ("syslog", "dbus", "qt", "glib", "gio", "kde", "gnome", "macosx", "windows", "blink1")
FILE_PARAMETER = re.compile(r"template|pgp|file|path|cert", re.IGNORECASE)


def checked_address(address: str, *, is_trusted: bool) -> tuple[str, str]:
    """Return an address as Apprise takes it, and as it may be shown."""
    address = address.strip()
    if not (service := service_at(address)) and address.lower().startswith(("http://", "https://")):
        service = service_at(address := as_webhook(address))
    if not service:
        raise CaesError(
            "A notification address is one of Apprise's, such as mailto://USER:PASSWORD@HOST or json://HOST/PATH."
        )
    scheme = service.url(privacy=True).partition(":")[0]
    # In many services' addresses, a token stands where the host would.
    host = service.host if "host" in service.template_tokens else ""
    if not is_trusted:
        check_reach(address, scheme, getattr(service, "smtp_host", None) or host)
    return address, f"{scheme}://{host}/…" if host else f"{scheme}://…"


def service_at(address: str) -> Any:
    from apprise import Apprise, AppriseAsset

    # Apprise logs an address that it cannot read.
    logging.getLogger("apprise").disabled = True
    with suppress(ValueError):
        return Apprise.instantiate(address, asset=AppriseAsset(app_id="CaES", app_desc="CaES"))
    return None


def as_webhook(address: str) -> str:
    """Return the address that posts JSON to a plain web address."""
    with suppress(ValueError):
        parts = urlsplit(address)
        query = urlencode([(f"-{name}", value) for name, value in parse_qsl(parts.query)])
        return parts._replace(scheme=parts.scheme.replace("http", "json"), query=query).geturl()
    return address


def allows_private_hosts() -> bool:
    return read_configuration().allow_private_hosts


def check_reach(address: str, scheme: str, host: str) -> None:
    """Refuse what plainly leads into the server's own network. The sender checks each connection too."""
    parameters = (name for name, _ in parse_qsl(address.partition("?")[2].replace(";", "&")))
    if scheme in LOCAL_SCHEMES or any(map(FILE_PARAMETER.search, parameters)):
        raise CaesError(
            "A notification address that comes over HTTP may not use the server's own files or devices."
        )
    if host and not allows_private_hosts() and not all(map(is_public, addresses_of(host))):
        raise CaesError("The notification address is a private_address; see CAES_ALLOW_PRIVATE_HOSTS.")


def addresses_of(host: str) -> list[str]:
    with suppress(OSError, UnicodeError):
        return [str(answer[4][0]) for answer in socket.getaddrinfo(host.strip("[]"), None)]
    return []
