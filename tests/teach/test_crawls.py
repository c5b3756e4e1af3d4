"""What was asked for or taught reaches a real crawl and its feed."""

import csv

from tests.support.books import book
from tests.support.commands import caes, caes_process


def rows(path, *columns):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted([row[column] for column in columns] for row in csv.DictReader(file))


def test_named_and_taught_fields_are_columns_and_a_lost_one_is_named(serve, postgres, tmp_path):
    shop = serve({f"/b/{n}": book(n, marked_price="99.00") for n in (1, 2, 3)})
    taught = caes_process("fields", "teach", "wait", f"{shop.url}/b/1", "2-4 days", cwd=tmp_path)
    assert "Saved." in taught.stdout, taught.stderr
    caes("fields", "teach", "price", f"{shop.url}/b/1", "12.50")
    shop.routes["/b/1"] = shop.routes["/b/1"].replace('<p class="eta">2-4 days</p>', "")
    options = ("--field", "Verlag", "--field", "translator", "-o", "books.csv", "-s", "DOWNLOAD_DELAY=0")
    done = caes_process("crawl", "--urls", shop.urls(), *options, cwd=tmp_path)
    expected = [
        ["12.50", "Value Books", "", ""],
        ["1299.00", "Harbour & Sons Ltd.", "", "3 weeks"],
        ["8.00", "Pine", "", "10-14 days"],
    ]
    assert rows(tmp_path / "books.csv", "price", "Verlag", "translator", "wait") == expected
    assert f"'wait' is no longer found on 1 page, such as {shop.url}/b/1." in done.stderr
    caes("export", tmp_path / "all.csv")
    assert rows(tmp_path / "all.csv", "wait") == [[""], ["10-14 days"], ["3 weeks"]]


def test_saved_pages_take_fields_by_name(tmp_path):
    (tmp_path / "book.html").write_text(book(3), encoding="utf-8")
    caes("extract", tmp_path / "book.html", "--field", "publisher, language", "-o", tmp_path / "book.csv")
    assert rows(tmp_path / "book.csv", "publisher", "language") == [["Pine", "English"]]
