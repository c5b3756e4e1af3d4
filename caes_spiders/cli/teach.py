"""Commands that teach CaES: ratings of extractors, corrections of categories, and training on those."""

from contextlib import closing
from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer
from typer import Option

from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import PageName, page_named, reading, writing
from caes_spiders.errors import CaesError
from caes_spiders.profile import Profile

app = typer.Typer()


class Verdict(StrEnum):
    GOOD = "good"
    BAD = "bad"
    CLEAR = "clear"


@app.command()
def rate(page: PageName, extractor: str, verdict: Verdict) -> None:
    """Rate an extractor's output on a page, or clear your rating."""
    from caes_spiders.knowledge.lessons import rate

    with writing() as connection:
        rate(connection, page_named(page), extractor, None if verdict == "clear" else verdict == "good")
    say(f"{extractor} on {page}: {verdict}.")


@app.command()
def rates(as_json: AsJson = False) -> None:
    """Show each extractor's success rate on each type of page. From 0.4 up, it runs."""
    from caes_spiders.knowledge.lessons import success_rates

    with reading() as connection:
        table = success_rates(connection)
    if as_json:
        print_json(table)
    else:
        rows = ([kind, *(f"{rate:.2f}" for rate in row.values())] for kind, row in table.items())
        print_table(["", *table["product"]], rows)


@app.command()
def label(
    page: PageName,
    page_type: Annotated[str | None, Option("--type", help="The page's true type.")] = None,
    topic: Annotated[str | None, Option(help="Its true topic, or none.")] = None,
    clear: Annotated[bool, Option("--clear", help="Take your corrections of it back.")] = False,
) -> None:
    """Correct a page's type or topic."""
    from caes_spiders.knowledge.lessons import set_label

    if clear == bool(page_type or topic):
        raise CaesError("Give --type or --topic, or else --clear.")
    with writing() as connection:
        for kind, value in (("page_type", page_type), ("topic", topic)):
            if value or clear:
                set_label(connection, page_named(page), kind, value)
    say("Noted. `caes train` learns from your corrections.")


@app.command()
def train(
    undo: Annotated[bool, Option("--undo", help="Go back to before the last training.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from your corrections, on top of the shipped models."""
    from caes_spiders.knowledge.database import Database
    from caes_spiders.retraining import retrain
    from caes_spiders.training import corrections

    if undo:
        corrections.undo(Profile().models)
        (print_json({"undone": True}) if as_json else say("The last training is undone."))
        return
    with closing(Database()) as database:
        reports = retrain(database)
    if as_json:
        print_json([asdict(report) for report in reports])
        return
    rows = (
        [
            r.kind,
            r.labels,
            f"{r.before:.0%}",
            f"{r.after:.0%}",
            "in use" if r.adopted else "not used: it does worse",
        ]
        for r in reports
    )
    print_table(["Kind", "Labels", "Held out: before", "After", ""], rows)
