import csv
from dataclasses import replace

from caes_spiders import extract
from caes_spiders.export.columns import COLUMNS, Layout
from caes_spiders.export.files import write_feed
from caes_spiders.offers import distinct
from caes_spiders.schema.blank import blank
from caes_spiders.schema.result import Variant
from tests.support import pages

SHOP = "https://shop.example"


def sheet(results, folder, layout=Layout("offers")):  # noqa: B008
    write_feed(results, folder / "a.csv", layout)
    with (folder / "a.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def kettle(number, query="", **specs):
    html = pages.product(
        f"Orla Kettle K{number}", f"{number}9.90", specs={"Lid": "hinged", "Base": "round"} | specs
    )
    return extract(html, f"{SHOP}/p/{number}{query}")


def test_each_variant_is_a_row_and_a_record_only_where_no_page_gave_it(tmp_path, monkeypatch):
    monkeypatch.setattr(distinct, "MEMORY_BYTES", 10)
    sized = kettle(2, Size="varies")
    sized.product["variants"] = [
        blank(Variant) | {"price": price, "sku": f"K2-{size}", "options": {"size": size}}
        for size, price in (("S", "29.90"), ("L", "34.90"))
    ]
    listing = extract(pages.product_list([1, 2, 3], link="/p/{}?_pos=1&_sid=ab12"), SHOP)
    rows = sheet(
        [listing, sized, kettle(1), kettle(1, "?utm_source=x"), extract(pages.article(), f"{SHOP}/news")],
        tmp_path,
    )
    assert [(row["kind"], row["name"], row["price"], row["size"], row["Lid"]) for row in rows] == [
        ("record", "Orla Kettle K3", "39.90", "", ""),
        ("product", "Orla Kettle K2 (S)", "29.90", "S", "hinged"),
        ("product", "Orla Kettle K2 (L)", "34.90", "L", "hinged"),
        ("product", "Orla Kettle K1", "19.90", "", "hinged"),
    ]
    assert ("varies" in rows[2]["attributes"], rows[2]["attributes"].endswith("size: L")) == (False, True)


def test_only_common_attributes_get_columns_and_none_repeats_one_or_runs_as_a_formula(tmp_path):
    shop = [kettle(n, **{"Seller": "Orla", "=Cord": "long"}) for n in range(1, 7)] + [kettle(7, Rare="yes")]
    header = list(sheet(shop, tmp_path)[0])
    assert (tuple(header[: len(COLUMNS)]), header.count("seller"), header[-1]) == (COLUMNS, 1, "'=Cord")
    assert {"Lid", "Rare", "Seller"} & set(header) == {"Lid"}


def test_a_list_that_was_taken_for_a_product_keeps_its_records(tmp_path):
    listing = extract(pages.product_list([1, 2, 3]), SHOP)
    priceless = kettle(1).product | {"price": None, "availability": None}
    doubtful = replace(listing, page_type="product", product=priceless, extractors=["product", "records"])
    for layout in (Layout(), Layout("offers")):
        assert [row["price"] for row in sheet([doubtful], tmp_path, layout)] == ["19.90", "29.90", "39.90"]


def test_an_asked_field_with_a_built_in_name_gets_a_column_of_its_own(tmp_path):
    page = kettle(1)
    page.extras = {"url": "/manual.pdf", "site": "Leeds", "rating": "A++", "title": "Dr"}
    for rows in ("pages", "offers"):
        (row,) = sheet([page], tmp_path, Layout(rows, asked=list(page.extras)))
        assert [row[name] for name in ("extras.url", "extras.site", "extras.rating", "title")] == [
            *page.extras.values()
        ]
        assert row["url"] == f"{SHOP}/p/1"
