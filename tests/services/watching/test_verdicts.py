"""What a watch says, and does not say, of pages that go through the real extractors."""

from dataclasses import replace
from itertools import count

import pytest

from caes_spiders.offers.changes.passages import edits
from caes_spiders.store import tables as t
from caes_spiders.store.catching_up import catch_up
from tests.support import pages, shops
from tests.support.commands import caes, caes_json
from tests.support.watched import Moved, Watched

NUMBERS = range(1, 5)
PATHS = [f"/p/{n}" for n in NUMBERS]
FOLLOW = ("--follow", "records")
NOTICES = {
    "Slovak": "<title>Údržba</title><h1>Hneď sme späť</h1><p>Obchod práve vylepšujeme. Skúste to neskôr.</p>",
    "Japanese": pages.framed("メンテナンス中", "<h1>メンテナンス中</h1><p>しばらくお待ちください。</p>"),
    "database": "<b>Warning</b>: mysqli_connect(): (HY000/1040): Too many connections in db.php on line 12",
    "as a product": pages.product("Error establishing a database connection", "0.00"),
    "404": "not_found",
    "403": "blocked",
    "login": Moved("/login"),
}


def kettle(number, price=None, **others):
    return pages.product(f"Orla Kettle K{number}", price or f"{number}9.90", **others)


@pytest.fixture
def shop(sqlite):
    routes = {"/all": pages.product_list(NUMBERS), **{f"/p/{n}": kettle(n) for n in NUMBERS}}
    return Watched(sqlite, routes | {"/login": pages.framed("Sign in", "<h1>Sign in</h1><p>Your e-mail</p>")})


def on_offer():
    offers = (offer for product in caes_json("compare") for offer in product["offers"])
    return sorted((offer["name"], offer["price"], offer["verdict"]) for offer in offers)


@pytest.mark.parametrize("notice", NOTICES)
@pytest.mark.parametrize("options", [PATHS, ["/all"]], ids=["urls", "list"])
def test_an_outage_is_no_change_and_is_told_once_with_its_end(shop, notice, options):
    shop.add(*options, options=FOLLOW * (options != PATHS)).run()
    healthy, before = dict(shop.routes), on_offer()
    shop.routes |= dict.fromkeys(["/all", *PATHS], NOTICES[notice])
    assert [shop.run().titles for _ in range(4)] == [["shop is failing"], [], [], []]
    assert on_offer() == [(name, price, "unknown") for name, price, _ in before]
    shop.routes = healthy
    assert (shop.run().titles, on_offer(), caes_json("changes", "--all")) == (
        ["shop has recovered"],
        before,
        [],
    )


def test_a_part_that_cannot_be_read_degrades_the_watch_and_the_rest_is_still_told(shop):
    shop.add(*PATHS).run()
    shop.routes |= {"/p/1": kettle(1, "17.90"), **dict.fromkeys(PATHS[1:], "http_error")}
    turn = shop.run()
    assert (turn.titles, turn.moves) == (
        ["shop: 1 change", "shop is degraded"],
        [("price", "Orla Kettle K1", "19.90", "17.90")],
    )
    (watch,) = caes_json("watch")
    assert (watch["status"], "3 of 4 pages could not be read (http_error 3)" in watch["failure"]) == (
        "degraded",
        True,
    )


def test_an_offer_that_left_its_list_is_gone_sold_out_or_the_same(shop):
    shop.add("/all", options=FOLLOW).run()
    renamed = pages.product_list([4, 5, 6]).replace("Orla Kettle K5", "Aqua Boiler").replace("59.90", "15.50")
    shop.routes |= {
        "/all": renamed,
        "/p/1": "not_found",
        "/p/2": kettle(2, in_stock=False),
        "/p/3": Moved("/p/5"),
    }
    shop.routes |= {"/p/5": pages.product("Aqua Boiler", "15.50"), "/p/6": kettle(6)}
    assert shop.run().moves == [
        ("new", "Orla Kettle K6", None, "69.90"),
        ("price", "Aqua Boiler", "39.90", "15.50"),
        ("stock", "Orla Kettle K2", "InStock", "OutOfStock"),
        ("vanished", "Orla Kettle K1", "19.90", None),
    ]
    assert (shop.run().alerts, "/p/1" in shop.asked) == ([], False)
    offers = {offer["name"]: offer for product in caes_json("compare") for offer in product["offers"]}
    assert sorted(offers) == ["Aqua Boiler", "Orla Kettle K2", "Orla Kettle K4", "Orla Kettle K6"]
    assert offers["Orla Kettle K2"]["availability"] == "OutOfStock"
    assert [point["price"] for point in offers["Aqua Boiler"]["history"]] == ["39.90", "15.50", "15.50"]


@pytest.mark.parametrize(
    ("home", "titles"),
    [(pages.article(), ["shop: 1 change"]), ("not_found", ["shop is failing"])],
    ids=["up", "down"],
)
def test_a_single_page_is_gone_only_if_its_site_is_up(shop, home, titles):
    shop.add("/p/1").run()
    shop.routes |= {"/p/1": "not_found", "/": home}
    assert [shop.run().titles for _ in range(2)] == [titles, []]


def test_an_offer_that_cannot_be_confirmed_is_not_the_cheapest(shop):
    shop.routes = {f"/p/{n}": kettle(1, f"{n}9.90", gtin="4006381333931") for n in (1, 2, 3)}
    shop.add(*PATHS[:3]).run()
    shop.routes["/p/1"] = "timeout"
    shop.run()
    (product,) = caes_json("compare")
    assert [(one["verdict"], one["cheapest"]) for one in product["offers"]] == [
        ("unknown", False),
        ("seen", True),
        ("seen", False),
    ]
    assert "unconfirmed" in caes("compare").output


def test_a_change_in_a_value_of_low_confidence_is_told_only_if_a_second_fetch_agrees(shop):
    prices = iter(["39.90", "35.00", "39.90", "35.00", "35.00"])
    shop.routes["/k"] = lambda: shops.product("/k", price=next(prices), confidence={"price": 0.6})
    shop.add("/k").run()
    assert shop.run().alerts == []
    (change,) = shop.run().changes
    assert (change["new"], change["confirmed"]) == ("35.00", True)


def test_a_price_that_is_under_the_limit_already_is_told_once_and_says_if_it_is_sold_out(shop):
    shop.routes["/p/2"] = kettle(2, in_stock=False)
    (alert,) = shop.add(*PATHS, options=["--below", "30"]).run().alerts
    assert "K1: 19.90 EUR is under your limit\n" in alert["body"]
    assert "K2: 29.90 EUR is under your limit, but sold out" in alert["body"]
    shop.routes["/p/1"] = "timeout"
    shop.run()
    shop.routes["/p/1"] = kettle(1)
    assert shop.run().titles == ["shop has recovered"]
    caes("watch", "edit", "shop", "--below", "40")
    assert [[move[1] for move in shop.run().moves] for _ in range(2)] == [["Orla Kettle K3"], []]


def test_sell_outs_and_lowest_prices_are_told_beside_a_target(shop):
    shop.add(*PATHS, options=["--below", "5", "--sold-out", "--lowest-ever"]).run()
    bodies = []
    for page in (
        kettle(1, "25.00"),
        kettle(1, "21.00"),
        kettle(1, "18.00"),
        kettle(1, "18.00", in_stock=False),
    ):
        shop.routes["/p/1"] = page
        bodies += [alert["body"].splitlines()[0] for alert in shop.run().alerts]
    assert bodies == [
        "Orla Kettle K1: 21.00 → 18.00 EUR (the lowest yet)",
        "Orla Kettle K1: sold out (was in stock)",
    ]


def test_a_watch_of_text_tells_its_passages_and_its_pages_but_not_what_ticks(shop):
    ticks, fee = count(1), ["5"]

    def terms():
        n = next(ticks)
        html = pages.article(
            "Terms",
            f"The fee is {fee[0]}% of each sale, and is due monthly.",
            f"Updated on {n} March 2026, and read by {n * 7} visitors since.",
            "TEASER",
            f"Tip of the moment for our readers, who asked for it: {'abcdefghijklmnopqrstuvwxyz'[n] * 5}.",
        )
        return html.replace("TEASER", f'See: <a href="/s/{n}">The story of the day that is number {n}</a>')

    shop.routes = {"/terms": terms, "/news": pages.article("News"), "/jobs": "not_found"}
    shop.add(*shop.routes, options=["--text", "--below", "5"]).run()
    assert shop.run().alerts == shop.run().alerts == []
    fee[0] = "7"
    shop.routes |= {"/news": "not_found", "/jobs": pages.article("Jobs")}
    (alert,) = shop.run().alerts
    assert [line for line in alert["body"].splitlines() if line and "://" not in line] == [
        "Jobs: a new page",
        "News: the page is gone",
        "Terms: the text has changed",
        "− The fee is 5% of each sale, and is due monthly.",
        "+ The fee is 7% of each sale, and is due monthly.",
    ]
    shop.routes |= dict.fromkeys(shop.routes, NOTICES["Slovak"])
    assert shop.run().titles == ["shop is failing"]


@pytest.mark.parametrize(
    ("old", "new", "is_edit"),
    [
        ("1,204 views", "1,377 views", False),
        ("Posted 5 minutes ago", "Posted 2 hours ago", False),
        ("Stand: 28.02.2026, 23:59", "Stand: 01.03.2026, 00:10", False),
        ("Monday, March 2, 2026", "Tuesday, March 3, 2026", False),
        ("Notice period: 30 days", "Notice period: 14 days", True),
        ("We are closed on Mondays.", "We are closed on Fridays.", True),
    ],
)
def test_only_a_date_or_a_counter_is_no_edit(old, new, is_edit):
    assert any(edits(["Terms", old], ["Terms", new])) == is_edit


def test_history_outlives_quiet_runs_edits_deleted_runs_and_the_watch(shop):
    shop.add(*PATHS).run()
    for page in (kettle(1, "17.90"), kettle(1, "17.90", in_stock=False), kettle(1, "17.90", in_stock=False)):
        shop.routes["/p/1"] = page
        shop.run()
    assert [(one["change"], one["run"]) for one in caes_json("changes", "shop", "--all")] == [
        ("stock", 3),
        ("price", 2),
    ]
    for filters, found in (
        ("--all --kind price", 1),
        ("", 0),
        ("--since 2020", 2),
        ("--until 2020", 0),
        ("--all --site shop.example", 2),
    ):
        assert len(caes_json("changes", *filters.split())) == found
    assert "Unknown kind" in caes("changes", "--kind", "colour").output

    urls = ",".join(shops.SHOP + path for path in PATHS[:2])
    edited = caes_json("watch", "edit", "shop", "--every", "2h", "--urls", urls, "--drop", "5")
    assert (edited["every"], edited["drop"], caes_json("watch", "edit", "shop", "--drop", "")["drop"]) == (
        7200,
        5,
        None,
    )
    for run in (4, 3, 2):
        caes("delete", "--run", run)
    assert (shop.run().alerts, shop.asked, len(caes_json("watch", "alerts"))) == ([], PATHS[:2], 2)
    caes("watch", "remove", "shop")
    assert [one["change"] for one in caes_json("changes", "--all")] == ["stock", "price"]


def test_what_the_user_teaches_is_no_change(shop):
    shop.routes["/p/1"] = kettle(1).replace("<button", '<p class="club">Members 12.00 EUR</p><button')
    shop.add("/p/1").run()
    caes("fields", "teach", "price", shops.SHOP + "/p/1", "12.00 EUR", "--yes")
    taught = caes_json("show", shops.SHOP + "/p/1")["product"]
    shop.routes["/p/1"] = shops.product("/p/1", **taught)
    assert (taught["price"], shop.run().alerts) == ("12.00", [])


def test_a_watch_does_not_grow_while_nothing_changes(shop, sqlite):
    def rows():
        catch_up(sqlite)  # The queue of changed products is emptied at a fixed length.
        with sqlite.read() as connection:
            return {
                name: len(connection.execute(table.select()).all())
                for name, table in t.metadata.tables.items()
            }

    views = count()
    shop.routes["/k"] = lambda: replace(shops.product("/k"), text=f"A kettle.\n{next(views)} views")
    shop.add("/k")
    sizes = [[shop.run() for _ in range(runs)] and rows() for runs in (30, 10)]
    assert (sizes[0], sizes[0]["runs"]) == (sizes[1], 25)


def test_a_list_of_one_that_is_read_as_a_product_is_no_offer(shop):
    cards = {"/p/1": ("Orla Kettle K1", "19.90"), "/p/2": ("Orla Kettle K2", "29.90")}
    shop.routes |= {
        "/all": shops.listing(cards),
        "/lamps": replace(shops.product("/lamps", "Lamps"), page_types={"product_list": 0.3}),
    }
    shop.add("/all", "/lamps", options=FOLLOW).run()
    shop.routes["/lamps"] = replace(
        shops.product("/lamps", "Lamps", "9.00"), page_types={"product_list": 0.3}
    )
    shop.routes["/all"] = shops.product("/all", "All", "19.90")
    assert shop.run().alerts == []


def test_a_page_that_repeats_a_product_does_not_repeat_its_change(shop):
    paths = ("/p/1/reviews/add", "/p/1", "/copy")
    shop.routes |= {**dict.fromkeys(paths, kettle(1)), "/copy": "duplicate"}
    shop.add(*paths).run()
    shop.routes |= dict.fromkeys(paths[:2], kettle(1, "17.90"))
    assert [(one["url"], one["new"]) for one in shop.run().changes] == [(shops.SHOP + "/p/1", "17.90")]
    shop.routes |= {"/copy": kettle(1, "17.90"), **dict.fromkeys(paths[:2], "duplicate")}
    assert shop.run().alerts == []


def test_a_lone_page_that_is_rewritten_is_told_at_once_or_when_it_has_stayed_so(shop):
    notice = "<title>Tickets</title><h1>Tickets</h1><p>{}</p>"
    shop.routes["/t"] = notice.format("Registration remains closed until further notice.")
    shop.add("/t", options=["--text"]).run()
    shop.routes["/t"] = notice.format("You can now sign up for the summer school.")
    assert shop.run().titles == ["shop: 1 change"]
    shop.routes["/t"] = pages.article("The bridge", "Nobody expected such a long debate about bolts.")
    assert [shop.run().titles for _ in range(3)] == [
        ["shop is failing"],
        [],
        ["shop: 1 change", "shop has recovered"],
    ]


def test_a_deleted_site_s_offers_are_not_new_again(shop):
    shop.add(*PATHS).run()
    caes("delete", "--site", "shop.example")
    assert shop.run().alerts == []
