"""`caes sources`: sites by quality, and the white and black lists."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.output import AsJson, print_json, print_table, say
from caes_spiders.cli.stored import reading, writing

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
    from caes_spiders.store.lessons import check_topic
    from caes_spiders.store.sources import rank_sources

    if context.invoked_subcommand:
        return
    with reading() as connection:
        ranked = rank_sources(connection, check_topic(connection, topic))
    if as_json:
        print_json([asdict(source) for source in ranked])
    else:
        rows = ([source.site, source.quality, source.pages, source.list, source.reason] for source in ranked)
        print_table(["Site", "Quality", "Pages", "List", "Why"], rows, "No site is stored or listed yet.")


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
    from caes_spiders.store.sources import list_site

    with writing() as connection:
        sites = [list_site(connection, name, listing) for name in names]
    say(f"{(listing or 'no entry').capitalize()}: {', '.join(sites)}.")


@app.command()
def export(file: RdfFile) -> None:
    """Write the lists and your removals as RDF, for another user."""
    from caes_spiders.store.ontology.exchange import export_sources

    with reading() as connection:
        say(f"Sites written to {file}: {export_sources(connection, file)}.")


@app.command("import")
def import_(file: RdfFile) -> None:
    """Add another user's lists. Your own entries win."""
    from caes_spiders.store.ontology.exchange import SOURCES_IMPORTED, import_sources

    with writing() as connection:
        counts = import_sources(connection, file)
    say(SOURCES_IMPORTED.format(**counts))
