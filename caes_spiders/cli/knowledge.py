"""Commands that show the knowledge base, export it, add to it and tidy it."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.extract import print_page
from caes_spiders.cli.output import AsJson, Limit, print_json, print_table, say
from caes_spiders.cli.stored import MAX_NUMBER, Date, PageName, page_named, reading, writing
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import values_of
from caes_spiders.schema.run import outcome

app = typer.Typer()


@app.command()
def show(page: PageName, as_json: AsJson = False) -> None:
    """Show a stored page, and how it has changed."""
    from caes_spiders.store.history import read_history
    from caes_spiders.store.pages import read_page

    with reading() as connection:
        item = read_page(connection, page_named(page))
        history = read_history(connection, item.id)
    if as_json:
        print_json(values_of(item) | {"history": history})
        return
    print_page(item)
    rows = (
        [row["changed_at"], row["field"], (row["old"] or "")[:60], (row["new"] or "")[:60]] for row in history
    )
    print_table(["Changed", "Field", "Was", "Now"], rows)


@app.command()
def runs(
    number: Annotated[int | None, Argument(min=1, max=MAX_NUMBER, help="Show what this run dropped.")] = None,
    limit: Limit = 20,
    as_json: AsJson = False,
) -> None:
    """List past crawls, the latest first."""
    from caes_spiders.store.runs import list_runs, read_drops, read_run

    with reading() as connection:
        listed = [read_run(connection, number)] if number else list_runs(connection, limit)
        drops = read_drops(connection, number) if number else []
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
            r["failure"] or " ".join(r["incomplete"]),
        ]
        for r in listed
    )
    print_table(
        ["Run", "Started (UTC)", "Query", "Status", "Found", "Kept", "Dropped", ""],
        rows,
        "No crawl has run yet.",
    )
    print_table(["Dropped", "Reason", "Detail"], (list(drop.values()) for drop in drops))


@app.command()
def export(
    file: Annotated[str, Argument(help="Ends in .ttl, .rdf, .jsonld, or as a crawl's feed does.")],
) -> None:
    """Write the knowledge base as an ontology, a spreadsheet or JSON."""
    from caes_spiders.store.export import export

    with reading() as connection:
        export(connection, file)
    say(f"Wrote {file}.")


@app.command("import")
def import_(file: Annotated[Path, Argument(help="A .jsonl or .json export, or a crawl's feed.")]) -> None:
    """Store the pages of another knowledge base, as one run."""
    from caes_spiders.store.importing import PAGES_IMPORTED, import_pages

    with writing() as connection:
        counts = import_pages(connection, file)
    say(PAGES_IMPORTED.format(**counts))


@app.command()
def delete(
    run: Annotated[
        int | None, Option(min=1, max=MAX_NUMBER, help="A run, and the pages that only it has.")
    ] = None,
    site: Annotated[str | None, Option(help="A site's pages and templates.")] = None,
    before: Date = None,
) -> None:
    """Delete a run, a site, or all that is older than a date."""
    from caes_spiders.store.upkeep import delete_before, delete_run, delete_site

    if sum(map(bool, (run, site, before))) != 1:
        raise CaesError("Give one of --run, --site and --before.")
    with writing() as connection:
        if before:
            count = delete_before(connection, before)
        else:
            count = delete_run(connection, run) if run else delete_site(connection, site or "")
    say(f"Pages deleted: {count}.")
