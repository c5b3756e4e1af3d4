"""`caes topics` and `caes patterns`: the user's own topics, and attribute patterns for topics."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import MAX_NUMBER, page_named, reading, writing

topics = typer.Typer(name="topics")
patterns = typer.Typer(name="patterns")

Expression = Annotated[
    str, Argument(help="An RE2 expression. Its first group, or else all of it, is the value.")
]
Topic = Annotated[str | None, Option(help="Only for pages on this topic.")]


@topics.callback(invoke_without_command=True)
def list_topics(context: typer.Context, as_json: AsJson = False) -> None:
    """List the topics, and add your own."""
    from caes_spiders.knowledge.lessons import all_topics, own_topics

    if context.invoked_subcommand:
        return
    with reading() as connection:
        listed = {name: list[str]() for name in all_topics(connection)} | own_topics(connection)
    if as_json:
        print_json(listed)
    else:
        print_table(
            ["Topic", "Your keywords"], ([name, ", ".join(texts)[:100]] for name, texts in listed.items())
        )


@topics.command("add")
def add_topic(
    name: str,
    keywords: Annotated[list[str] | None, Argument(help="Words and phrases that mark it.")] = None,
    page: Annotated[list[str] | None, Option(help="A stored page that is an example of it.")] = None,
) -> None:
    """Add a topic, or more to one, from keywords or example pages."""
    from caes_spiders.knowledge.lessons import add_topic

    phrases = [phrase for entry in keywords or () for phrase in entry.split(",")]
    with writing() as connection:
        name = add_topic(connection, name, phrases, [*map(page_named, page or ())])
    say(f"Later crawls know the topic {name}.")


@topics.command("remove")
def remove_topic(name: str) -> None:
    """Remove a topic of yours."""
    from caes_spiders.knowledge.lessons import remove_topic

    with writing() as connection:
        remove_topic(connection, name)
    say(f"Removed {name}.")


@patterns.callback(invoke_without_command=True)
def list_patterns(context: typer.Context, as_json: AsJson = False) -> None:
    """List, try and add patterns that find attributes in running text."""
    from caes_spiders.knowledge.lessons import list_patterns

    if context.invoked_subcommand:
        return
    with reading() as connection:
        listed = list_patterns(connection)
    if as_json:
        print_json(listed)
    else:
        rows = ([row["id"], row["topic"] or "any", row["name"], row["expression"]] for row in listed)
        print_table(["Number", "Topic", "Attribute", "Expression"], rows, "You have added no pattern.")


@patterns.command("try")
def try_pattern(expression: Expression, topic: Topic = None) -> None:
    """Show what a pattern finds in the stored pages, without saving it."""
    from caes_spiders.knowledge.lessons import try_pattern

    with reading() as connection:
        found = try_pattern(connection, topic, expression)
    print_table(
        ["Value", "Page"], ([one["value"], one["url"]] for one in found), "It matches no stored page."
    )


@patterns.command("add")
def add_pattern(attribute: str, expression: Expression, topic: Topic = None) -> None:
    """Save a pattern for later crawls."""
    from caes_spiders.knowledge.lessons import add_pattern

    with writing() as connection:
        add_pattern(connection, topic, attribute, expression)
    say(f"Later crawls look for {attribute}.")


@patterns.command("remove")
def remove_pattern(number: Annotated[int, Argument(min=1, max=MAX_NUMBER)]) -> None:
    """Remove a pattern."""
    from caes_spiders.knowledge.lessons import remove_pattern

    with writing() as connection:
        remove_pattern(connection, number)
    say(f"Removed pattern {number}.")
