"""Filling the outbox, and emptying it."""

from collections.abc import Iterator, Mapping
from functools import partial
from subprocess import DEVNULL
from typing import Any

from sqlalchemy import Connection

from caes_spiders.crawling.jobs import Job, JobDiedError
from caes_spiders.schema.watch import DeliveryState
from caes_spiders.services.watching import sender
from caes_spiders.services.watching.messages import in_parts
from caes_spiders.services.watching.notify_urls import allows_private_hosts, recipients_of, service_at
from caes_spiders.store.alerts import (
    SEND_TIMEOUT,
    Envelope,
    Message,
    Outgoing,
    add_alert,
    begin_delivery,
    end_delivery,
    read_outbox,
)
from caes_spiders.store.database import Database
from caes_spiders.store.watches import watch_row

# Characters that a service may put around the title.
TITLE_MARKUP = 20
TROUBLES = {
    "waiting": "An alert could not be delivered to {}. It is kept, and sent later.",
    "unconfirmed": "{} did not confirm an alert, which may have arrived. `caes watch resend` sends it again.",
}


def post(connection: Connection, name: str, run_id: int | None, message: Message) -> None:
    """Keep an alert, and put it in the outbox."""
    add_alert(connection, name, run_id, message, envelopes_for(message, watch_row(connection, name).notify))


def envelopes_for(message: Message, urls: Mapping[str, str]) -> Iterator[Envelope]:
    """Yield each part for each recipient, so that one that fails is all that is sent again."""
    for url, shown in urls.items():
        service = service_at(url)
        parts = (
            in_parts(message, partial(fits, service))
            if service and service.service_name != "JSON"
            else [message]
        )
        count = len(recipients_of(service))
        for number in range(count) if count > 1 else [None]:
            named = shown if number is None else f"{shown} (recipient {number + 1})"
            yield from (Envelope(part, url, named, number) for part in parts)


def fits(service: Any, message: Message) -> bool:
    """A service's limit counts the text as Apprise escapes it."""
    from apprise import NotifyFormat
    from apprise.conversion import convert_between

    text = f"{message.title}\n{message.body}"
    escaped = convert_between(NotifyFormat.TEXT, service.resolve_format(NotifyFormat.TEXT), text)  # type: ignore[no-untyped-call]
    has_room = not 0 < service.body_max_line_count <= text.count("\n")
    return bool(has_room and len(escaped) + text.count("\n") + TITLE_MARKUP <= service.body_maxlen)


def deliver_alerts(database: Database, *, only_due: bool = False) -> list[str]:
    """Send what waits, to each recipient in order. Return a sentence for each that did not take it."""
    with database.read() as connection:
        outbox = read_outbox(connection)
    held, troubles = set(), []
    for outgoing in outbox:
        recipient = outgoing.envelope.address, outgoing.envelope.recipient
        if recipient in held or (only_due and not outgoing.is_due) or not begin(database, outgoing):
            held.add(recipient)
            continue
        state = send(outgoing.envelope, is_trusted=outgoing.is_trusted)
        with database.write() as connection:
            end_delivery(connection, outgoing.id, state)
        if state != "sent":
            held.add(recipient)
            troubles.append(TROUBLES[state].format(outgoing.envelope.shown))
    return troubles


def begin(database: Database, outgoing: Outgoing) -> bool:
    with database.write() as connection:
        return begin_delivery(connection, outgoing.id)


def send(envelope: Envelope, *, is_trusted: bool) -> DeliveryState:
    allow_private = is_trusted or allows_private_hosts()
    # Through a proxy, the sender could not tell where a connection leads.
    environment = {} if allow_private else {"no_proxy": "*"}
    call = partial(sender.send, envelope, allow_private)
    try:
        job = Job(call, environment=environment, log=DEVNULL)
    except OSError:
        return "waiting"
    try:
        return job.answer.result(SEND_TIMEOUT.total_seconds())
    except (TimeoutError, JobDiedError):
        job.stop()
        # Status 1 is a crash, which comes before anything is sent.
        return "waiting" if job.process.returncode == 1 else "unconfirmed"
