"""A shop whose prices and stock move, under random outages. Each true change is told once, and no other."""

import os
import random
from dataclasses import dataclass, field
from itertools import count

import pytest

from caes_spiders.store.changes.timeline import find_changes
from tests.support.shops import SHOP, crawled, listing, product
from tests.support.watched import Moved, Watched

LISTS = ("/kitchen", "/garden")
# More can be asked for, as in SIMULATED_SEEDS=20.
SEEDS, RUNS = range(int(os.environ.get("SIMULATED_SEEDS", "1"))), 200
OUTAGES = (
    "notice",
    "named error",
    "login",
    "404",
    "category",
    "403",
    "flaky",
    "late 404",
    "late notice",
    "glitch",
)


@dataclass
class Item:
    name: str
    path: str
    category: str
    price: int
    hides: bool
    """Its list leaves it out while it is sold out."""
    in_stock: bool = True
    old_paths: list = field(default_factory=list)

    @property
    def state(self):
        return f"{self.price}.00", "InStock" if self.in_stock else "OutOfStock"

    @property
    def is_listed(self):
        return self.in_stock or not self.hides


class Shop(dict):
    """Its routes, as `Watched` asks for them."""

    def __init__(self, seed):
        self.random, self.numbers, self.items, self.owners = random.Random(seed), count(), {}, {}
        self.outage, self.watched = None, None
        for _ in range(8):
            self.stock()

    def stock(self):
        number = next(self.numbers)
        self.items[number] = Item(
            f"Kettle{number}", f"/p/{number}", LISTS[number % 2], 50, number > 1 and number % 3 > 0
        )
        self.owners[f"{SHOP}/p/{number}"] = number

    def move(self):
        number, event = self.random.choice(list(self.items)), self.random.random()
        item = self.items[number]
        if event < 0.4:
            item.price = self.random.randrange(20, 99)
        elif event < 0.75:
            item.in_stock = not item.in_stock
        elif event < 0.83:
            item.old_paths.append(item.path)
            item.name, item.path = f"Boiler{(new := next(self.numbers))}", f"/q/{new}"
            item.price, self.owners[SHOP + item.path] = self.random.randrange(20, 99), number
        elif event < 0.92 and number > 1:
            del self.items[number]
        elif len(self.items) < 10:
            self.stock()

    def get(self, path, default):
        asked, is_late = len(self.watched.asked), self.watched.looks > 0
        notice = crawled(path, title="Údržba", page_type="article", text="Vrátime sa čoskoro.")
        match self.outage:
            case "notice":
                return notice
            case "named error":
                return product(path, "Erreur de base de données", "0.00", canonical="/error")
            case "login":
                return notice if path == "/login" else Moved("/login")
            case "404":
                return "not_found"
            case "category" if path == LISTS[0]:
                return notice
            case "403" if asked > 4 or is_late:
                return "blocked"
            case "flaky" if self.random.random() < 0.3:
                return self.random.choice(["timeout", "http_error"])
            case "late 404" if is_late:
                return "not_found"
            case "late notice" if is_late:
                return notice
        return self.page(path, factor=100 if self.outage == "glitch" and not is_late else 1) or default

    def page(self, path, factor):
        if path in LISTS:
            listed = (one for one in self.items.values() if one.category == path and one.is_listed)
            page = listing({one.path: (one.name, one.state[0]) for one in listed}, path)
            for record in page.records:
                record["availability"] = self.items[self.owners[record["url"]]].state[1]
            return page
        for item in self.items.values():
            if path in item.old_paths:
                return Moved(item.path)
            if path == item.path:
                return product(path, item.name, f"{item.price * factor}.00", availability=item.state[1])
        return None


def believe(told, change, shop):
    """Follow a change as a user would. It must start from what they were told, and end at the truth."""
    number = shop.owners[change["url"]]
    item, side = shop.items.get(number), change["change"] == "stock"
    if change["change"] == "vanished":
        assert item is None
        del told[number]
    elif change["change"] == "new":
        assert (number in told, change["new"]) == (False, item.state[0])
        told[number] = [change["price"], change["availability"]]
    else:
        assert change["change"] in ("price", "stock")
        assert (change["old"], change["new"]) == (told[number][side], item.state[side])
        told[number][side] = change["new"]


@pytest.mark.parametrize("seed", SEEDS)
def test_every_true_change_is_told_once_and_nothing_else(sqlite, seed):
    shop = Shop(seed)
    shop.watched = watch = Watched(sqlite, shop).add(*LISTS, options=["--follow", "records"])
    assert watch.run().alerts == []
    told = {number: list(item.state) for number, item in shop.items.items()}
    changes, outages, is_warned = [], set(), False
    for _ in range(RUNS):
        for _ in range(shop.random.choice([0, 0, 1, 2])):
            shop.move()
        if shop.random.random() < 0.35:
            shop.outage = None if shop.outage else shop.random.choice(OUTAGES)
        turn = watch.run()
        for change in turn.changes:
            believe(told, change, shop)
        changes += turn.changes
        outages.add(shop.outage)
        assert sum("change" in title for title in turn.titles) == bool(turn.changes)
        for notice in (title for title in turn.titles if "change" not in title):
            assert is_warned if "recovered" in notice else shop.outage and is_warned != notice
            is_warned = "recovered" not in notice and notice
        if shop.outage in ("notice", "named error", "login", "404"):
            assert (turn.health, turn.changes) == ("failing", [])
        if shop.outage in ("category", "403"):
            assert turn.health == "degraded"
        if not shop.outage:
            assert (turn.health, is_warned) == ("healthy", False)
            true = {n: item.state for n, item in shop.items.items() if n in told or item.is_listed}
            assert {n: tuple(state) for n, state in told.items()} == true
    assert (len(changes) > RUNS / 4, len(outages) > 8) == (True, True)
    with sqlite.read() as connection:
        assert sorted(map(str, find_changes(connection))) == sorted(map(str, changes))
