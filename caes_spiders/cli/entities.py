"""`caes entities`: the people, organisations, places, brands and products that CaES looks for."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.lessons import add_exchange, say_taught
from caes_spiders.cli.output import AsJson, Limit, print_answer
from caes_spiders.cli.workspace import caes

app = typer.Typer(name="entities")

TYPES = "person, organisation, place, brand or product"


@app.callback(invoke_without_command=True)
def list_entities(
    context: typer.Context,
    kind: Annotated[str | None, Option("--type", help=f"Only this type: {TYPES}.")] = None,
    limit: Limit = 50,
    as_json: AsJson = False,
) -> None:
    """List your own entities and those that stored pages mention, and add more to the dictionary."""
    if context.invoked_subcommand:
        return
    listed = services.vocabulary.entities(caes(), kind, limit)
    rows = (
        [one["name"], one["type"], one["pages"], "yours" * one["own"], ", ".join(one["aliases"])]
        for one in listed
    )
    print_answer(listed, as_json, ["Entity", "Type", "Pages", "", "Aliases"], rows, "No entity is known yet.")


@app.command()
def add(
    name: str,
    kind: Annotated[str, Argument(metavar="TYPE", help=f"{TYPES.capitalize()}.")],
    aliases: Annotated[list[str] | None, Argument(help="Its other names.")] = None,
) -> None:
    """Name an entity to look for in the text of every page."""
    entity = services.vocabulary.add_entity(caes(), name, kind, aliases)
    say_taught(f"Stored pages and later crawls are searched for {entity.name}.")


@app.command()
def remove(name: str) -> None:
    """Remove an entity of yours."""
    services.vocabulary.remove_entity(caes(), name)
    say_taught(f"Removed {name}.")


add_exchange(app, "entities")
