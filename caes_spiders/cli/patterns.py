"""`caes patterns`: the user's patterns, which find attributes in running text."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.lessons import add_exchange
from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import MAX_NUMBER, reading, writing

if TYPE_CHECKING:
    from caes_spiders.teach.patterns.learning import LearnedPattern

app = typer.Typer(name="patterns")

Expression = Annotated[
    str, Argument(help="An RE2 expression. Its first group, or else all of it, is the value.")
]
Topic = Annotated[str | None, Option(help="Only for pages on this topic.")]
SHOWN_MISTAKES = 10


@app.callback(invoke_without_command=True)
def list_patterns(context: typer.Context, as_json: AsJson = False) -> None:
    """List, try, learn and add patterns that find attributes in running text."""
    from caes_spiders.store.lessons.patterns import list_patterns

    if context.invoked_subcommand:
        return
    with reading() as connection:
        listed = list_patterns(connection)
    if as_json:
        print_json(listed)
    else:
        rows = ([row["id"], row["topic"] or "any", row["name"], row["expression"]] for row in listed)
        print_table(["Number", "Topic", "Attribute", "Expression"], rows, "You have added no pattern.")


@app.command("try")
def try_pattern(expression: Expression, topic: Topic = None) -> None:
    """Show what a pattern finds in the stored pages, without saving it."""
    from caes_spiders.store.lessons.patterns import try_pattern

    with reading() as connection:
        found = try_pattern(connection, topic, expression)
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
    from caes_spiders.store.lessons.patterns import add_pattern
    from caes_spiders.teach.patterns.examples import VERDICT_CELL, read_examples
    from caes_spiders.teach.patterns.learning import learn_pattern
    from caes_spiders.text.user_files import read_table

    good, bad = read_examples(read_table(file, VERDICT_CELL), str(file)) if file else ([], [])
    learned = learn_pattern(good + (wanted or []), bad + (unwanted or []), start)
    if save is not None:
        with writing() as connection:
            add_pattern(connection, topic, save, learned.expression)
    if as_json:
        print_json(asdict(learned))
    else:
        print_learned(learned)
        say(f"Later crawls look for {save}." if save else "Nothing is saved: add --save ATTRIBUTE.")


def print_learned(learned: "LearnedPattern") -> None:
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
    from caes_spiders.store.lessons.patterns import add_pattern

    with writing() as connection:
        add_pattern(connection, topic, attribute, expression)
    say(f"Later crawls look for {attribute}.")


@app.command("remove")
def remove_pattern(number: Annotated[int, Argument(min=1, max=MAX_NUMBER)]) -> None:
    """Remove a pattern."""
    from caes_spiders.store.lessons.patterns import remove_pattern

    with writing() as connection:
        remove_pattern(connection, number)
    say(f"Removed pattern {number}.")


add_exchange(app, "patterns")
