"""`caes compare`: products across shops, and the commands that split and join them."""

import shutil
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.output import AsJson, money, print_json, print_table, say, shown, stock
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.comparison import ComparedOffer, ComparedProduct, Specification
from caes_spiders.schema.inputs import MAX_ID
from caes_spiders.schema.offer import Offer, StoredOffer

app = typer.Typer()

SHOWN_PRODUCTS, SHOWN_SPECIFICATIONS = 10, 15
# The characters that a column needs, side by side.
COLUMN_WIDTH = 20

Offers = Annotated[list[str], Argument(help="Offers' URLs or keys, as `caes compare` gives them.")]


@app.command()
def compare(
    query: Annotated[str, Argument(help="A product, or a kind of product.", show_default=False)] = "",
    brand: Annotated[str | None, Option(help="Only this brand's products.")] = None,
    side_by_side: Annotated[
        bool, Option(help="Show only the attributes that differ, a column for each product.")
    ] = False,
    against: Annotated[list[str] | None, Option("--with", help="Set this product beside the first.")] = None,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv or .xlsx file: products down, shops across.")
    ] = None,
    limit: Annotated[
        int | None,
        Option(min=1, max=100_000, help=f"How many. By default {SHOWN_PRODUCTS}, and all in a file."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show each stored product with its offers, specifications and reviews."""
    count = 1 if against else limit or (None if output else SHOWN_PRODUCTS)
    if output:
        written = services.products.export(
            caes(), str(output), query, brand, others=against or (), most=count
        )
        if not as_json:
            return say(f"Products written to {output}: {written}.")
    asked = (query, *(against or ()))
    answers = [services.products.compare(caes(), count or MAX_ID, 0, one, brand) for one in asked]
    products = [product for answer in answers for product in answer.results]
    if as_json:
        print_json(products)
    elif not products:
        say("No stored product matches. Crawl for it first, with `caes crawl`.")
    elif side_by_side or against:
        print_side_by_side(products)
    else:
        for product in products:
            print_product(product)
        if answers[0].total > len(products):
            say(f"Shown: {len(products)} of {answers[0].total} products. See others with --limit.")
    return None


@app.command()
def split(offers: Offers) -> None:
    """Take offers out of the product that they were matched to, in later runs too."""
    print_offers("Now a product of their own:", services.products.split(caes(), offers))


@app.command()
def join(offers: Offers) -> None:
    """Make one product of the products that these offers are in, in later runs too."""
    print_offers("Now one product:", services.products.join(caes(), offers))


@app.command()
def rematch(offers: Offers) -> None:
    """Forget how you split or joined the products of these offers."""
    print_offers("Left to the matching again:", services.products.rematch(caes(), offers))


def print_offers(heading: str, offers: list[StoredOffer]) -> None:
    say(heading)
    print_table(["", ""], ([offer["name"], offer["url"]] for offer in offers))


def print_side_by_side(products: list[ComparedProduct]) -> None:
    """Print as many products in each table as the terminal has room for."""
    from caes_spiders.offers.comparison.members import cheapest_of
    from caes_spiders.offers.comparison.specifications import differences

    width = shutil.get_terminal_size().columns
    cheapest = (cheapest_of(product["offers"]) for product in products)
    rows = {"price from": [offer and price_of(offer) for offer in cheapest], **differences(products)}
    beside = max(width // COLUMN_WIDTH - 1, 1)
    for start in range(0, len(products), beside):
        some = slice(start, start + beside)
        stated = (
            [name, *values[some]]
            for name, values in rows.items()
            if any(values[some]) or name == "price from"
        )
        print_table(["", *(product["name"] for product in products[some])], stated, width=width)
        typer.echo()


def print_product(product: ComparedProduct) -> None:
    typer.secho(shown(product["name"]) + " (sample)" * product["sample"], bold=True)
    urls = Counter(offer["url"] for offer in product["offers"])
    offers = (
        [
            price_of(offer),
            remarks_on(offer),
            offer["name"],
            # Variants may share a URL, and then only a key can name one.
            offer["url"] + f" (key {offer['key']})" * (urls[offer["url"]] > 1),
            offer["seen_at"][:16].replace("T", " "),
        ]
        for offer in product["offers"]
    )
    print_table(["Price", "Offer", "Name", "Page", "Seen (UTC)"], offers)
    if days := {offer["rate_date"] or "" for offer in product["offers"]} - {""}:
        say(f"Exchange rates are of {min(days)}.")
    disputed_first = sorted(product["specifications"], key=lambda entry: not entry["disputed"])
    print_table(
        ["", ""], ([entry["name"], values_of(entry)] for entry in disputed_first[:SHOWN_SPECIFICATIONS])
    )
    for review in product["reviews"]:
        score = f" {review['rating']:g}/{review['best_rating'] or 0:g}" if review["rating"] else ""
        verdict = review["verdict"] or review["summary"] or ""
        say(f"Review{score.removesuffix('/0')}: {verdict} {review['url']}")
    typer.echo()


def price_of(offer: Offer) -> str:
    return money(offer["price"], offer["currency"])


def remarks_on(offer: ComparedOffer) -> str:
    traits: tuple[str | None, ...] = offer["colour"], offer["carrier"], offer["condition"], offer["seller"]
    shipping, currency = float(offer["shipping"] or 0), offer["compared_currency"]
    if offer["compared_price"] and (
        offer["rate_date"] or float(offer["compared_price"]) != float(offer["price"] or 0)
    ):
        traits += (money(offer["compared_price"], currency) + " with shipping" * bool(shipping),)
    if offer["unit_price"]:
        traits += (f"{money(offer['unit_price'], currency)}/{offer['unit']}",)
    marks = "cheapest" * offer["cheapest"], "unconfirmed" * (offer["verdict"] == "unknown")
    return ", ".join(filter(None, (*marks, stock(offer["availability"]), *traits)))


def values_of(entry: Specification) -> str:
    if not entry["disputed"]:
        return ", ".join(value["value"] for value in entry["values"])
    return " or ".join(
        f"{value['value']} ({', '.join(dict.fromkeys(source['site'] for source in value['sources']))})"
        for value in entry["values"]
    )
