"""`caes changes`: what moved between runs."""

from collections.abc import Sequence
from typing import Annotated

import typer
from typer import Argument

from caes_spiders.cli.output import AsJson, money, print_json, print_table, stock
from caes_spiders.cli.stored import reading
from caes_spiders.schema.change import Change

app = typer.Typer()


@app.command()
def changes(
    query: Annotated[str | None, Argument(help="One query or watch; by default, all.")] = None,
    as_json: AsJson = False,
) -> None:
    """List what moved between the last two runs of a query: prices, stock, new and vanished offers."""
    from caes_spiders.store.changes import find_changes

    with reading() as connection:
        moved = find_changes(connection, query)
    if as_json:
        print_json(moved)
        return
    print_changes(moved, "Nothing has changed between two finished runs.")


def print_changes(changes: Sequence[Change], empty: str = "") -> None:
    rows = (
        [f"{c['change']}{' (suspect)' * c['suspect']}", c["name"], *amounts(c), c["url"]] for c in changes
    )
    print_table(["Change", "Product", "Was", "Now", "Page"], rows, empty)


def amounts(change: Change) -> tuple[str, str]:
    if change["change"] == "stock":
        return stock(change["old"]), stock(change["new"])
    return money(change["old"], change["old_currency"]), money(change["new"], change["currency"])
