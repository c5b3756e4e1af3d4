"""`caes extract`: the analysis alone, on saved pages or on one URL."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.flags import with_flags
from caes_spiders.cli.output import AsJson, Output, gist, money, print_json, print_table, shown
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import ExtractOptions
from caes_spiders.schema.result import Result
from caes_spiders.text.user_files import schema_in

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
@with_flags(ExtractOptions)
def extract(
    source: Annotated[str, Argument(help="An HTML, .gz or WARC file, a folder of them, or a URL.")],
    jobs: Annotated[
        int, Option(min=0, max=256, help="Processes for many pages; 0 for one on each core.")
    ] = 0,
    output: Output = None,
    as_json: AsJson = False,
    **given: Any,
) -> None:
    """Analyse saved pages, or fetch and analyse one URL. Nothing is stored."""
    options, failures = ExtractOptions.of(given), list[str]()
    options.schema_ = schema_in(options.schema_, allow_files=True)
    if is_single := source.lower().startswith(("http://", "https://")):
        results: Iterable[Result] = [services.crawler.fetch_page(source, options.for_crawl())]
    else:
        saved = services.saved.SavedPages(caes(), Path(source), options)
        is_single, failures = saved.is_single, saved.failures
        results = saved.results(1 if is_single else jobs or os.cpu_count() or 1)
        results = list(results) if is_single else with_progress(results, saved.total)
    if is_single and failures:
        raise CaesError(failures[0])
    if output:
        services.saved.write_results(caes(), results, output, options)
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
    facts |= (result.thing or {}) | (result.data or {})
    facts["variants"] = len(facts.get("variants") or ()) or None
    listed = {
        name: "; ".join(map(str, value)) if isinstance(value, list) else value
        for name, value in facts.items()
    }
    print_table(["", ""], [pair for pair in listed.items() if pair[1] not in (None, "")])
    print_table(
        ["Record", "Price", "URL"],
        ([r["title"], money(r["price"], r["currency"]), r["url"]] for r in result.records),
    )
    if result.text and not result.records:
        typer.echo(f"\n{result.text}")
