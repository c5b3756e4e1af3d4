import pytest

from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run


def test_a_product_is_shown_with_offers_by_price_disagreements_and_reviews(database):
    def phone(price, weight, storage="128 GB", **options):
        return pages.product(
            f"Norvia Aster 5 {storage}",
            price,
            specs={"Weight": weight, "Storage": storage, "RAM": "8 GB"},
            **options,
        )

    store_run(database, {
        "https://a.example/1": phone("1000.00", "172 g"),
        "https://b.example/1": phone("999.00", "0.172 kg", in_stock=False),
        "https://c.example/1": phone("5.00", "190 g", currency="GBP"),
        "https://a.example/2": phone("1100.00", "172 g", "256 GB"),
        "https://a.example/3": pages.product(),
        "https://tests.example/1": pages.review("Norvia Aster 5"),
        "https://tests.example/2": pages.review("Norvia Aster 5 Pro"),
    })  # fmt: skip
    small, large = caes_json("compare", "aster 5")
    assert [(offer["price"], offer["currency"]) for offer in small["offers"]] == [
        ("5.00", "GBP"),
        ("999.00", "EUR"),
        ("1000.00", "EUR"),
    ]
    (disputed,) = (entry for entry in small["specifications"] if entry["disputed"])
    assert [[source["site"] for source in value["sources"]] for value in disputed["values"]] == [
        ["b.example", "a.example"],
        ["c.example"],
    ]
    assert [(review["url"], review["rating"]) for review in large["reviews"]] == [
        ("https://tests.example/1", 8)
    ]
    assert [product["name"] for product in caes_json("compare", "--brand", "orla")] == ["Orla Kettle K2"]
    assert "190 g (c.example)" in caes("compare", "aster").output
    beside = caes("compare", "aster 128", "--with", "aster 256").output
    assert ("storage" in beside, "memory" in beside) == (True, False)


def test_changes_tell_a_vanished_offer_from_a_page_that_failed(database):
    def offer(name, *price, **options):
        return {f"https://{name}.example/": pages.product(f"Kettle {name}", *price, **options)}

    def changes():
        return {(c["change"], c["name"], c["old"], c["new"]) for c in caes_json("changes")}

    # A 404 counts only where the rest of the site works.
    same = offer("same") | {"https://gone.example/toaster": pages.product("Toaster")}
    store_run(database, offer("cheaper") | offer("sold") | offer("gone") | offer("down") | same)
    assert changes() == set()
    drops = [("https://gone.example/", "not_found"), ("https://down.example/", "timeout")]
    store_run(
        database,
        offer("cheaper", "29.90") | offer("sold", in_stock=False) | same | offer("fresh"),
        day=2,
        drops=drops,
    )
    assert changes() == {
        ("price", "Kettle cheaper", "39.90", "29.90"),
        ("stock", "Kettle sold", "InStock", "OutOfStock"),
        ("vanished", "Kettle gone", "39.90", None),
        ("new", "Kettle fresh", None, "39.90"),
    }
    assert "29.90 EUR" in caes("changes", "Kettle").output
    store_run(
        database,
        offer("cheaper", "29.90") | offer("sold", in_stock=False) | same | offer("fresh") | offer("down"),
        day=3,
    )
    assert changes() == set()
    assert [point["price"] for point in caes_json("compare", "cheaper")[0]["offers"][0]["history"]] == [
        "39.90",
        "29.90",
        "29.90",
    ]


@pytest.mark.parametrize("narrowing", [{"site": "a.example"}, {"country": "at"}])
def test_a_run_for_one_site_or_country_is_not_compared_with_the_whole_search(database, narrowing):
    offers = {f"https://{shop}.example/": pages.product() for shop in "ab"}
    store_run(database, offers)
    store_run(database, {"https://a.example/": pages.product()}, day=2, **narrowing)
    store_run(database, offers, day=3)
    assert caes_json("changes", "kettle") == []
