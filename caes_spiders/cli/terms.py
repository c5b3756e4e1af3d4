"""`caes terms`: the dictionary by which a search for one word finds another."""

from typing import Annotated

import typer
from typer import Argument

from caes_spiders import services
from caes_spiders.cli.output import AsJson, print_answer, say
from caes_spiders.cli.sources import RdfFile
from caes_spiders.cli.workspace import caes

app = typer.Typer(name="terms")


@app.callback(invoke_without_command=True)
def terms(context: typer.Context, as_json: AsJson = False) -> None:
    """Show and edit the terminology dictionary."""
    if context.invoked_subcommand:
        return
    entries = services.sources.terms(caes())
    rows = ([name, ", ".join(others)] for name, others in entries.items())
    print_answer(entries, as_json, ["Concept", "Other terms"], rows)


@app.command("set")
def set_(
    concept: str, others: Annotated[list[str] | None, Argument(help="With none, it is removed.")] = None
) -> None:
    """Give a concept its other terms."""
    services.sources.set_terms(caes(), concept, others or [])
    say(f"{concept}: {', '.join(others or ['removed'])}.")


@app.command()
def export(file: RdfFile) -> None:
    """Write the dictionary as SKOS."""
    services.sources.export_terms(caes(), str(file))
    say(f"Wrote {file}.")


@app.command("import")
def import_(file: RdfFile) -> None:
    """Add the concepts of a SKOS file."""
    say(f"Concepts imported: {services.sources.import_terms(caes(), file)}.")
