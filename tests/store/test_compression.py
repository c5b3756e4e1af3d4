"""Pages are compressed against their template's first, and SQLite's index keeps no plain copy of them."""

import random
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import datetime
from functools import partial
from pathlib import Path

import pytest
import zstandard
from sqlalchemy import func, select, text

from caes_spiders.schema.pages import CrawledPage
from caes_spiders.store import index
from caes_spiders.store import tables as t
from caes_spiders.store.database import Database
from caes_spiders.store.pages import read_html, read_page, read_pages, read_templates, run_pages
from caes_spiders.store.search import Search
from caes_spiders.store.sources import own_entries
from caes_spiders.store.storage import Visit, store_pages
from caes_spiders.store.upkeep import delete_before, delete_run, delete_site
from tests.support.loopback import wait_until
from tests.support.released import copy_to_postgres
from tests.support.stored import store_visits

FURNITURE = random.Random(1).randbytes(10_000).hex()


def visit(url, words, day=1, template="one"):
    page = CrawledPage(url=url, site="example.com", text=words, fetched_at=f"2026-03-{day:02}T08:00:00+00:00")
    return Visit(page, f"<nav>{FURNITURE}</nav><p>{words} – žluť</p>", template)


def store(database, *visits):
    return store_visits(database, visits, "kettle", [])


def dictionaries(connection):
    return [zstandard.decompress(one).decode() for one in connection.scalars(select(t.dictionaries.c.packed))]


def test_what_a_template_s_pages_share_is_stored_once(database):
    visits = [visit(f"https://example.com/{n}", f"kettle{n}") for n in range(6)]
    store(database, *visits[:3])
    store(database, *visits[3:])
    with database.read() as connection:
        assert [read_html(connection, read_page(connection, v.page.url).id) for v in visits] == [
            v.html for v in visits
        ]
        assert len(dictionaries(connection)) == 1
        assert connection.scalar(select(func.max(func.length(t.page_sources.c.html)))) < 100


@pytest.mark.parametrize(
    "delete",
    [
        lambda connection: delete_run(connection, 1),
        lambda connection: delete_site(connection, "members.example.com"),
        lambda connection: delete_before(connection, datetime(2026, 3, 2)),
    ],
)
def test_a_deleted_page_stays_in_no_dictionary_and_the_others_stay_whole(database, delete):
    store(database, visit("https://members.example.com/", "secret"))
    earlier = store(database, visit("https://example.com/a", "kettle", day=2))
    store(database, last := visit("https://example.com/a", "toaster", day=3))
    with database.write() as connection:
        assert delete(connection) == 1
        assert ["secret" in one for one in dictionaries(connection)] == [False]
        assert read_html(connection, read_page(connection, last.page.url).id) == last.html
        assert [page.text for page in run_pages(connection, earlier)] == ["kettle"]
        assert [Search(connection, word).count() for word in ("secret", "kettle", "toaster")] == [0, 0, 1]


@pytest.mark.parametrize(
    "delete",
    [
        lambda connection: delete_run(connection, 1),
        lambda connection: delete_before(connection, datetime(2026, 3, 2)),
    ],
)
def test_a_deleted_visit_stays_in_no_dictionary_though_its_page_does(database, delete):
    store(database, visit("https://example.com/a", "secret"))
    store(database, last := visit("https://example.com/a", "kettle", day=2))
    with database.write() as connection:
        assert delete(connection) == 0
        assert ["secret" in one for one in dictionaries(connection)] == [False]
        assert read_html(connection, read_page(connection, last.page.url).id) == last.html


def test_deleting_a_dictionary_s_page_does_not_undo_what_a_crawl_is_storing(postgres):
    with closing(Database()) as database, ThreadPoolExecutor() as threads:
        store(database, visit("https://members.example.com/", "secret"))
        run_id = store(database, visit("https://example.com/a", "kettle"))

        def delete():
            with database.write() as connection:
                return delete_site(connection, "members.example.com")

        with database.write() as crawl:
            store_pages(crawl, [last := visit("https://example.com/a", "toaster", day=2)], run_id)
            deleting = threads.submit(delete)
            wait_until(lambda: crawl.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted")))
        assert deleting.result() == 1
        with database.read() as connection:
            assert read_html(connection, read_page(connection, last.page.url).id) == last.html
            assert ["secret" in one for one in dictionaries(connection)] == [False]


def test_writers_of_one_new_template_at_once_lose_no_page(database):
    visits = [visit(f"https://example.com/{n}", f"kettle{n}") for n in range(12)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(partial(store, database), visits))
    with database.read() as connection:
        found = {page.url: read_html(connection, page.id) for page in read_pages(connection)}
    assert found == {one.page.url: one.html for one in visits}


def test_sqlite_s_index_forgets_a_page_s_words_and_outlives_another_stemmer(monkeypatch):
    with closing(Database()) as database:
        store(database, visit("https://example.com/a", "secret"), visit("https://example.com/b", "lamps"))
        store(database, visit("https://example.com/a", "kettle", day=2))
        monkeypatch.setattr(index, "stems", list)
        store(database, visit("https://example.com/b", "toaster", day=3))
        with database.write() as connection:
            connection.execute(text("INSERT INTO page_index (page_index) VALUES ('integrity-check')"))
            assert not connection.scalar(text("SELECT count(*) FROM page_index('secret')"))
            assert [Search(connection, word).count() for word in ("lamp", "kettle")] == [0, 1]


def test_a_migration_gives_back_the_space_that_it_frees(data_folder):
    shutil.copytree(Path(__file__).parents[1] / "stored" / "ba4cbe6", data_folder)
    with closing(sqlite3.connect(data_folder / "caes.db")) as old, old:
        old.execute("INSERT INTO page_index (rowid, body) VALUES (9999, ?)", ["kettle " * 1_000_000])
    with closing(Database()):
        assert sum(file.stat().st_size for file in data_folder.glob("caes.db*")) < 2_000_000


def test_a_page_whose_template_keeps_changing_leaves_no_dictionaries_behind(database):
    for day in range(1, 6):
        store(database, visit("https://example.com/a", "kettle", day, template=f"of day {day}"))
    with database.read() as connection:
        assert len(dictionaries(connection)) == 2  # Of its one result, and of its latest HTML.


def test_any_order_of_storing_and_deleting_reads_back_and_is_found(database):
    chance, today, words = random.Random(2), {}, ["kettle", "toaster", "lamp", "chair"]
    for day in range(1, 29):
        host = chance.choice(["a.example.com", "b.example.com", "c.example.com"])
        if chance.random() < 0.25:
            with database.write() as connection:
                delete_site(connection, host)
            today = {url: one for url, one in today.items() if host not in url}
        else:
            url = f"https://{host}/{chance.randrange(3)}"
            today[url] = visit(url, chance.choice(words), day, chance.choice(["one", "two", None]))
            store(database, today[url])
        with database.read() as connection:
            found = {page.url: (page.text, read_html(connection, page.id)) for page in read_pages(connection)}
            assert found == {url: (one.page.text, one.html) for url, one in today.items()}
            for word in words:
                assert Search(connection, word).count() == sum(v.page.text == word for v in today.values())


@pytest.mark.parametrize(("release", "revision"), [("0.1.0", "0001"), ("ba4cbe6", "0006")])
def test_a_release_s_html_and_templates_are_compressed_anew_and_stay_the_same(
    release, revision, data_folder, either_database, request
):
    shutil.copytree(Path(__file__).parents[1] / "stored" / release, data_folder)
    with closing(sqlite3.connect(data_folder / "caes.db")) as old, old:
        sources = dict(old.execute("SELECT page_id, html FROM page_sources"))
        counts = dict(old.execute("SELECT name, coalesce(json_array_length(templates), 0) FROM sites"))
        old.executemany("INSERT INTO source_lists VALUES (?, 'black', 'mine')", [["co.uk"], ["čaj.example"]])
    if "postgres" in request.fixturenames:
        copy_to_postgres(data_folder / "caes.db", revision)
    with closing(Database()) as database, database.read() as connection:
        assert sources
        for page_id, packed in sources.items():
            assert read_html(connection, page_id) == zstandard.decompress(packed).decode()
        assert {site: len(read_templates(connection, site)) for site in counts} == counts
        assert not connection.scalar(text("SELECT count(*) FROM page_sources WHERE dictionary_id IS NULL"))
        assert own_entries(connection).keys() == {"spam.example", "xn--aj-dma.example"}
