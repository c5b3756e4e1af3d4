"""Commands that teach CaES: ratings of extractors, corrections of categories, and training on those."""

from dataclasses import asdict
from enum import StrEnum
from typing import Annotated

import typer
from typer import Option

from caes_spiders.cli.lessons import add_exchange, teaching
from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import PageName, page_named, reading, writing
from caes_spiders.schema.errors import CaesError

app = typer.Typer()
corrections = typer.Typer(name="corrections")
app.add_typer(corrections)


class Verdict(StrEnum):
    GOOD = "good"
    BAD = "bad"
    CLEAR = "clear"


@app.command()
def rate(page: PageName, extractor: str, verdict: Verdict) -> None:
    """Rate an extractor's output on a page, or clear your rating."""
    from caes_spiders.store.lessons.ratings import rate

    with writing() as connection:
        rate(connection, page_named(page), extractor, None if verdict == "clear" else verdict == "good")
    say(f"{extractor} on {page}: {verdict}.")


@app.command()
def rates(as_json: AsJson = False) -> None:
    """Show each extractor's success rate on each type of page. From 0.4 up, it runs."""
    from caes_spiders.store.lessons.ratings import success_rates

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
    from caes_spiders.teach.corrections import correct_page

    if clear == bool(page_type or topic):
        raise CaesError("Give --type or --topic, or else --clear.")
    labels = {kind: value for kind, value in (("page_type", page_type), ("topic", topic)) if value or clear}
    with teaching() as (database, base):
        correct_page(database, base, page_named(page), labels)
    say("Taken back." if clear else "Corrected. `caes train` carries your corrections over to similar pages.")


@corrections.callback(invoke_without_command=True)
def list_corrections(context: typer.Context, as_json: AsJson = False) -> None:
    """List your corrections of types and topics, and say which training is in use."""
    from caes_spiders.store.lessons.labels import list_corrections
    from caes_spiders.store.lessons.trainings import training_in_use

    if context.invoked_subcommand:
        return
    with teaching() as (database, base), database.read() as connection:
        listed, training = list_corrections(connection), training_in_use(connection, base.models)
    if as_json:
        print_json(listed)
        return
    rows = ([one["page_type"], one["topic"], one["url"]] for one in listed)
    print_table(["Type", "Topic", "Page"], rows, "You have corrected no page.")
    say(f"In use: {training}." if training else "No training is in use.")


add_exchange(corrections, "corrections")


@app.command()
def train(
    undo: Annotated[bool, Option("--undo", help="Go back to before the last training.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from your corrections, on top of the shipped models."""
    from caes_spiders.store.lessons.trainings import undo_training
    from caes_spiders.teach.retraining import retrain

    if undo:
        with teaching() as (database, base), database.write() as connection:
            undo_training(connection, base.models)
        (print_json({"undone": True}) if as_json else say("The last training is undone."))
        return
    with teaching() as (database, base):
        reports = retrain(database, base)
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


@app.command()
def reanalyse(site: Annotated[str | None, Option(help="Only this site's pages.")] = None) -> None:
    """Analyse the stored pages again with today's models and all that you have taught. Nothing is fetched."""
    from caes_spiders.store.tables import pages
    from caes_spiders.teach.reanalysis import analyse_again
    from caes_spiders.text.urls import site_named

    with teaching() as (database, base):
        count = analyse_again(database, base, *([pages.c.site == site_named(site)] if site else []))
    say(f"Pages analysed again: {count}.")
