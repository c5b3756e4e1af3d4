"""`caes lessons`, and the commands of each kind of lesson that export and import it."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument

from caes_spiders.cli.output import say
from caes_spiders.cli.stored import reading
from caes_spiders.schema.profile import Profile

if TYPE_CHECKING:
    from caes_spiders.store.database import Database

app = typer.Typer(name="lessons", help="Export and import all that you have taught.", no_args_is_help=True)

JsonFile = Annotated[Path, Argument(help="A JSON file.")]


@contextmanager
def teaching() -> Iterator[tuple["Database", Profile]]:
    """Yield the knowledge base, and the options that the settings give for analysing its pages again."""
    from caes_spiders.settings.configuration import read_configuration
    from caes_spiders.store.database import Database
    from caes_spiders.store.user_profile import profile_for

    with closing(Database()) as database:
        yield database, profile_for(read_configuration(), None)


def add_exchange(commands: typer.Typer, *parts: str) -> None:
    """Give a group of commands `export`, for these parts, and `import`."""

    @commands.command(help=f"Write your {', '.join(parts)} to a file.")
    def export(file: JsonFile) -> None:
        from caes_spiders.export.drafts import replacing_text
        from caes_spiders.teach.exchange import export_lessons

        with reading() as connection, replacing_text(file) as written:
            written.write(export_lessons(connection, parts).model_dump_json(indent=1, exclude_defaults=True))
        say(f"Wrote {file}.")

    @commands.command("import")
    def import_(file: JsonFile) -> None:
        """Add what an exported file holds."""
        from caes_spiders.teach.exchange import import_lessons, parse_lessons
        from caes_spiders.text.user_files import read_text

        lessons = parse_lessons(read_text(file), str(file))
        with teaching() as (database, base):
            counts = import_lessons(database, base, lessons)
        listed = ", ".join(f"{part} {count}" for part, count in counts.items() if count)
        say(f"Imported: {listed or 'nothing'}.")


add_exchange(app, "fields", "patterns", "corrections", "topics", "entities")
