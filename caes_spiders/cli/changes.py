"""`caes changes`: what moved between runs."""

from collections.abc import Sequence
from typing import Annotated

import typer
from typer import Argument

from caes_spiders import services
from caes_spiders.cli.output import AsJson, money, print_answer, stock
from caes_spiders.cli.stored import caes
from caes_spiders.schema.change import Change

app = typer.Typer()


@app.command()
def changes(
    query: Annotated[str | None, Argument(help="One query or watch; by default, all.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what moved between the last two runs of a query: prices, stock, new and vanished offers."""
    moved = services.runs.latest_changes(caes(), query)
    print_changes(moved, as_json, "Nothing has changed between two finished runs.")


def print_changes(changes: Sequence[Change], as_json: bool, empty: str = "") -> None:
    rows = (
        [f"{c['change']}{' (suspect)' * c['suspect']}", c["name"], *amounts(c), c["url"]] for c in changes
    )
    print_answer(changes, as_json, ["Change", "Product", "Was", "Now", "Page"], rows, empty)


def amounts(change: Change) -> tuple[str, str]:
    if change["change"] == "stock":
        return stock(change["old"]), stock(change["new"])
    return money(change["old"], change["old_currency"]), money(change["new"], change["currency"])
