"""Comparisons as spreadsheets: products down, and shops across."""

from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from pathlib import Path

from caes_spiders.export.files import write_table
from caes_spiders.offers.comparison.members import cheapest_of, first, reason_against
from caes_spiders.schema.catalogue import ReportRow, Rival
from caes_spiders.schema.comparison import ComparedOffer

PRODUCT_COLUMNS = ("product", "brand", "gtin", "cheapest", "currency", "cheapest_at")
REPORT_COLUMNS = (
    "sku", "name", "price", "currency", "cheapest_site", "cheapest_price", "gap", "gap_percent", "rank",
    "undercut_since", "cost", "suggested_price", "cheapest_url", "cheapest_confirmed", "rate_date",
    "doubtful",
)  # fmt: skip
MONEY = ("price", "cheapest_price", "gap", "cost", "suggested_price")
TIMES = ("undercut_since", "cheapest_confirmed")
Shop = tuple[str, str]
"""A site, and a currency that it asks for."""


def write_products(path: Path, products: Sequence[tuple[str, list[ComparedOffer]]]) -> None:
    """Write CSV or XLSX. Where there are several currencies, each shop's column names its own."""
    offers = [offer for _, some in products for offer in some]
    shops = {(offer["site"], offer["currency"] or "") for offer in offers if offer["price"]}
    unpriced = {offer["site"] for offer in offers} - {site for site, _ in shops}
    columns = sorted(shops | {(site, "") for site in unpriced})
    is_mixed = len({currency for _, currency in shops}) > 1
    headings = [f"{site} ({currency})" if is_mixed and currency else site for site, currency in columns]
    rows = (
        product_row(name, some, columns) + [first(offer["rate_date"] for offer in some)] * is_mixed
        for name, some in products
    )
    write_table(path, [*PRODUCT_COLUMNS, *headings, *["rate_date"] * is_mixed], rows)


def product_row(name: str, offers: list[ComparedOffer], shops: Sequence[Shop]) -> list[object]:
    best = cheapest_of(offers)
    return [
        name,
        first(offer["brand"] for offer in offers),
        first(offer["gtin"] for offer in offers),
        Decimal(best["compared_price"] or 0) if best else None,
        offers[0]["compared_currency"],
        best["site"] if best else None,
        *(
            cell_of([(one["price"], reason_against(one)) for one in offers if is_at(one, shop)])
            for shop in shops
        ),
    ]


def is_at(offer: ComparedOffer, shop: Shop) -> bool:
    return offer["site"] == shop[0] and (not offer["price"] or (offer["currency"] or "") == shop[1])


def cell_of(prices: list[tuple[str | None, str | None]]) -> Decimal | str | None:
    """Take prices with the reasons against them. Only one that counts is a number, so that formulas hold."""
    if not prices:
        return None
    price, reason = min(prices, key=lambda one: bool(one[1]))
    return Decimal(price or 0) if not reason else f"{price} ({reason})" if Decimal(price or 0) else reason


def write_report(path: Path, rows: Sequence[ReportRow]) -> None:
    """Write CSV or XLSX, with each rival's price as it compares, and when that was last confirmed."""
    sites = sorted({rival["site"] for row in rows for rival in row["rivals"]})
    headings = [heading for site in sites for heading in (site, f"{site} confirmed")]
    write_table(path, [*REPORT_COLUMNS, *headings], (report_cells(row, sites) for row in rows))


def report_cells(row: ReportRow, sites: Sequence[str]) -> list[object]:
    values: dict[str, object] = {**row, "rate_date": first(rival["rate_date"] for rival in row["rivals"])}
    if row["cheapest_site"]:
        values |= {"cheapest_url": row["rivals"][0]["url"], "cheapest_confirmed": row["rivals"][0]["seen_at"]}
    values |= {name: Decimal(str(values[name])) for name in MONEY if values[name] is not None}
    values |= {name: datetime.fromisoformat(str(values[name])) for name in TIMES if values.get(name)}
    best = {rival["site"]: rival for rival in reversed(row["rivals"])}
    return [
        *map(values.get, REPORT_COLUMNS),
        *(cell for site in sites for cell in rival_cells(best.get(site))),
    ]


def rival_cells(rival: Rival | None) -> tuple[object, object]:
    if not rival:
        return None, None
    return cell_of([(rival["compared_price"], rival["excluded"])]), datetime.fromisoformat(rival["seen_at"])
