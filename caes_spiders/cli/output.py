"""Tables for people, and JSON for programs. Text from pages stays text on a terminal."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import Annotated

import typer

from caes_spiders.schema.pages import values_of
from caes_spiders.schema.plain import plain_value
from caes_spiders.schema.result import Result

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value, for programs.")]
Output = Annotated[
    str | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .xlsx, .parquet, .jsonl, .json or .xml file, or FOLDER/ for a Markdown file a page.",
    ),
]
Limit = Annotated[int, typer.Option(min=1, max=100_000, help="How many to show.")]
# Where the output is no terminal, nothing needs to be folded.
UNFOLDED_WIDTH = 1000


GIST_LENGTH = 60


def print_json(value: object) -> None:
    """Print plain values, and results among them."""
    sys.stdout.buffer.write(
        json.dumps(value, ensure_ascii=False, indent=2, default=values_of).encode() + b"\n"
    )


def shown(value: object) -> str:
    return "" if value is None else " ".join(plain_value(str(value)).split())


def say(text: str) -> None:
    typer.echo(shown(text))


def print_table(
    headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "", *, width: int | None = None
) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headings))
    for heading in headings:
        table.add_column(shown(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(shown, row))
    width = width or (None if sys.stdout.isatty() else UNFOLDED_WIDTH)
    if table.rows or empty:
        Console(markup=False, emoji=False, highlight=False, width=width).print(table if table.rows else empty)


def print_answer(
    value: object, as_json: bool, headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = ""
) -> None:
    """Print a value for a program, or its rows for a person."""
    if as_json:
        print_json(value)
    else:
        print_table(headings, rows, empty)


def money(price: str | None, currency: str | None) -> str:
    return f"{price} {currency or ''}".strip() if price else ""


def stock(availability: str | None) -> str:
    return {"InStock": "in stock", "OutOfStock": "out of stock"}.get(availability or "", "")


def gist(result: Result) -> str:
    """Return what was found on a page, in a few words."""
    parts = {}
    if product := result.product:
        facts = money(product["price"], product["currency"]), stock(product["availability"])
        parts["product"] = ", ".join(filter(None, facts))
    if result.records:
        parts["records"] = f"{len(result.records)} records"
    if (review := result.review) and review["rating"] is not None:
        parts["review"] = f"rated {review['rating']:g}/{review['best_rating'] or 0:g}".removesuffix("/0")
    found = next(filter(None, map(parts.get, result.extractors)), None)
    if result.data or result.thing:
        values = (result.data or result.thing or {}).values()
        found = (
            ", ".join(
                str(one) for one in values if isinstance(one, str | int | float) and one != result.title
            )[:GIST_LENGTH]
            or found
        )
    return result.problem or found or f"{len((result.text or '').split())} words"
