"""Commands that teach CaES: ratings of extractors, corrections of categories, and training on those."""

from enum import StrEnum
from typing import Annotated

import typer
from typer import Option

from caes_spiders import services
from caes_spiders.cli.lessons import add_exchange, say_taught
from caes_spiders.cli.output import AsJson, print_answer, print_json, say
from caes_spiders.cli.workspace import PageName, about_page, caes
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
    good = None if verdict == "clear" else verdict == "good"
    services.lessons.rate(caes(), services.lessons.Rating(extractor=extractor, good=good, **about_page(page)))
    say(f"{extractor} on {page}: {verdict}.")


@app.command()
def rates(as_json: AsJson = False) -> None:
    """Show each extractor's success rate on each type of page. From 0.4 up, it runs."""
    table = services.lessons.rates(caes())
    rows = ([kind, *(f"{rate:.2f}" for rate in row.values())] for kind, row in table.items())
    print_answer(table, as_json, ["", *table["product"]], rows)


@app.command()
def label(
    page: PageName,
    page_type: Annotated[str | None, Option("--type", help="The page's true type.")] = None,
    topic: Annotated[str | None, Option(help="Its true topic, or none.")] = None,
    clear: Annotated[bool, Option("--clear", help="Take your corrections of it back.")] = False,
) -> None:
    """Correct a page's type or topic."""
    if clear == bool(page_type or topic):
        raise CaesError("Give --type or --topic, or else --clear.")
    labels = {kind: value for kind, value in (("page_type", page_type), ("topic", topic)) if value or clear}
    services.lessons.label(caes(), services.lessons.Label.model_validate(labels | about_page(page)))
    say_taught(
        "Taken back." if clear else "Corrected. `caes train` carries your corrections over to similar pages."
    )


@corrections.callback(invoke_without_command=True)
def list_corrections(context: typer.Context, as_json: AsJson = False) -> None:
    """List your corrections of types and topics, and say which training is in use."""
    if context.invoked_subcommand:
        return
    listed, training = services.lessons.corrections(caes()), services.lessons.training(caes())
    rows = ([one["page_type"], one["topic"], one["url"]] for one in listed)
    print_answer(listed, as_json, ["Type", "Topic", "Page"], rows, "You have corrected no page.")
    if not as_json:
        say(f"In use: {training}." if training else "No training is in use.")


add_exchange(corrections, "corrections")


@app.command()
def train(
    undo: Annotated[bool, Option("--undo", help="Go back to before the last training.")] = False,
    as_json: AsJson = False,
) -> None:
    """Learn from your corrections, on top of the shipped models."""
    if undo:
        services.lessons.undo(caes())
        (print_json({"undone": True}) if as_json else say_taught("The last training is undone."))
        return
    reports, verdicts = services.lessons.train(caes()).reports, ("not used: it does worse", "in use")
    # One label leaves none to hold out.
    rows = (
        [
            r.kind,
            r.labels,
            *(f"{x:.0%}" if r.labels > 1 else "-" for x in (r.before, r.after)),
            verdicts[r.adopted],
        ]
        for r in reports
    )
    print_answer(reports, as_json, ["Kind", "Labels", "Held out: before", "After", ""], rows)
    say_taught("")


@app.command()
def reanalyse(site: Annotated[str | None, Option(help="Only this site's pages.")] = None) -> None:
    """Analyse the stored pages again with today's models and all that you have taught. Nothing is fetched."""
    say(f"Pages analysed again: {services.lessons.reanalyse(caes(), site)}.")
