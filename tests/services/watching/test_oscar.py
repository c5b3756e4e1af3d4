"""A watch of a real shop says what the shop's database says."""

from decimal import Decimal

from tests.support.commands import caes, caes_json


def test_a_watch_of_django_oscar_tells_its_changes_and_no_others(oscar_shop):
    def turn():
        return {(one["change"], one["url"], one["new"]) for one in caes_json("watch", "run")}

    caes(
        "watch",
        "add",
        "wren",
        "--urls",
        oscar_shop.url + "/",
        "--follow",
        "site",
        "--render",
        "never",
        "-s",
        "DOWNLOAD_DELAY=0",
    )
    assert turn() == set()

    rows = [row for row in oscar_shop.rows() if row.in_stock]
    cheaper, sold_out, removed = [row for row in rows if not row.parent][:3]
    size = next(row for row in rows if row.parent)
    for row, values in (
        (cheaper, {"price": Decimal("9.99")}),
        (sold_out, {"num_in_stock": 0}),
        (size, {"num_in_stock": 0}),
    ):
        with oscar_shop.changing(row.name) as record:
            vars(record).update(values)
    oscar_shop.remove(removed.name)
    oscar_shop.add("Zephyr Lamp", "31.00")
    (added,) = (row for row in oscar_shop.rows() if row.name == "Zephyr Lamp")
    assert turn() == {
        ("price", cheaper.url, "9.99"),
        ("stock", sold_out.url, "OutOfStock"),
        ("stock", size.url, "OutOfStock"),
        ("vanished", removed.url, None),
        ("new", added.url, "31.00"),
    }
    assert [alert["title"] for alert in caes_json("watch", "alerts")] == ["wren: 5 changes"]
    offers = {
        one["url"]: one for product in caes_json("compare", "--limit", 200) for one in product["offers"]
    }
    assert (offers[size.url]["availability"], removed.url in offers) == ("OutOfStock", False)
