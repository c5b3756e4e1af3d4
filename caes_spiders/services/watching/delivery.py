"""Emptying the outbox."""

from functools import partial
from subprocess import DEVNULL

from caes_spiders.crawling.jobs import Job, JobDiedError
from caes_spiders.schema.watch import DeliveryState
from caes_spiders.services.watching import sender
from caes_spiders.services.watching.addresses import allows_private_hosts
from caes_spiders.store.alerts import SEND_TIMEOUT, Outgoing, begin_delivery, end_delivery, read_outbox
from caes_spiders.store.database import Database

TROUBLES = {
    "waiting": "An alert could not be delivered to {}. It is kept, and sent later.",
    "unconfirmed": "{} did not confirm an alert, which may have arrived. `caes watch resend` sends it again.",
}


def deliver_alerts(database: Database, *, only_due: bool = False) -> list[str]:
    """Send what waits, to each address in order. Return a sentence for each that did not take it."""
    with database.read() as connection:
        outbox = read_outbox(connection)
    held, troubles = set(), []
    for outgoing in outbox:
        if outgoing.address in held or (only_due and not outgoing.is_due) or not begin(database, outgoing):
            held.add(outgoing.address)
            continue
        state = send(outgoing)
        with database.write() as connection:
            end_delivery(connection, outgoing.id, state)
        if state != "sent":
            held.add(outgoing.address)
            troubles.append(TROUBLES[state].format(outgoing.shown))
    return troubles


def begin(database: Database, outgoing: Outgoing) -> bool:
    with database.write() as connection:
        return begin_delivery(connection, outgoing.id)


def send(outgoing: Outgoing) -> DeliveryState:
    allow_private = outgoing.is_trusted or allows_private_hosts()
    # Through a proxy, the sender could not tell where a connection leads.
    environment = {} if allow_private else {"no_proxy": "*"}
    call = partial(sender.send, outgoing.address, *outgoing.message, allow_private)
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
