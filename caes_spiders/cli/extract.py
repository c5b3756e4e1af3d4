"""`caes extract`: the analysis alone, on saved pages or on one address."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.crawl import crawl_here
from caes_spiders.cli.output import AsJson, Fields, Output, gist, money, print_json, print_table, shown
from caes_spiders.schema.errors import CaesError, hide_logins
from caes_spiders.schema.result import Result
from caes_spiders.schema.taught import field_names, names_in

app = typer.Typer()

SHOWN_FIELDS = (
    "url",
    "title",
    "problem",
    "page_type",
    "topic",
    "language",
    "author",
    "published",
    "quality",
    "next_page",
)


@app.command()
def extract(
    source: Annotated[str, Argument(help="An HTML, .gz or WARC file, a folder of them, or an address.")],
    url: Annotated[str | None, Option(help="The address that a single file was saved from.")] = None,
    query: Annotated[str | None, Option(help="Keywords that the summary should bear on.")] = None,
    extractors: Annotated[str | None, Option(help="Run these, with commas between.")] = None,
    field: Fields = None,
    jobs: Annotated[
        int, Option(min=0, max=256, help="Processes for many pages; 0 for one on each core.")
    ] = 0,
    output: Output = None,
    as_json: AsJson = False,
) -> None:
    """Analyse saved pages, or fetch and analyse one address. Nothing is stored."""
    from caes_spiders.cli.saved_files import is_archive
    from caes_spiders.cli.saved_pages import SavedPages, saved_profile

    names = names_in(",".join(field or ()))
    profile = saved_profile().asking_for(names)
    failures: list[str] = []
    if source.lower().startswith(("http://", "https://")):
        results: Iterable[Result] = fetch(source, query, extractors, names)
        is_single = True
    else:
        is_single = not Path(source).is_dir() and not is_archive(Path(source))
        if url and not is_single:
            raise CaesError("--url is the address of a single file.")
        saved = SavedPages(Path(source), url and hide_logins(url), query, extractors, profile)
        results, failures = saved.results(1 if is_single else jobs or os.cpu_count() or 1), saved.failures
        results = list(results) if is_single else with_progress(results, saved.total)
    if is_single and failures:
        raise CaesError(failures[0])
    if output:
        from caes_spiders.export.columns import Layout
        from caes_spiders.export.files import write_feed

        write_feed(results, output, Layout(asked=field_names(profile.fields)))
    elif is_single:
        (print_json if as_json else print_page)(next(iter(results)))
    elif as_json:
        print_json(list(results))
    else:
        rows = (
            [r.url or getattr(r, "file", ""), r.page_type, (r.title or "")[:60], gist(r)] for r in results
        )
        print_table(["Page", "Type", "Title", "Found"], rows)
    for failure in failures:
        typer.echo(f"caes: skipped: {shown(failure)}", err=True)


def fetch(url: str, query: str | None, extractors: str | None, names: list[str]) -> list[Result]:
    items: list[Result] = []
    arguments = {"urls": url, "q": query, "extractors": extractors, "field": names, "max_pages": 1}
    drops = crawl_here(arguments, {"CAES_RECORD": False}, items.append, None)
    if not items:
        raise CaesError(f"The page was dropped: {shown(drops[0] if drops else 'cancelled')}.")
    return items


def with_progress(results: Iterable[Result], total: int | None) -> Iterator[Result]:
    from rich.console import Console
    from rich.progress import track

    is_shown = sys.stderr.isatty()
    yield from (
        track(results, "Extracting", total, console=Console(stderr=True), transient=True)
        if is_shown
        else results
    )


def print_page(result: Result) -> None:
    facts = {name: getattr(result, name) for name in SHOWN_FIELDS}
    facts |= {**(result.product or {}), **(result.review or {})}
    facts |= {attribute["name"]: attribute["value"] for attribute in result.attributes} | result.fields
    facts |= {"contacts": result.contacts, "summary": result.summary} | result.extras
    facts["variants"] = len(facts.get("variants") or ()) or None
    listed = {
        name: "; ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in facts.items()
    }
    print_table(["", ""], [pair for pair in listed.items() if pair[1] not in (None, "")])
    print_table(
        ["Record", "Price", "Address"],
        ([r["title"], money(r["price"], r["currency"]), r["url"]] for r in result.records),
    )
    if result.text and not result.records:
        typer.echo(f"\n{result.text}")
