"""`caes compare` and `caes changes`: products across shops, and what moved between runs."""

from collections.abc import Mapping
from typing import Annotated, Any

import typer
from typer import Argument, Option

from caes_spiders.cli.output import AsJson, Limit, money, print_json, print_table, say, stock
from caes_spiders.cli.stored import reading

app = typer.Typer()

SHOWN_SPECIFICATIONS = 15


@app.command()
def compare(
    query: Annotated[str, Argument(help="A product, or a kind of product.", show_default=False)] = "",
    brand: Annotated[str | None, Option(help="Only this brand's products.")] = None,
    side_by_side: Annotated[bool, Option(help="Show only the attributes that differ, in one table.")] = False,
    against: Annotated[list[str] | None, Option("--with", help="Set this product beside the first.")] = None,
    limit: Limit = 10,
    as_json: AsJson = False,
) -> None:
    """Show each stored product with its offers, specifications and reviews."""
    from caes_spiders.knowledge.comparison.products import compare
    from caes_spiders.knowledge.comparison.specifications import differences

    with reading() as connection:
        products = [
            product
            for asked in (query, *(against or ()))
            for product in compare(connection, asked, brand=brand, limit=1 if against else limit)
        ]
    if as_json:
        print_json(products)
    elif not products:
        say("No stored product matches. Crawl for it first, with `caes crawl`.")
    elif side_by_side or against:
        prices = ["price from", *(money(product["offers"][0]) for product in products)]
        rows = ([name, *values] for name, values in differences(products).items())
        print_table(["", *(product["name"] for product in products)], [prices, *rows])
    else:
        for product in products:
            print_product(product)


def print_product(product: Mapping[str, Any]) -> None:
    typer.secho(product["name"], bold=True)
    offers = ([money(o), stock(o), o["url"], o["seen_at"][:16].replace("T", " ")] for o in product["offers"])
    print_table(["Price", "Stock", "Page", "Seen (UTC)"], offers)
    disputed_first = sorted(product["specifications"], key=lambda entry: not entry["disputed"])
    print_table(
        ["", ""], ([entry["name"], values_of(entry)] for entry in disputed_first[:SHOWN_SPECIFICATIONS])
    )
    for review in product["reviews"]:
        score = (
            f" {review['rating']:g}/{review['best_rating'] or 0:g}".removesuffix("/0")
            if review["rating"]
            else ""
        )
        say(f"Review{score}: {review['verdict'] or review['summary'] or ''} {review['url']}")
    typer.echo()


def values_of(entry: Mapping[str, Any]) -> str:
    if not entry["disputed"]:
        return str(entry["values"][0]["value"])
    return " or ".join(
        f"{value['value']} ({', '.join(source['site'] for source in value['sources'])})"
        for value in entry["values"]
    )


@app.command()
def changes(
    query: Annotated[str | None, Argument(help="One query; by default, all.")] = None, as_json: AsJson = False
) -> None:
    """List what moved between the last two runs of a query: prices, stock, new and vanished offers."""
    from caes_spiders.knowledge.comparison.changes import find_changes

    with reading() as connection:
        moved = find_changes(connection, query)
    if as_json:
        print_json(moved)
        return
    rows = (
        [c["change"], c["name"], amount(c, "old", "old_currency"), amount(c, "new", "currency"), c["url"]]
        for c in moved
    )
    print_table(
        ["Change", "Product", "Was", "Now", "Page"], rows, "Nothing has changed between two finished runs."
    )


def amount(change: Mapping[str, Any], value: str, currency: str) -> str:
    if change["change"] == "stock":
        return stock({"availability": change[value]})
    return money({"price": change[value], "currency": change[currency]})
