"""Commands that show the knowledge base, export it, add to it and tidy it."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.extract import print_page
from caes_spiders.cli.output import AsJson, Limit, print_answer, print_json, print_table, say
from caes_spiders.cli.workspace import Date, PageName, caes, page_named
from caes_spiders.schema.coverage import REASONS, coverage_in_words
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.inputs import MAX_ID
from caes_spiders.schema.run import outcome

app = typer.Typer()

SHOWN_DROPS = 500


@app.command()
def show(page: PageName, as_json: AsJson = False) -> None:
    """Show a stored page, and how it has changed."""
    item = services.pages.show(caes(), page_named(page))
    if not as_json:
        print_page(item)
    rows = (
        [row["changed_at"], row["field"], (row["old"] or "")[:60], (row["new"] or "")[:60]]
        for row in item.history
    )
    print_answer(item, as_json, ["Changed", "Field", "Was", "Now"], rows)


@app.command()
def runs(
    number: Annotated[int | None, Argument(min=1, max=MAX_ID, help="Show what this run dropped.")] = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List past crawls, the latest first."""
    listed = [services.runs.read(caes(), number)] if number else services.runs.latest(caes(), limit)
    drops = services.runs.drops(caes(), number, SHOWN_DROPS) if number else []
    if as_json:
        print_json({**listed[0], "drops": drops} if number else listed)
        return
    rows = (
        [
            r["id"],
            r["started_at"][:16],
            r["query"],
            outcome(r),
            r["found"],
            r["kept"],
            sum(r["dropped"].values()),
            r["coverage"] and coverage_in_words(r["coverage"]),
            r["failure"] or " ".join(r["incomplete"]),
        ]
        for r in listed
    )
    print_table(
        ["Run", "Started (UTC)", "Query", "Status", "Found", "Kept", "Dropped", "Coverage", ""],
        rows,
        "No crawl has run yet.",
    )
    print_table(
        ["Dropped", "Reason", "Detail"], ([drop["url"], drop["reason"], drop["detail"]] for drop in drops)
    )
    if number and (coverage := listed[0]["coverage"]):
        passed = ([one["count"], REASONS[one["reason"]], one["example"]] for one in coverage["passed_over"])
        print_table(["Passed over", "Why", "Such as"], passed)


@app.command()
def export(
    file: Annotated[str, Argument(help="Ends in .ttl, .rdf, .jsonld, or as a crawl's feed does.")],
) -> None:
    """Write the knowledge base as an ontology, a spreadsheet or JSON."""
    services.pages.export(caes(), file)
    say(f"Wrote {file}.")


@app.command("import")
def import_(file: Annotated[Path, Argument(help="A .jsonl or .json export, or a crawl's feed.")]) -> None:
    """Store the pages of another knowledge base, as one run."""
    say(services.pages.PAGES_IMPORTED.format(**services.pages.import_(caes(), file)))


@app.command()
def delete(
    run: Annotated[
        int | None, Option(min=1, max=MAX_ID, help="A run, and the pages that only it has.")
    ] = None,
    site: Annotated[str | None, Option(help="A site's pages and templates.")] = None,
    before: Date = None,
) -> None:
    """Delete a run, a site, or all that is older than a date."""
    if sum(map(bool, (run, site, before))) != 1:
        raise CaesError("Give one of --run, --site and --before.")
    count = services.runs.delete(caes(), run) if run else services.pages.delete(caes(), site, before)
    say(f"Pages deleted: {count}.")
