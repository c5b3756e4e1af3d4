"""The user's catalogue against its rivals: loading it, the report, and settling doubtful matches."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import fields
from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated, NamedTuple

from pydantic import Field

from caes_spiders.export.comparison import write_report
from caes_spiders.offers.catalogue.file import Choices, PriceList, read_price_list
from caes_spiders.offers.catalogue.standing import OWN, PriceRule
from caes_spiders.schema.catalogue import Doubt, Item, Loaded, ReportRow, Share
from caes_spiders.schema.errors import CaesError, NotStoredError
from caes_spiders.schema.inputs import Text
from caes_spiders.schema.offer import StoredOffer
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.catalogue import matches, own_products, standings
from caes_spiders.store.catalogue.standings import Order as Order
from caes_spiders.store.catching_up import catch_up
from caes_spiders.text.urls import site_named

UndercutBy = Annotated[Text, Field(description="How far under the cheapest rival to suggest: 0.10 or 2%.")]
Margin = Annotated[Text, Field(description="The least to suggest above the cost: 0.10 or 2%.")]
Columns = Annotated[list[Text], Field(description="Each as FIELD=HEADING, such as price=Gross.")]
# The columns that give each field of an item, where they are named otherwise.
COLUMNS_OF = {"options": ("colour", "size"), "rival_urls": ("rivals",)}
CHARTED_DAYS = 365


class Report(NamedTuple):
    results: list[ReportRow]
    total: int


class History(NamedTuple):
    product: ReportRow
    prices: dict[str, list[tuple[str, str | None]]]
    """Times and compared prices, by the offer's key. The user's own are under "own"."""


def load(
    caes: Workspace,
    file: Path,
    column: Columns = [],  # noqa: B006
    currency: Text | None = None,
    decimal: Text | None = None,
    sheet: Text | None = None,
    site: Text | None = None,
    replace: bool = False,
) -> Loaded:
    """Add or update your products from a CSV, XLSX or Google Merchant file. `site` is your own shop."""
    price_list = read_price_list(file, Choices.of(column, currency=currency, decimal=decimal, sheet=sheet))
    stated = {*price_list.columns, *(["currency"] if all(item.currency for item in price_list.items) else [])}
    unstated = [one.name for one in fields(Item) if stated.isdisjoint(COLUMNS_OF.get(one.name, [one.name]))]
    return store(caes, price_list, unstated, site and site_named(site), replace=replace)


def load_shop(caes: Workspace, site: Text, replace: bool = False) -> Loaded:
    """Make a crawled shop the catalogue. Its products follow each later crawl of it."""
    catch_up(caes.database)
    if not (found := caes.read(own_products.shop_items, name := site_named(site))):
        raise NotStoredError(f"{site} is neither a file nor a shop with stored prices. Crawl a shop first.")
    return store(caes, PriceList(found), own_products.NOT_ON_PAGES, name, replace=replace, follows=True)


def load_demo(caes: Workspace) -> Loaded:
    """Add the price list of an invented shop, whose rivals are those of the sample web."""
    with as_file(files("caes_spiders.demo") / "price_list.csv") as path:
        return load(caes, path)


def store(
    caes: Workspace,
    price_list: PriceList,
    unstated: Sequence[str],
    site: str | None,
    *,
    replace: bool,
    follows: bool = False,
) -> Loaded:
    with caes.database.write() as connection:
        missing = own_products.item_keys(connection) - {item.key for item in price_list.items}
        own_products.remove_items(connection, missing if replace else ())
        saved = own_products.save_items(connection, price_list.items, unstated, site, follows=follows)
        standings.record_share(connection)
    catch_up(caes.database)
    return Loaded(
        added=saved.added,
        updated=saved.updated,
        unchanged=saved.unchanged,
        missing=len(missing),
        columns=price_list.columns,
        notes=price_list.notes,
    )


def remove(caes: Workspace, sku: list[Text] = [], everything: bool = False) -> int:  # noqa: B006
    """Remove products, with their history and your decisions on them. Counts them."""
    with caes.database.write() as connection:
        keys = (
            own_products.item_keys(connection)
            if everything
            else {own_products.item_row(connection, one).key for one in sku}
        )
        own_products.remove_items(connection, keys)
        standings.record_share(connection)
    return len(keys)


def report(
    caes: Workspace,
    limit: int | None,
    offset: int = 0,
    q: Text = "",
    sort: Order = "gap_percent",
    descending: bool = True,
    undercut_by: UndercutBy = PriceRule.undercut_by,
    margin: Margin = PriceRule.margin,
) -> Report:
    """Each of your products with its rivals' offers, the gap, the rank and a suggested price."""
    rule = PriceRule(undercut_by, margin)
    catch_up(caes.database)
    with caes.database.read() as connection:
        rows = standings.item_rows(connection, q, sort, descending, limit, offset)
        return Report(standings.report_rows(connection, rows, rule), standings.count_items(connection, q))


def export(
    caes: Workspace,
    file: str,
    q: Text = "",
    undercut_by: UndercutBy = PriceRule.undercut_by,
    margin: Margin = PriceRule.margin,
) -> int:
    """The report as a spreadsheet."""
    rows = report(caes, None, q=q, undercut_by=undercut_by, margin=margin).results
    if not rows:
        raise CaesError("There is no product to report on, so no file was written. Load a catalogue first.")
    write_report(Path(file), rows)
    return len(rows)


def history(caes: Workspace, sku: Text) -> History:
    """One of your products, with its price and its rivals' over time."""
    catch_up(caes.database)
    with caes.database.read() as connection:
        row = own_products.item_row(connection, sku)
        (product,) = standings.report_rows(connection, [row])
        item = own_products.item_in(row)
        steps = standings.price_steps(connection, {row.id: (item, product["rivals"])})[row.id]
    prices = defaultdict(list)
    for step in sorted(steps, key=lambda step: step.since):
        prices["own" if step.seller == OWN else step.seller].append(
            (step.since, None if step.price is None else str(step.price))
        )
    # The first price that the user gave stands for the time before, too.
    prices["own"][0] = (min(step.since for step in steps), prices["own"][0][1])
    return History(product, dict(prices))


def shares(caes: Workspace) -> list[Share]:
    """On how many products you were the cheapest, on each day on which prices came in."""
    catch_up(caes.database)
    return caes.read(standings.read_shares, CHARTED_DAYS)


def doubts(caes: Workspace, limit: int, offset: int = 0) -> list[Doubt]:
    """The offers that may be of your products. They do not count until you confirm them."""
    catch_up(caes.database)
    return caes.read(matches.read_doubts, limit, offset)


def decide(caes: Workspace, sku: Text, offer: Text, same: bool | None) -> list[StoredOffer]:
    """Say whether an offer, named by its key or URL, is of your product. With null, forget what you said."""
    return caes.write(matches.decide, sku, offer, same)
