"""`caes changes`: what moved between runs."""

from collections.abc import Sequence
from textwrap import shorten
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.output import AsJson, money, print_answer, stock
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.change import Change
from caes_spiders.schema.inputs import MAX_ID

app = typer.Typer()

PASSAGE_WIDTH = 60


@app.command()
def changes(
    query: Annotated[str | None, Argument(help="One query or watch; by default, all.")] = None,
    kind: Annotated[str | None, Option(help="price, stock, new, vanished, unlisted or text.")] = None,
    site: Annotated[str | None, Option(help="Only this site's.")] = None,
    since: Annotated[str | None, Option(metavar="DATE", help="From this year, month or day, in UTC.")] = None,
    until: Annotated[str | None, Option(metavar="DATE", help="Up to the end of it.")] = None,
    all_runs: Annotated[bool, Option("--all", help="Every run's, as --since or --until gives.")] = False,
    limit: Annotated[int | None, Option(min=1, max=MAX_ID, help="At most this many.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what the last run found changed, or every run: prices, stock, new and vanished offers."""
    moved = services.runs.timeline(caes(), query, kind, site, since, until, all_runs, limit)
    dated = bool(all_runs or since or until)
    empty = "No change has been found." if dated else "Nothing has changed in the last run. Try --all."
    print_changes(moved, as_json, empty, dated=dated)


def print_changes(changes: Sequence[Change], as_json: bool, empty: str = "", *, dated: bool = False) -> None:
    rows = (
        [one["found_at"][:16].replace("T", " ")] * dated
        + [one["change"] + " (suspect)" * one["suspect"], one["name"], *amounts(one), one["url"]]
        for one in changes
    )
    print_answer(
        changes, as_json, ["Found (UTC)"] * dated + ["Change", "Product", "Was", "Now", "Page"], rows, empty
    )


def amounts(change: Change) -> tuple[str, str]:
    if change["change"] == "text":
        return shorten(change["old"] or "", PASSAGE_WIDTH), shorten(change["new"] or "", PASSAGE_WIDTH)
    if change["change"] == "stock":
        return stock(change["old"]), stock(change["new"])
    return money(change["old"], change["old_currency"]), money(change["new"], change["currency"])
