"""Alerts, and the outbox in which each waits until its address has taken it."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row, insert, select, update

from caes_spiders.schema.change import Change
from caes_spiders.schema.errors import NotStoredError
from caes_spiders.schema.watch import Alert, Delivery, DeliveryState
from caes_spiders.store import tables as t
from caes_spiders.store.bulk import add, amend
from caes_spiders.store.watches import watch_row

# The server's wait after a failed delivery doubles from the first of these up to the second.
FIRST_WAIT, LONGEST_WAIT = timedelta(seconds=10), timedelta(hours=1)
MAX_DOUBLINGS = 20
SEND_TIMEOUT = timedelta(minutes=2)


class Message(NamedTuple):
    title: str
    body: str
    changes: Sequence[Change] = ()


class Envelope(NamedTuple):
    """A message, or a part of one, for one recipient."""

    message: Message
    address: str
    shown: str
    recipient: int | None = None
    """The number of one of the address's recipients, where it has several."""


class Outgoing(NamedTuple):
    id: int
    envelope: Envelope
    is_trusted: bool
    is_due: bool
    """Its wait after the last failure is over."""


def add_alert(
    connection: Connection, name: str, run_id: int | None, message: Message, envelopes: Iterable[Envelope]
) -> None:
    """Keep an alert, and put its envelopes in the outbox."""
    alert = {"watch_id": watch_row(connection, name).id, "run_id": run_id, "created_at": t.now()}
    alert_id = connection.scalar(insert(t.alerts).values(alert | message._asdict()).returning(t.alerts.c.id))
    waiting = {"alert_id": alert_id, "state": "waiting", "attempts": 0}
    rows = [
        waiting
        | {"title": part.title, "body": part.body, "address": address, "shown": shown, "recipient": recipient}
        for part, address, shown, recipient in envelopes
    ]
    add(connection, t.deliveries, rows)


def list_alerts(
    connection: Connection, name: str | None = None, limit: int = 20, offset: int = 0
) -> list[Alert]:
    """Return the alerts of one watch or of all, the latest first."""
    chosen = select(t.alerts, t.watches.c.name).join(t.watches).order_by(t.alerts.c.id.desc())
    if name:
        chosen = chosen.where(t.alerts.c.watch_id == watch_row(connection, name).id)
    return [
        Alert(
            id=row.id,
            watch=row.name,
            run=row.run_id,
            title=row.title,
            body=row.body,
            created_at=t.stamp(row.created_at),
            deliveries=deliveries_of(connection, row.id),
        )
        for row in connection.execute(chosen.limit(limit).offset(offset)).all()
    ]


def deliveries_of(connection: Connection, alert_id: int) -> list[Delivery]:
    rows = select(t.deliveries).where(t.deliveries.c.alert_id == alert_id).order_by(t.deliveries.c.id)
    states = dict.fromkeys((row.address, row.shown, state_of(row)) for row in connection.execute(rows))
    return [Delivery(to=shown, state=state) for _, shown, state in states]


def state_of(row: Row[Any]) -> DeliveryState:
    """A delivery that is still under way after its time is up was being sent by a process that was killed."""
    state: DeliveryState = row.state
    return "unconfirmed" if state == "sending" and t.now() - row.tried_at > SEND_TIMEOUT else state


def resend_alert(connection: Connection, alert_id: int) -> None:
    """Put an alert back in the outbox, for each address that may not have got it."""
    rows = connection.execute(select(t.deliveries).where(t.deliveries.c.alert_id == alert_id)).all()
    if not (doubtful := [row.id for row in rows if state_of(row) == "unconfirmed"]):
        raise NotStoredError(f"There is no unconfirmed alert {alert_id}. See `caes watch alerts`.")
    amend(connection, t.deliveries, {row_id: {"state": "waiting", "attempts": 0} for row_id in doubtful})


def read_outbox(connection: Connection) -> list[Outgoing]:
    """Return what has not been delivered, the oldest first."""
    waiting = (
        select(t.deliveries, t.alerts.c.changes, t.watches.c.folder)
        .select_from(t.deliveries.join(t.alerts).join(t.watches))
        .where(t.deliveries.c.state == "waiting")
        .order_by(t.deliveries.c.id)
    )
    outbox = []
    for row in connection.execute(waiting):
        wait = min(FIRST_WAIT * 2 ** min(row.attempts - 1, MAX_DOUBLINGS), LONGEST_WAIT)
        is_due = not row.attempts or row.tried_at + wait <= t.now()
        envelope = Envelope(Message(row.title, row.body, row.changes), row.address, row.shown, row.recipient)
        outbox.append(Outgoing(row.id, envelope, bool(row.folder), is_due))
    return outbox


def begin_delivery(connection: Connection, delivery_id: int) -> bool:
    """Take a delivery for this process. If that is killed midway, the delivery is not repeated."""
    waiting = update(t.deliveries).where(t.deliveries.c.id == delivery_id, t.deliveries.c.state == "waiting")
    begun = waiting.values(state="sending", attempts=t.deliveries.c.attempts + 1, tried_at=t.now())
    return bool(connection.execute(begun).rowcount)


def end_delivery(connection: Connection, delivery_id: int, state: DeliveryState) -> None:
    amend(connection, t.deliveries, {delivery_id: {"state": state, "tried_at": t.now()}})
