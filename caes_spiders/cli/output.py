"""Tables for people, and JSON for programs. Text from pages stays text on a terminal."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Annotated, Any

import typer

AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON value, for programs.")]
Limit = Annotated[int, typer.Option(min=1, max=100_000, help="How many to show.")]
# Where the output is no terminal, nothing needs to be folded.
UNFOLDED_WIDTH = 1000


def print_json(value: Any) -> None:
    sys.stdout.buffer.write(json.dumps(value, ensure_ascii=False, indent=2).encode() + b"\n")


def shown(value: object) -> str:
    from caes_spiders.schema.plain import plain_value

    return "" if value is None else " ".join(plain_value(str(value)).split())


def say(text: str) -> None:
    typer.echo(shown(text))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], empty: str = "") -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, show_header=any(headings))
    for heading in headings:
        table.add_column(shown(heading), overflow="fold")
    for row in rows:
        table.add_row(*map(shown, row))
    width = None if sys.stdout.isatty() else UNFOLDED_WIDTH
    if table.rows or empty:
        Console(markup=False, emoji=False, highlight=False, width=width).print(table if table.rows else empty)


def money(offer: Mapping[str, Any]) -> str:
    return f"{offer['price']} {offer['currency'] or ''}".strip() if offer["price"] else ""


def stock(offer: Mapping[str, Any]) -> str:
    return {"InStock": "in stock", "OutOfStock": "out of stock"}.get(offer.get("availability") or "", "")


def gist(item: Mapping[str, Any]) -> str:
    """Return what was found on a page, in a few words."""
    review, parts = item["review"] or {}, {}
    if product := item["product"]:
        parts["product"] = ", ".join(filter(None, (money(product), stock(product))))
    if item["records"]:
        parts["records"] = f"{len(item['records'])} records"
    if review.get("rating") is not None:
        parts["review"] = f"rated {review['rating']:g}/{review['best_rating'] or 0:g}".removesuffix("/0")
    found = next(filter(None, map(parts.get, item["extractors"])), None)
    return item["problem"] or found or f"{len((item['text'] or '').split())} words"
