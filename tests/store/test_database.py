import random
import sqlite3

from tests.support import shops
from tests.support.commands import caes, caes_json
from tests.support.stored import store_results


def test_a_sqlite_that_is_too_old_is_named_and_no_file_is_made(monkeypatch, data_folder):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    assert "needs SQLite 3.35 or later" in caes("runs").output
    assert not (data_folder / "caes.db").exists()


def test_a_long_text_of_all_different_words_is_stored_and_found(database):
    text = "".join(random.Random(1).choices([chr(code) for code in range(0x4E00, 0x9FA0)], k=110_000))
    store_results(database, [shops.crawled("/long", title="Long", text=text)])
    assert [len(caes_json("find", words)) for words in (text[:4], text[-4:])] == [1, 1]
