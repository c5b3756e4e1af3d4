"""`caes find`: the stored pages that have some words."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.output import AsJson, Limit, print_json, say, shown
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.inputs import MAX_ID

app = typer.Typer()

DATES = "a year, month, day or time, in UTC: 2026, 2026-03-05."


@app.command()
def find(
    query: Annotated[
        str, Argument(help="Double quotes keep a phrase together, and -word excludes.", show_default=False)
    ] = "",
    page_type: Annotated[str | None, Option("--type", help="Only pages of this type.")] = None,
    topic: Annotated[str | None, Option(help="Only pages on this topic.")] = None,
    site: Annotated[str | None, Option(help="Only this site's pages.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help=f"Fetched from {DATES}")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help=f"Fetched up to the end of {DATES}")] = None,
    entity: Annotated[str | None, Option(help="Only pages that mention this name.")] = None,
    limit: Limit = 20,
    offset: Annotated[int, Option(min=0, max=MAX_ID, help="How many to skip.")] = 0,
    as_json: AsJson = False,
) -> None:
    """Search the stored pages."""
    words = query if as_json or any(map(str.isalnum, query)) else None
    hits, total = services.pages.find(
        caes(), limit, offset, words, page_type, topic, site, since, until, entity
    )
    if as_json:
        print_json(hits)
        return
    for hit in hits:
        typer.secho(shown(hit["title"] or hit["url"]), bold=True)
        say(f"{hit['url']} (page {hit['id']}, {hit['page_type']}, {hit['fetched_at'][:10]})")
        parts = services.pages.marked_parts(hit["snippet"], hit["highlights"])
        typer.echo("".join(typer.style(part, reverse=True) if marked else part for part, marked in parts))
        typer.echo()
    if len(hits) < total:
        say(f"Shown: {len(hits)} of {total}. See others with --limit or --offset.")
    elif not hits:
        say("No stored page matches.")
