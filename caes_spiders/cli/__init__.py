"""The `caes` command. Each command calls an operation of `services`, and prints its answer."""

import io
import sys
from typing import Any

import typer
from typer.core import TyperGroup

from caes_spiders.cli import (
    catalogue,
    changes,
    compare,
    crawl,
    currencies,
    entities,
    extract,
    fields,
    knowledge,
    lessons,
    patterns,
    search,
    serve,
    sources,
    teach,
    terms,
    topics,
    watch,
    worker,
)
from caes_spiders.cli.workspace import close_workspace
from caes_spiders.schema.errors import CaesError


class PlainErrors(TyperGroup):
    """Show an error that the user can mend as one message, with no traceback."""

    def invoke(self, ctx: Any) -> Any:
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Pages use more letters than a terminal's code page has.
            sys.stdout.reconfigure(errors="replace")
        try:
            return super().invoke(ctx)
        except CaesError as error:
            typer.echo(f"caes: {error}", err=True)
            raise typer.Exit(1) from error
        finally:
            close_workspace()


app = typer.Typer(
    cls=PlainErrors,
    help="Keywords in, clean structured data out.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for commands in (crawl, extract, compare, changes, search, knowledge, teach, serve, worker, sources, terms):
    app.add_typer(commands.app)
for commands in (catalogue, currencies, fields, patterns, topics, entities, lessons):
    app.add_typer(commands.app)
app.add_typer(watch.watch)
