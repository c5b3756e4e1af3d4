"""Sends one message, as a job.

Apprise's services connect in many ways and may log what they are given. In a process, all of its connections
can be checked, its output discarded, and its time limited.
"""

import sys
import time
from typing import Any

from caes_spiders.crawling.downloads.gate import is_public
from caes_spiders.schema.watch import DeliveryState
from caes_spiders.services.watching.notify_urls import recipients_of, service_at
from caes_spiders.services.watching.webhooks import ANSWER_TIMEOUT, post_json
from caes_spiders.store.alerts import Envelope


def refuse_private(event: str, arguments: tuple[Any, ...]) -> None:
    """Stop any connection but to a public address, whichever name or redirect led there."""
    if event in ("socket.connect", "socket.sendto"):
        target = arguments[1]
        if not (isinstance(target, tuple) and is_public(target[0])):
            raise PermissionError("The address is not public.")


def send(envelope: Envelope, allow_private: bool) -> DeliveryState:
    from apprise import Apprise, NotifyFormat, OverflowMode

    if not allow_private:
        sys.addaudithook(refuse_private)
    title, body, changes = envelope.message
    if not (service := service_at(envelope.address)):
        payload = {"version": "1.0", "title": title, "message": body, "type": "info", "changes": changes}
        return post_json(envelope.address, payload)
    if envelope.recipient is not None:
        recipients_of(service)[:] = [recipients_of(service)[envelope.recipient]]
    if service.service_name == "JSON":
        service.payload_extras["changes"] = changes
    # A message that is too long for the service would be refused for ever.
    if service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.TRUNCATE
    if service.socket_read_timeout == type(service).socket_read_timeout:
        service.socket_read_timeout = ANSWER_TIMEOUT
    began = time.monotonic()
    if Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT):
        return "sent"
    # Apprise does not tell a refusal from a service that has the message and is slow to say so.
    return "unconfirmed" if time.monotonic() - began >= service.socket_read_timeout else "waiting"
