"""`caes patterns`: the user's patterns, which find attributes in running text."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.lessons import add_exchange, say_taught
from caes_spiders.cli.output import AsJson, print_answer, print_json, print_table, say
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.inputs import MAX_ID

app = typer.Typer(name="patterns")

Expression = Annotated[
    str, Argument(help="An RE2 expression. Its first group, or else all of it, is the value.")
]
Topic = Annotated[str | None, Option(help="Only for pages on this topic.")]
SHOWN_MISTAKES = 10


@app.callback(invoke_without_command=True)
def list_patterns(context: typer.Context, as_json: AsJson = False) -> None:
    """List, try, learn and add patterns that find attributes in running text."""
    if context.invoked_subcommand:
        return
    listed = services.vocabulary.patterns(caes())
    rows = ([row["id"], row["topic"] or "any", row["name"], row["expression"]] for row in listed)
    print_answer(
        listed, as_json, ["Number", "Topic", "Attribute", "Expression"], rows, "You have added no pattern."
    )


@app.command("try")
def try_pattern(expression: Expression, topic: Topic = None) -> None:
    """Show what a pattern finds in the stored pages, without saving it."""
    found = services.vocabulary.try_pattern(caes(), expression, topic)
    print_table(
        ["Value", "Page"], ([one["value"], one["url"]] for one in found), "It matches no stored page."
    )


@app.command()
def learn(
    file: Annotated[
        Path | None, Argument(help="A CSV file with a value and wanted or unwanted in each row.")
    ] = None,
    wanted: Annotated[list[str] | None, Option(help="A value to find. May be repeated.")] = None,
    unwanted: Annotated[list[str] | None, Option(help="A value to leave. May be repeated.")] = None,
    start: Annotated[str | None, Option(help="An expression to improve.")] = None,
    save: Annotated[str | None, Option(metavar="ATTRIBUTE", help="Save the pattern under this name.")] = None,
    topic: Topic = None,
    as_json: AsJson = False,
) -> None:
    """Search for a pattern that finds the wanted values and leaves the unwanted."""
    learned = services.vocabulary.learn_pattern(caes(), wanted or [], unwanted, start, file=file)
    if save is not None:
        services.vocabulary.add_pattern(caes(), save, learned.expression, topic)
    if as_json:
        print_json(learned)
    else:
        print_learned(learned)
        say_taught(
            f"Stored pages and later crawls are searched for {save}."
            if save
            else "Nothing is saved: add --save ATTRIBUTE."
        )


def print_learned(learned: "services.vocabulary.LearnedPattern") -> None:
    typer.echo(learned.expression)
    scores = {"The starting expression": learned.start, "Learned, on held-out examples": learned.held_out}
    rows = (
        [name, "-" if score.precision is None else f"{score.precision:.2f}", f"{score.recall:.2f}"]
        for name, score in scores.items()
        if score
    )
    print_table([f"{learned.wanted} wanted, {learned.unwanted} unwanted", "Precision", "Recall"], rows)
    for heading, values in (("It misses", learned.missed), ("It still finds", learned.wrongly_found)):
        if values:
            say(f"{heading}: {'; '.join(values[:SHOWN_MISTAKES])}")
    if not learned.unwanted:
        say("With no unwanted values, the precision says nothing.")


@app.command("add")
def add_pattern(attribute: str, expression: Expression, topic: Topic = None) -> None:
    """Save a pattern for later crawls."""
    services.vocabulary.add_pattern(caes(), attribute, expression, topic)
    say_taught(f"Stored pages and later crawls are searched for {attribute}.")


@app.command("remove")
def remove_pattern(number: Annotated[int, Argument(min=1, max=MAX_ID)]) -> None:
    """Remove a pattern."""
    services.vocabulary.remove_pattern(caes(), number)
    say_taught(f"Removed pattern {number}.")


add_exchange(app, "patterns")
