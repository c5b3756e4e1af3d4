"""Emptying the outbox."""

import json
import os
import subprocess
import sys

from caes_spiders.knowledge.alerts import Outgoing, begin_delivery, end_delivery, read_outbox
from caes_spiders.knowledge.database import Database
from caes_spiders.watching.addresses import allows_private_hosts

SEND_TIMEOUT = 120


def deliver_alerts(database: Database, *, only_due: bool = False) -> list[str]:
    """Send what waits, to each address in order. Return, as they may be shown, those that did not take it."""
    with database.read() as connection:
        outbox = read_outbox(connection)
    held, failed = set(), []
    for outgoing in outbox:
        if outgoing.address in held or (only_due and not outgoing.is_due) or not begin(database, outgoing):
            held.add(outgoing.address)
            continue
        is_sent = send(outgoing)
        with database.write() as connection:
            end_delivery(connection, outgoing.id, is_sent=is_sent)
        if not is_sent:
            held.add(outgoing.address)
            failed.append(outgoing.shown)
    return failed


def begin(database: Database, outgoing: Outgoing) -> bool:
    with database.write() as connection:
        return begin_delivery(connection, outgoing.id)


def send(outgoing: Outgoing) -> bool:
    allow_private = outgoing.is_trusted or allows_private_hosts()
    # Through a proxy, the sender could not tell where a connection leads.
    environment = os.environ | ({} if allow_private else {"no_proxy": "*"})
    given = json.dumps(
        {"address": outgoing.address, "allow_private": allow_private, **outgoing.message._asdict()}
    )
    command = [sys.executable, "-P", "-m", f"{__package__}.sender"]
    try:
        done = subprocess.run(
            command,
            input=given.encode(),
            capture_output=True,
            env=environment,
            timeout=SEND_TIMEOUT,
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0
