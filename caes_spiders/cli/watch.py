"""`caes watch`: crawls that repeat, and tell of what changed."""

import json
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from caes_spiders.cli.changes import print_changes
from caes_spiders.cli.crawl_options import crawl_with, stored_options, with_crawl_options
from caes_spiders.cli.output import AsJson, Limit, print_json, print_table, say, shown
from caes_spiders.cli.stored import MAX_NUMBER, reading, writing
from caes_spiders.schema.errors import CaesError

watch = typer.Typer(name="watch")

Name = Annotated[str, Argument(help="The watch's name.", show_default=False)]


@watch.callback(invoke_without_command=True)
def list_watches(context: typer.Context, as_json: AsJson = False) -> None:
    """List, add and run watches: crawls that repeat, and send an alert when an offer changes."""
    if context.invoked_subcommand:
        return
    from caes_spiders.services.watching.messages import watch_in_words
    from caes_spiders.store.watches import list_watches

    with reading() as connection:
        watches = list_watches(connection)
    if as_json:
        print_json(watches)
        return
    described = [watch_in_words(one) for one in watches]
    rows = ([one["name"], *words.values()] for one, words in zip(watches, described, strict=True))
    print_table(
        ["Watch", *(described[0] if described else ())],
        rows,
        "There is no watch. Add one with `caes watch add`.",
    )


@watch.command()
@with_crawl_options
def add(
    name: Name,
    every: Annotated[str | None, Option(metavar="TIME", help="How often to run: 30m, 6h, 1d.")] = None,
    below: Annotated[str | None, Option(metavar="PRICE", help="Alert when a price comes below this.")] = None,
    drop: Annotated[str | None, Option(metavar="PERCENT", help="Alert when a price falls this much.")] = None,
    back_in_stock: Annotated[bool, Option("--back-in-stock", help="Alert when back in stock.")] = False,
    notify: Annotated[list[str] | None, Option(metavar="APPRISE_URL", help="Where to send alerts.")] = None,
    as_json: AsJson = False,
    **options: Any,
) -> None:
    """Add a watch, with any option of `caes crawl`. By default, any change is worth an alert."""
    from caes_spiders.services.watching.definition import Wishes, define_watch
    from caes_spiders.store.watches import add_watch, read_watch

    wishes = Wishes(every, below, drop, back_in_stock, notify or ())
    definition = define_watch(name, stored_options(options), wishes, str(Path.cwd()))
    with writing() as connection:
        add_watch(connection, definition)
        added = read_watch(connection, definition.name)
    if as_json:
        print_json(added)
    else:
        say(f"Added {definition.name}. `caes watch run` or `caes serve` runs it. A first run sends no alert.")


@watch.command()
def run(
    name: Annotated[str | None, Argument(help="Run this one now; by default, all that are due.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run watches, send their alerts, and list what changed. It prints nothing when nothing did."""
    from caes_spiders.services.watching.delivery import deliver_alerts
    from caes_spiders.services.watching.running import run_watches
    from caes_spiders.store.database import Database

    with closing(Database()) as database:
        turns = run_watches(database, name)
        troubles = deliver_alerts(database)
    changes = [change for turn in turns.values() for change in turn.changes]
    (print_json if as_json else print_changes)(changes)
    for trouble in troubles:
        typer.echo(f"caes: {trouble}", err=True)
    failures = {name: turn.failure for name, turn in turns.items() if turn.failure}
    for name, failure in failures.items():
        typer.echo(f"caes: The watch {name} failed: {shown(failure)}", err=True)
    raise typer.Exit(bool(failures))


@watch.command()
def alerts(
    name: Annotated[str | None, Argument(help="Only this watch's.")] = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Show the latest alerts, and whether they were delivered."""
    from caes_spiders.store.alerts import list_alerts

    with reading() as connection:
        listed = list_alerts(connection, name, limit)
    if as_json:
        print_json(listed)
        return
    for alert in listed:
        typer.secho(f"{shown(alert['title'])} ({alert['created_at'][:16].replace('T', ' ')} UTC)", bold=True)
        deliveries = [f"To {one['to']}: {one['state']}." for one in alert["deliveries"]]
        if any(one["state"] == "unconfirmed" for one in alert["deliveries"]):
            deliveries.append(f"If it has not arrived, `caes watch resend {alert['id']}` sends it again.")
        for line in (*filter(None, alert["body"].splitlines()), *deliveries, ""):
            say(line)
    if not listed:
        say("There has been no alert.")


@watch.command()
def resend(
    alert: Annotated[int, Argument(min=1, max=MAX_NUMBER, help="Its number, from `caes watch alerts`.")],
) -> None:
    """Send an alert again to the addresses that did not confirm it."""
    from caes_spiders.services.watching.delivery import deliver_alerts
    from caes_spiders.store.alerts import resend_alert
    from caes_spiders.store.database import Database

    with closing(Database()) as database:
        with database.write() as connection:
            resend_alert(connection, alert)
        if troubles := deliver_alerts(database):
            raise CaesError(" ".join(troubles))
    say("Sent.")


@watch.command()
def pause(name: Name) -> None:
    """Leave a watch out of the schedule."""
    set_paused(name, paused=True)


@watch.command()
def resume(name: Name) -> None:
    """Take a paused watch into the schedule again."""
    set_paused(name, paused=False)


def set_paused(name: str, *, paused: bool) -> None:
    from caes_spiders.store.watches import pause_watch

    with writing() as connection:
        pause_watch(connection, name, paused=paused)
    say(f"{'Paused' if paused else 'Resumed'} {name}.")


@watch.command()
def remove(name: Name) -> None:
    """Remove a watch and its alerts. Its runs stay."""
    from caes_spiders.store.watches import remove_watch

    with writing() as connection:
        remove_watch(connection, name)
    say(f"Removed {name}.")


@watch.command(hidden=True)
def crawl() -> None:
    """Crawl with the options that a watch writes to standard input, where no other user can read them."""
    crawl_with(json.load(sys.stdin))
