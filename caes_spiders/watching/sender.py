"""Sends one message, as a process of its own: it reads JSON, and exits with 0 if the message was taken.

Apprise's services connect in many ways and may log what they are given. In a process, all of its connections
can be checked, its output discarded, and its time limited.
"""

import json
import sys
from typing import Any

from apprise import Apprise, NotifyFormat, OverflowMode

from caes_spiders.downloads.gate import is_public
from caes_spiders.watching.addresses import service_at


def refuse_private(event: str, arguments: tuple[Any, ...]) -> None:
    """Stop any connection but to a public address, whichever name or redirect led there."""
    if event in ("socket.connect", "socket.sendto"):
        target = arguments[1]
        if not (isinstance(target, tuple) and is_public(target[0])):
            raise PermissionError("The address is not public.")


def send(address: str, title: str, body: str, allow_private: bool) -> bool:
    if not allow_private:
        sys.addaudithook(refuse_private)
    service = service_at(address)
    # A message that is too long for the service would be refused for ever.
    if service.overflow_mode == OverflowMode.UPSTREAM:
        service.overflow_mode = OverflowMode.TRUNCATE
    return bool(Apprise(service).notify(body, title, body_format=NotifyFormat.TEXT))


if __name__ == "__main__":
    sys.exit(0 if send(**json.load(sys.stdin)) else 1)
