"""`caes compare`: products across shops."""

from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders.cli.output import AsJson, Limit, money, print_json, print_table, say, stock
from caes_spiders.cli.stored import reading
from caes_spiders.schema.comparison import ComparedProduct, Specification
from caes_spiders.schema.offer import Offer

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
        prices = ["price from", *(price_of(product["offers"][0]) for product in products)]
        rows = ([name, *values] for name, values in differences(products).items())
        print_table(["", *(product["name"] for product in products)], [prices, *rows])
    else:
        for product in products:
            print_product(product)


def print_product(product: ComparedProduct) -> None:
    typer.secho(product["name"], bold=True)
    offers = (
        [price_of(o), stock(o["availability"]), o["url"], o["seen_at"][:16].replace("T", " ")]
        for o in product["offers"]
    )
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


def price_of(offer: Offer) -> str:
    return money(offer["price"], offer["currency"])


def values_of(entry: Specification) -> str:
    if not entry["disputed"]:
        return str(entry["values"][0]["value"])
    return " or ".join(
        f"{value['value']} ({', '.join(source['site'] for source in value['sources'])})"
        for value in entry["values"]
    )
