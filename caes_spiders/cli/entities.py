"""`caes entities`: the people, organisations, places, brands and products that CaES looks for."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.lessons import add_exchange, teaching
from caes_spiders.cli.output import AsJson, Limit, print_json, print_table, say
from caes_spiders.cli.stored import reading, writing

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
    from caes_spiders.store.entities import list_entities

    if context.invoked_subcommand:
        return
    with reading() as connection:
        listed = list_entities(connection, limit, kind)
    if as_json:
        print_json(listed)
    else:
        rows = (
            [one["name"], one["type"], one["pages"], "yours" * one["own"], ", ".join(one["aliases"])]
            for one in listed
        )
        print_table(["Entity", "Type", "Pages", "", "Aliases"], rows, "No entity is known yet.")


@app.command()
def add(
    name: str,
    kind: Annotated[str, Argument(metavar="TYPE", help=f"{TYPES.capitalize()}.")],
    aliases: Annotated[list[str] | None, Argument(help="Its other names.")] = None,
) -> None:
    """Name an entity to look for in the text of every page."""
    from caes_spiders.store.entities import add_entity

    with writing() as connection:
        entity = add_entity(connection, name, kind, aliases or ())
    say(f"Later crawls look for {entity.name}. `caes reanalyse` looks in the stored pages.")


@app.command()
def remove(name: str) -> None:
    """Remove an entity of yours."""
    from caes_spiders.teach.corrections import remove_entity

    with teaching() as (database, base):
        remove_entity(database, base, name)
    say(f"Removed {name}.")


add_exchange(app, "entities")
