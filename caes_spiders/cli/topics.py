"""`caes topics`: the user's own topics."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.lessons import add_exchange, teaching
from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import page_named, reading, writing

app = typer.Typer(name="topics")


@app.callback(invoke_without_command=True)
def list_topics(context: typer.Context, as_json: AsJson = False) -> None:
    """List the topics, and add your own."""
    from caes_spiders.store.lessons.topics import topic_texts

    if context.invoked_subcommand:
        return
    with reading() as connection:
        listed = topic_texts(connection)
    if as_json:
        print_json(listed)
    else:
        print_table(
            ["Topic", "Your keywords"], ([name, ", ".join(texts)[:100]] for name, texts in listed.items())
        )


@app.command("add")
def add_topic(
    name: str,
    keywords: Annotated[list[str] | None, Argument(help="Words and phrases that mark it.")] = None,
    page: Annotated[list[str] | None, Option(help="A stored page that is an example of it.")] = None,
) -> None:
    """Add a topic, or more to one, from keywords or example pages."""
    from caes_spiders.store.lessons.topics import add_topic

    phrases = [phrase for entry in keywords or () for phrase in entry.split(",")]
    with writing() as connection:
        name = add_topic(connection, name, phrases, [*map(page_named, page or ())])
    say(f"Later crawls know the topic {name}.")


@app.command("remove")
def remove_topic(name: str) -> None:
    """Remove a topic of yours, with its patterns and the corrections to it."""
    from caes_spiders.teach.corrections import remove_topic

    with teaching() as (database, base):
        removed = remove_topic(database, base, name)
    gone = f" Its patterns ({removed.patterns}) and corrections ({removed.corrections}) went with it."
    say(f"Removed {name}.{gone * any(removed)}")


add_exchange(app, "topics")
