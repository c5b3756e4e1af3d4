"""`caes terms`: the dictionary by which a search for one word finds another."""

from typing import Annotated

import typer
from typer import Argument

from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.sources import RdfFile
from caes_spiders.cli.stored import reading, writing

app = typer.Typer(name="terms")


@app.callback(invoke_without_command=True)
def terms(context: typer.Context, as_json: AsJson = False) -> None:
    """Show and edit the terminology dictionary."""
    from caes_spiders.store.dictionary import read_dictionary

    if context.invoked_subcommand:
        return
    with reading() as connection:
        entries = read_dictionary(connection)
    if as_json:
        print_json(entries)
    else:
        print_table(
            ["Concept", "Other terms"], ([name, ", ".join(others)] for name, others in entries.items())
        )


@app.command("set")
def set_(
    concept: str, others: Annotated[list[str] | None, Argument(help="With none, it is removed.")] = None
) -> None:
    """Give a concept its other terms."""
    from caes_spiders.store.dictionary import set_concept

    with writing() as connection:
        set_concept(connection, concept, others or ())
    say(f"{concept}: {', '.join(others or ['removed'])}.")


@app.command()
def export(file: RdfFile) -> None:
    """Write the dictionary as SKOS."""
    from caes_spiders.store.ontology.exchange import export_dictionary

    with reading() as connection:
        export_dictionary(connection, file)
    say(f"Wrote {file}.")


@app.command("import")
def import_(file: RdfFile) -> None:
    """Add the concepts of a SKOS file."""
    from caes_spiders.store.ontology.exchange import import_dictionary

    with writing() as connection:
        count = import_dictionary(connection, file)
    say(f"Concepts imported: {count}.")
