"""`caes topics`: the user's own topics."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.lessons import add_exchange, say_taught
from caes_spiders.cli.output import AsJson, print_answer
from caes_spiders.cli.workspace import caes, page_named

app = typer.Typer(name="topics")


@app.callback(invoke_without_command=True)
def list_topics(context: typer.Context, as_json: AsJson = False) -> None:
    """List the topics, and add your own."""
    if context.invoked_subcommand:
        return
    listed = services.vocabulary.topics(caes())
    rows = ([name, ", ".join(texts)[:100]] for name, texts in listed.items())
    print_answer(listed, as_json, ["Topic", "Your keywords"], rows)


@app.command("add")
def add_topic(
    name: str,
    keywords: Annotated[list[str] | None, Argument(help="Words and phrases that mark it.")] = None,
    page: Annotated[list[str] | None, Option(help="A stored page that is an example of it.")] = None,
) -> None:
    """Add a topic, or more to one, from keywords or example pages."""
    phrases = [phrase for entry in keywords or () for phrase in entry.split(",")]
    added = services.vocabulary.add_topic(caes(), name, phrases, [*map(page_named, page or ())])
    say_taught(f"Stored pages and later crawls know the topic {added.name}.")


@app.command("remove")
def remove_topic(name: str) -> None:
    """Remove a topic of yours, with its patterns and the corrections to it."""
    removed = services.vocabulary.remove_topic(caes(), name)
    gone = f" Its patterns ({removed.patterns}) and corrections ({removed.corrections}) went with it."
    say_taught(f"Removed {name}.{gone * any(removed)}")


add_exchange(app, "topics")
