"""`caes catalogue`: your own products against your rivals'."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.output import AsJson, Limit, money, print_answer, print_json, print_table, say
from caes_spiders.cli.workspace import caes
from caes_spiders.schema.catalogue import Loaded, ReportRow, Rival
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import settings_in

app = typer.Typer(name="catalogue", help="Compare your own prices with your rivals'.", no_args_is_help=True)

SHOWN_ROWS = 50
Column = Annotated[str | None, Option(metavar="COLUMN", help="Its heading or letter, or `none`.")]
Sku = Annotated[str, Argument(help="Your product's SKU or, where it has none, its GTIN or name.")]
Offer = Annotated[str, Argument(help="The offer's URL or key.")]


@app.command()
def load(
    source: Annotated[
        str, Argument(metavar="FILE", help="A CSV, XLSX or Google Merchant file, or your crawled shop.")
    ] = "",
    name: Column = None,
    price: Column = None,
    sku: Column = None,
    gtin: Column = None,
    brand: Column = None,
    cost: Column = None,
    rivals: Annotated[list[str] | None, Option(metavar="COLUMN", help="A column of rivals' URLs.")] = None,
    column: Annotated[
        list[str] | None, Option(metavar="FIELD=COLUMN", help="The column of any other field.")
    ] = None,
    currency: Annotated[str | None, Option(help="The prices' currency, where the file names none.")] = None,
    decimal: Annotated[str | None, Option(help="The decimal mark: . or ,")] = None,
    sheet: Annotated[str | None, Option(help="The workbook's sheet.")] = None,
    site: Annotated[str | None, Option(help="Your own shop, which is no rival.")] = None,
    replace: Annotated[bool, Option("--replace", help="Remove the products that the file lacks.")] = False,
    demo: Annotated[bool, Option("--demo", help="Load an invented shop's price list.")] = False,
    as_json: AsJson = False,
) -> None:
    """Add or update your products. Their history and your decisions stay."""
    named = {"name": name, "price": price, "sku": sku, "gtin": gtin, "brand": brand, "cost": cost}
    columns = [f"{field}={heading}" for field, heading in named.items() if heading]
    columns += [*(f"rivals={heading}" for heading in rivals or ()), *(column or ())]
    if demo:
        loaded = services.catalogue.load_demo(caes())
    elif is_file(source):
        loaded = services.catalogue.load(
            caes(), Path(source), columns, currency, decimal, sheet, site, replace
        )
    elif source or site:
        loaded = services.catalogue.load_shop(caes(), source or site or "", replace)
    else:
        raise CaesError("Give your price list, or your shop's site.")
    if as_json:
        return print_json(loaded)
    return print_loaded(loaded, replace=replace)


def is_file(source: str) -> bool:
    endings = (".csv", ".tsv", ".txt", ".xlsx", ".xml")
    return (
        bool(source) and "://" not in source and (Path(source).exists() or source.lower().endswith(endings))
    )


def print_loaded(loaded: Loaded, *, replace: bool) -> None:
    if loaded["columns"]:
        say(
            "Columns: "
            + "; ".join(f"{field} = {', '.join(names)}" for field, names in loaded["columns"].items())
        )
    for note in loaded["notes"]:
        say(note)
    say("Products: {added} added, {updated} updated, {unchanged} unchanged.".format(**loaded))
    if loaded["missing"]:
        say(
            f"Not in this list: {loaded['missing']}, "
            + ("removed." if replace else "kept. --replace removes them.")
        )


@app.command()
def report(
    query: Annotated[str, Argument(help="Only the products with these words or this SKU.")] = "",
    output: Annotated[Path | None, Option("--output", "-o", help="A .csv or .xlsx file.")] = None,
    undercut_by: Annotated[str, Option(help="Suggest this much under the cheapest rival: 0.10 or 2%.")] = "0",
    margin: Annotated[str, Option(help="Never suggest less than the cost and this: 5.00 or 10%.")] = "5%",
    offers: Annotated[bool, Option("--offers", help="List each rival's offer.")] = False,
    limit: Annotated[
        int | None, Option(min=1, help=f"How many. By default {SHOWN_ROWS}, and all as JSON.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Show who is cheaper than you, by how much, and since when. The largest gap comes first."""
    if output:
        written = services.catalogue.export(caes(), str(output), query, undercut_by, margin)
        if not as_json:
            return say(f"Products written to {output}: {written}.")
    most = limit or (None if as_json else SHOWN_ROWS)
    rows, total = services.catalogue.report(caes(), most, q=query, undercut_by=undercut_by, margin=margin)
    headings = [
        "SKU",
        "Product",
        "Price",
        "Cheapest rival",
        "Its price",
        "Gap",
        "Rank",
        "Undercut since",
        "Suggested",
    ]
    empty = (
        "No product has those words."
        if query
        else "The catalogue is empty. Fill it with `caes catalogue load`."
    )
    print_answer(rows, as_json, headings, map(cells_of, rows), empty)
    if rows and not as_json:
        listed = (
            [row["sku"] or row["name"], *rival_cells(rival)]
            for row in rows
            for rival in row["rivals"]
            if offers
        )
        print_table(["Product", "Offer", "Asks", "Compares as", "Remarks", "Confirmed (UTC)"], listed)
        print_summary(rows, total)
    return None


def cells_of(row: ReportRow) -> list[object]:
    gap = row["gap"] and f"{row['gap']} ({row['gap_percent'] or 0:+.1f}%)"
    since = (row["undercut_since"] or "")[:10]
    own = [row["sku"], row["name"], money(row["price"], row["currency"])]
    return [
        *own,
        row["cheapest_site"],
        row["cheapest_price"],
        gap,
        row["rank"],
        since,
        row["suggested_price"],
    ]


def rival_cells(rival: Rival) -> list[object]:
    remarks = (
        rival["excluded"],
        rival["pack_ratio"] != 1 and f"{rival['pack_ratio']:g} times your pack",
        float(rival["shipping"] or 0) and f"shipping {rival['shipping']}",
    )
    asks, confirmed = money(rival["price"], rival["currency"]), rival["seen_at"][:16].replace("T", " ")
    return [
        rival["url"],
        asks,
        rival["compared_price"],
        ", ".join(str(one) for one in remarks if one),
        confirmed,
    ]


def print_summary(rows: list[ReportRow], total: int) -> None:
    share = services.catalogue.shares(caes())[-1]
    say("You are the cheapest on {cheapest} of the {compared} products that have a rival.".format(**share))
    if days := {rival["rate_date"] or "" for row in rows for rival in row["rivals"]} - {""}:
        say(f"Exchange rates are of {min(days)}.")
    if unmatched := share["products"] - share["compared"]:
        say(f"With no rival in stock: {unmatched}. `caes catalogue search` looks for more.")
    if share["doubtful"]:
        say(f"Doubtful matches, not counted: {share['doubtful']}. `caes catalogue doubts` lists them.")
    if total > len(rows):
        say(f"Shown: {len(rows)} of {total} products. See others with --limit.")


@app.command()
def search(
    site: Annotated[list[str] | None, Option(help="A rival's site. By default, all that are known.")] = None,
    engine: Annotated[str | None, Option(help="A search engine, instead of each site's own search.")] = None,
    limit: Annotated[int, Option(min=1, help="How many products to look for.")] = 20,
    settings: Annotated[list[str] | None, Option("--set", "-s", help="A setting, as NAME=VALUE.")] = None,
) -> None:
    """Crawl your file's rival URLs, and search the rivals' sites for the products that have no match."""
    searches = []
    for one in services.rival_search.search(caes(), site or (), engine, limit, settings_in(settings or [])):
        say(f"{one.what}: {one.failure or f'pages {one.pages}.'}")
        searches.append(one)
    if shares := services.catalogue.shares(caes()):
        say(
            "Products with a rival: {compared} of {products}. Doubtful matches: {doubtful}.".format(
                **shares[-1]
            )
        )
    if searches and all(one.failure for one in searches):
        raise typer.Exit(1)


@app.command()
def doubts(limit: Limit = SHOWN_ROWS, as_json: AsJson = False) -> None:
    """List the offers that may be of your products. Settle each with `confirm` or `reject`."""
    found = services.catalogue.doubts(caes(), limit)
    rows = (
        [
            one["item"],
            one["name"],
            offer["name"],
            money(offer["price"], offer["currency"]),
            offer["url"],
            offer["key"],
        ]
        for one in found
        if (offer := one["offer"])
    )
    print_answer(
        found, as_json, ["SKU", "Product", "Offer", "Price", "Page", "Key"], rows, "No match is in doubt."
    )


@app.command()
def confirm(sku: Sku, offer: Offer) -> None:
    """Count an offer as a rival's price for your product."""
    for one in services.catalogue.decide(caes(), sku, offer, same=True):
        say(f"Counted for {sku}: {one['name']} at {one['site']}.")


@app.command()
def reject(sku: Sku, offer: Offer) -> None:
    """Say that an offer is of another product."""
    for one in services.catalogue.decide(caes(), sku, offer, same=False):
        say(f"Not counted for {sku}: {one['name']} at {one['site']}.")


@app.command()
def remove(
    skus: Annotated[list[str] | None, Argument(metavar="SKU...")] = None,
    everything: Annotated[bool, Option("--all", help="Empty the catalogue.")] = False,
) -> None:
    """Remove products, with their history and your decisions on them."""
    say(f"Products removed: {services.catalogue.remove(caes(), skus or [], everything)}.")
