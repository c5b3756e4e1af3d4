"""`caes lessons`, and the commands of each kind of lesson that export and import it."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument

from caes_spiders import services
from caes_spiders.cli.output import say
from caes_spiders.cli.workspace import caes

app = typer.Typer(name="lessons", help="Export and import all that you have taught.", no_args_is_help=True)

JsonFile = Annotated[Path, Argument(help="A JSON file.")]


def say_taught(text: str) -> None:
    """Say what a lesson did, and how many stored pages it has yet to reach."""
    if text:
        say(text)
    if left := services.lessons.pages_left(caes()):
        later = "They follow while `caes serve` runs, or at once with `caes reanalyse`."
        typer.echo(f"Older stored pages that are still as they were: {left:,}. {later}", err=True)


def add_exchange(commands: typer.Typer, *parts: "services.lessons.Part") -> None:
    """Give a group of commands `export`, for these parts, and `import`."""

    @commands.command(help=f"Write your {', '.join(parts)} to a file.")
    def export(file: JsonFile) -> None:
        services.lessons.export_file(caes(), file, [*parts])
        say(f"Wrote {file}.")

    @commands.command("import")
    def import_(file: JsonFile) -> None:
        """Add what an exported file holds."""
        counts = services.lessons.import_file(caes(), file)
        listed = ", ".join(f"{part} {count}" for part, count in counts.items() if count)
        say_taught(f"Imported: {listed or 'nothing'}.")


add_exchange(app, "fields", "patterns", "corrections", "topics", "entities")
