"""`caes fields`: teach a field by one example, or correct a product's."""

import sys
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.lessons import add_exchange, say_taught
from caes_spiders.cli.output import AsJson, print_answer, print_json, print_table, say
from caes_spiders.cli.workspace import caes, page_named

app = typer.Typer(name="fields")

Name = Annotated[
    str, Argument(help="Any name; or price, name, stock or another field of a product, to correct it.")
]


@app.callback(invoke_without_command=True)
def list_fields(context: typer.Context, as_json: AsJson = False) -> None:
    """List the fields that you have taught, and teach more."""
    if context.invoked_subcommand:
        return
    statuses = services.fields.statuses(caes())
    rows = (
        [
            one["name"],
            one["site"] or "any",
            one["examples"][-1]["value"][:60],
            f"{one['found']} of {one['pages']} pages",
        ]
        for one in statuses
    )
    print_answer(
        statuses, as_json, ["Field", "Site", "Example", "Found on"], rows, "You have taught no field."
    )
    for notice in () if as_json else services.fields.loss_notices(statuses):
        say(notice)


@app.command()
def teach(
    name: Name,
    page: Annotated[str, Argument(help="A page's URL, a stored page's number, or an HTML file.")],
    value: Annotated[str, Argument(help="The value, as that page shows it.")],
    url: Annotated[str | None, Option(help="The URL that a file was saved from.")] = None,
    only_try: Annotated[bool, Option("--try", help="Show what it would get, and save nothing.")] = False,
    yes: Annotated[bool, Option("--yes", "-y", help="Save without asking.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn where a value stands on one page, and read it from the site's other pages."""
    example = services.fields.Example.model_construct(name=name, value=value)
    taught_on = services.fields.example_page(caes(), page_named(page), url)
    trial = services.fields.try_(caes(), example, page=taught_on)
    if not as_json:
        rows = ([one["value"] or "-", one["was"], one["url"]] for one in trial.pages)
        print_table([trial.name, "Until now", "Page"], rows, "No page of this site is stored to try it on.")
    asks = sys.stdin.isatty() and not yes and not as_json
    saves = not only_try and (not asks or typer.confirm("Save it?", default=True))
    if saves:
        services.fields.teach(caes(), example, page=taught_on)
    if as_json:
        print_json(trial._asdict() | {"saved": saves})
    elif saves:
        say_taught(f"Saved. Crawls of {trial.site or 'any site'} now read {trial.name}.")
    else:
        say("Nothing is saved.")


@app.command()
def remove(
    name: str,
    site: Annotated[str | None, Option(help="Only on this site.")] = None,
    page: Annotated[str | None, Option(help="Only the example on the page at this URL.")] = None,
) -> None:
    """Take a field or a correction back."""
    services.fields.remove(caes(), name, site, page)
    say_taught(f"Removed {name}.")


add_exchange(app, "fields")
