"""Watches and their alerts."""

from typing import TYPE_CHECKING

from caes_spiders.schema.errors import CaesError, about
from caes_spiders.schema.inputs import Id, Text
from caes_spiders.schema.options import NewWatch, WatchEdit
from caes_spiders.schema.watch import Alert, Delivery, Watch
from caes_spiders.services.client_limits import check_limits
from caes_spiders.services.watching.definition import define_watch, edited_watch
from caes_spiders.services.watching.delivery import deliver_alerts, envelopes_for, send
from caes_spiders.services.watching.messages import watch_in_words as watch_in_words
from caes_spiders.services.watching.turn import Turn, run_watches
from caes_spiders.services.workspace import Workspace
from caes_spiders.store import alerts as stored_alerts
from caes_spiders.store import watches
from caes_spiders.store.alerts import Message

if TYPE_CHECKING:
    from caes_spiders.services.server import Server


def add(caes: Workspace, options: NewWatch, *, folder: str | None = None, paused: bool = False) -> Watch:
    """Add a watch. A server runs it at once, and then on its schedule."""
    if not folder:
        check_limits(options)
    definition = define_watch(options, folder)
    with caes.database.write() as connection, about("name"):
        watches.add_watch(connection, definition)
        watches.pause_watch(connection, definition.name, paused=paused)
    return read(caes, definition.name)


def edit(caes: Workspace, name: Text, options: WatchEdit, *, folder: str | None = None) -> Watch:
    """Change some of a watch's options. It keeps its history and its alerts."""
    if not folder:
        check_limits(options)
    caes.write(watches.change_watch, edited_watch(caes.read(watches.read_definition, name), options, folder))
    return read(caes, name)


def test(caes: Workspace, name: Text) -> list[Delivery]:
    """Send a test message to each of a watch's recipients, and say how that went. It is not tried again."""
    watch = caes.read(watches.read_definition, name)
    if not watch.notify:
        raise CaesError(f"The watch {name!r} has no URL to send to. Give it one with `notify`.")
    message = Message(f"{name}: a test", "Alerts of this watch will arrive here.")
    return [
        Delivery(to=one.shown, state=send(one, is_trusted=bool(watch.folder)))
        for one in envelopes_for(message, watch.notify)
    ]


def listed(caes: Workspace) -> list[Watch]:
    """The watches, by name."""
    return caes.read(watches.list_watches)


def read(caes: Workspace, name: Text) -> Watch:
    """One watch."""
    return caes.read(watches.read_watch, name)


def start(caes: "Server", name: Text) -> Watch:
    """Run a watch now. Poll it until `status` is not running."""
    caes.scheduler.run_now(name)
    return read(caes, name)


def run(caes: Workspace, name: str | None = None) -> dict[str, Turn]:
    """Run one watch or all that are due, and return once they have ended."""
    return run_watches(caes.database, name)


def deliver(caes: Workspace) -> list[str]:
    """Send what waits in the outbox. Return a sentence for each URL that did not take it."""
    return deliver_alerts(caes.database)


def pause(caes: Workspace, name: Text) -> Watch:
    """Leave a watch out of the schedule."""
    caes.write(watches.pause_watch, name, paused=True)
    return read(caes, name)


def resume(caes: Workspace, name: Text) -> Watch:
    """Take a paused watch into the schedule again."""
    caes.write(watches.pause_watch, name, paused=False)
    return read(caes, name)


def remove(caes: Workspace, name: Text) -> None:
    """Remove a watch and its alerts. Its runs stay."""
    caes.write(watches.remove_watch, name)


def alerts(caes: Workspace, limit: int, offset: int = 0, watch: Text | None = None) -> list[Alert]:
    """The alerts of one watch or of all, the latest first."""
    return caes.read(stored_alerts.list_alerts, watch, limit, offset)


def resend(caes: Workspace, id: Id) -> None:
    """Send an alert again to the URLs for which it is `unconfirmed`."""
    caes.write(stored_alerts.resend_alert, id)
