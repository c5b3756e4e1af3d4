"""A whole django-oscar shop, row by row against its database."""

import csv

from caes_spiders.store.run_offers import run_offers
from tests.support.commands import caes, caes_json, crawl


def sold(shop):
    return sorted(
        (row.parent or row.name, row.name.partition(" - ")[2], row.price, row.in_stock, row.url)
        for row in shop.rows()
        if row.is_linked
    )


def rows_in(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted(
            (
                row["name"].partition(" (")[0],
                row["variant"],
                row["price"],
                row["availability"] == "InStock",
                row["url"],
            )
            for row in csv.DictReader(file)
        )


def test_every_offer_comes_once_and_the_same_again(oscar_shop, tmp_path, database):
    for only in ("", "product"):
        sheet = tmp_path / f"offers-{only}.csv"
        done = crawl("-O", sheet, urls=oscar_shop.url, follow="site", only=only, rows="offers")
        assert rows_in(sheet) == sold(oscar_shop)
        run = caes_json("runs")[0]
        assert (run["incomplete"], run["coverage"]["found"], run["coverage"]["expected"]) == ([], 17, 17)
        assert "Coverage: 17 of 17 products." in done.log
    assert (caes_json("changes"), "17 of 17" in " ".join(caes("runs", run["id"]).output.split())) == (
        [],
        True,
    )
    caes("reanalyse")
    with database.read() as connection:
        assert sorted(one["url"] for one in run_offers(connection, run["id"])) == sorted(
            row[-1] for row in sold(oscar_shop)
        )


def test_following_a_list_finds_the_sizes(oscar_shop, tmp_path):
    crawl("-O", tmp_path / "offers.csv", urls=f"{oscar_shop.url}/catalogue/", follow="both", rows="offers")
    assert rows_in(tmp_path / "offers.csv") == sold(oscar_shop)
