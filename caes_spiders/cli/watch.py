"""`caes watch`: crawls that repeat, and tell of what changed."""

from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument

from caes_spiders import services
from caes_spiders.cli.changes import print_changes
from caes_spiders.cli.crawl import Keywords
from caes_spiders.cli.flags import with_flags
from caes_spiders.cli.output import AsJson, Limit, print_answer, print_json, say, shown
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import MAX_ID
from caes_spiders.schema.options import LocalWatch, LocalWatchEdit

watch = typer.Typer(name="watch")

Name = Annotated[str, Argument(help="The watch's name.", show_default=False)]


@watch.callback(invoke_without_command=True)
def list_watches(context: typer.Context, as_json: AsJson = False) -> None:
    """List, add and run watches: crawls that repeat, and send an alert when an offer changes."""
    if context.invoked_subcommand:
        return
    watches = services.watches.listed(caes())
    described = [{"Watch": one["name"], **services.watches.watch_in_words(one)} for one in watches]
    headings, rows = [*described[0]] if described else [], ([*one.values()] for one in described)
    print_answer(watches, as_json, headings, rows, "There is no watch. Add one with `caes watch add`.")


@watch.command()
@with_flags(LocalWatch)
def add(name: Name, q: Keywords = "", as_json: AsJson = False, **given: Any) -> None:
    """Add a watch, with any option of `caes crawl`. By default, any change is worth an alert."""
    added = services.watches.add(
        caes(), LocalWatch.of(given | {"name": name, "q": q}), folder=str(Path.cwd())
    )
    if as_json:
        print_json(added)
    else:
        say(f"Added {added['name']}. `caes watch run` or `caes serve` runs it. A first run only takes note.")


@watch.command()
@with_flags(LocalWatchEdit)
def edit(name: Name, q: Keywords = "", as_json: AsJson = False, **given: Any) -> None:
    """Change a watch, with any option of `add`. It keeps its other options, its history and its alerts."""
    emptied = [option for option, value in given.items() if value in ("", [""])]
    options = {option: value for option, value in given.items() if value and option not in emptied}
    options |= {"q": q, "unset": [*options.get("unset", ()), *emptied]}
    edited = services.watches.edit(caes(), name, LocalWatchEdit.of(options), folder=str(Path.cwd()))
    if as_json:
        print_json(edited)
    else:
        say(f"Changed {name}.")


@watch.command()
def test(name: Name) -> None:
    """Send a test message to a watch's URLs."""
    deliveries = services.watches.test(caes(), name)
    for one in deliveries:
        say(f"To {one['to']}: {'not taken' if one['state'] == 'waiting' else one['state']}.")
    raise typer.Exit(any(one["state"] != "sent" for one in deliveries))


@watch.command()
def run(
    name: Annotated[str | None, Argument(help="Run this one now; by default, all that are due.")] = None,
    as_json: AsJson = False,
) -> None:
    """Run watches, send their alerts, and list what changed. It prints nothing when nothing did."""
    turns, troubles = services.watches.run(caes(), name), services.watches.deliver(caes())
    print_changes([change for turn in turns.values() for change in turn.changes], as_json)
    for trouble in troubles:
        typer.echo(f"caes: {trouble}", err=True)
    for watched, turn in turns.items():
        if turn.failure:
            state = "failed" if turn.health == "failing" else "is degraded"
            typer.echo(f"caes: The watch {watched} {state}: {shown(turn.failure)}", err=True)
    raise typer.Exit(any(turn.health == "failing" for turn in turns.values()))


@watch.command()
def alerts(
    name: Annotated[str | None, Argument(help="Only this watch's.")] = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Show the latest alerts, and whether they were delivered."""
    listed = services.watches.alerts(caes(), limit, watch=name)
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
    alert: Annotated[int, Argument(min=1, max=MAX_ID, help="Its number, from `caes watch alerts`.")],
) -> None:
    """Send an alert again to the URLs that did not confirm it."""
    services.watches.resend(caes(), alert)
    if troubles := services.watches.deliver(caes()):
        raise CaesError(" ".join(troubles))
    say("Sent.")


@watch.command()
def pause(name: Name) -> None:
    """Leave a watch out of the schedule."""
    services.watches.pause(caes(), name)
    say(f"Paused {name}.")


@watch.command()
def resume(name: Name) -> None:
    """Take a paused watch into the schedule again."""
    services.watches.resume(caes(), name)
    say(f"Resumed {name}.")


@watch.command()
def remove(name: Name) -> None:
    """Remove a watch and its alerts. Its runs stay."""
    services.watches.remove(caes(), name)
    say(f"Removed {name}.")
