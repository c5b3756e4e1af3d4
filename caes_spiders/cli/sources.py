"""`caes sources`: sites by quality, and the white and black lists."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.output import AsJson, print_answer, say
from caes_spiders.cli.workspace import caes

app = typer.Typer(name="sources")

Sites = Annotated[list[str], Argument(help="Hosts, such as shop.example. Each covers the hosts under it.")]
RdfFile = Annotated[Path, Argument(help="A .ttl, .rdf or .jsonld file.")]


@app.callback(invoke_without_command=True)
def sources(
    context: typer.Context,
    topic: Annotated[str | None, Option(help="Rank by the pages on this topic.")] = None,
    as_json: AsJson = False,
) -> None:
    """Rank sites by the quality of their pages, and edit the white and black lists."""
    if context.invoked_subcommand:
        return
    ranked = services.sources.ranked(caes(), topic)
    rows = ([source.site, source.quality, source.pages, source.list, source.reason] for source in ranked)
    print_answer(
        ranked, as_json, ["Site", "Quality", "Pages", "List", "Why"], rows, "No site is stored or listed yet."
    )


@app.command()
def white(sites: Sites) -> None:
    """Fetch these sites first, and never drop their pages for noise."""
    put(sites, "white")


@app.command()
def black(sites: Sites) -> None:
    """Never fetch these sites, and count links to them as noise."""
    put(sites, "black")


@app.command()
def neutral(sites: Sites) -> None:
    """Keep these sites off both lists, whatever their record."""
    put(sites, "neutral")


@app.command()
def clear(sites: Sites) -> None:
    """Remove your entries, and leave these sites to their record."""
    put(sites, None)


def put(names: list[str], listing: str | None) -> None:
    sites = services.sources.put_all(caes(), dict.fromkeys(names, listing))
    say(f"{(listing or 'no entry').capitalize()}: {', '.join(sites)}.")


@app.command()
def export(file: RdfFile) -> None:
    """Write the lists and your removals as RDF, for another user."""
    say(f"Sites written to {file}: {services.sources.export(caes(), str(file))}.")


@app.command("import")
def import_(file: RdfFile) -> None:
    """Add another user's lists. Your own entries win."""
    say(services.sources.SOURCES_IMPORTED.format(**services.sources.import_(caes(), file)))
