import sqlite3
import weakref
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import func, select, text

from caes_spiders.schema.errors import CaesError
from caes_spiders.store import tables
from caes_spiders.store.compression import Packer
from caes_spiders.store.database import Database
from caes_spiders.store.pages import read_html
from tests.support import pages
from tests.support.commands import caes, caes_json
from tests.support.stored import store_run

KETTLE, STORY = "https://shop.example/kettle", "https://news.example/story"


def counts(database, *names):
    with database.read() as connection:
        return [
            connection.scalar(select(func.count()).select_from(tables.metadata.tables[name]))
            for name in names
        ]


def test_the_migrations_make_the_tables_that_the_code_uses(database):
    with database.read() as connection:
        context = MigrationContext.configure(
            connection,
            opts={"include_name": lambda name, kind, _: kind != "table" or name in tables.metadata.tables},
        )
        assert compare_metadata(context, tables.metadata) == []


def test_crawling_again_updates_a_page_and_keeps_what_changed(database):
    store_run(database, {KETTLE: pages.product(specs={"Weight": "1 kg", "Colour": "red"})})
    before = counts(database, "pages", "data", "categories")[:2]
    store_run(
        database,
        {
            f"{KETTLE}?utm_source=a": (
                html := pages.product(price="29.90", specs={"Weight": "1 kg", "Colour": "red"})
            )
        },
        day=2,
    )
    page = caes_json("show", KETTLE)
    assert counts(database, "pages", "data") == before
    assert page["product"]["price"] == "29.90"
    assert {
        "field": "product.price",
        "old": "39.90",
        "new": "29.90",
        "changed_at": "2026-03-02T08:00:00+00:00",
    } in page["history"]
    with database.read() as connection:
        assert read_html(connection, page["id"]) == html
        datum = connection.execute(select(tables.data).where(tables.data.c.label == "Colour")).one()
    assert (datum.extractor, datum.type, datum.value) == ("attributes", "text", "red")


def test_stored_pages_are_analysed_again_with_a_new_pattern(database):
    store_run(database, {KETTLE: pages.product()})
    assert "two" in caes("patterns", "try", r"warranty of (\w+)").output
    caes("patterns", "add", "Guarantee", r"warranty of (\w+)")
    caes("reanalyse")
    page = caes_json("show", KETTLE)
    assert [(one["name"], one["value"]) for one in page["attributes"]][:1] == [("Guarantee", "two")]
    assert (page["history"], counts(database, "offers")) == ([], [1])


@pytest.mark.parametrize(
    ("option", "left"),
    [(("--run", 1), STORY), (("--site", "www.news.example"), KETTLE), (("--before", "2026-03-02"), STORY)],
)
def test_deleting_takes_only_what_is_named(database, option, left):
    store_run(database, {KETTLE: pages.product("The kettle"), STORY: pages.article()})
    store_run(database, {STORY: pages.article()}, day=2)
    assert caes("delete", *option).output == "Pages deleted: 1.\n"
    assert [page["url"] for page in caes_json("find", "the")] == [left]
    assert counts(database, "pages", "page_sources", "results") == [1, 1, 1]


def test_a_database_from_a_newer_version_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE caes_version SET version_num = '9999'"))
    with pytest.raises(CaesError, match="newer CaES"):
        Database()


def test_a_file_that_is_not_ours_is_refused_untouched(tmp_path):
    (tmp_path / "notes.db").write_text("My notes, which are no database. " * 9)
    with closing(sqlite3.connect(tmp_path / "other.db")) as other:
        other.execute("CREATE TABLE pages (mine)")
    for name, cause in (("notes.db", "not a database"), ("other.db", "another program")):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(CaesError, match=cause):
            Database(f"sqlite:///{tmp_path / name}")
        assert (tmp_path / name).read_bytes() == before


def test_deleting_a_host_leaves_the_rest_of_its_site(database):
    urls = [f"https://{host}example.com/a" for host in ("", "shop.", "blog.", "old.blog.")]
    store_run(database, dict.fromkeys(urls, pages.article()))
    assert caes("delete", "--site", "blog.example.com").output == "Pages deleted: 2.\n"
    assert sorted(page["url"] for page in caes_json("find", "the")) == urls[:2]


def test_a_write_s_dictionaries_are_freed_without_the_cycle_collector(database):
    with database.write() as connection:
        packer = Packer(connection)
        packer.pack(b"<p>Another kettle", packer.add_dictionary(b"<p>A kettle", template="shop.example"))
    left = weakref.ref(packer)
    del packer
    assert left() is None
