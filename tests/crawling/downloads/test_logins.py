import json
import shutil
import sqlite3
from contextlib import closing

import pytest
from w3lib.http import basic_auth_header

from caes_spiders.crawling.downloads.logins import login_for, logins_in
from tests.support import pages
from tests.support.commands import PROJECT, caes, caes_json, crawl
from tests.support.loopback import redirect

PASSWORD = "s3cr3t"


def test_a_login_in_a_url_goes_to_its_own_site_and_is_written_nowhere(serve, tmp_path):
    def guarded(answer):
        right = basic_auth_header("ann", f"{PASSWORD}@ü", "utf-8").decode()
        return lambda request: answer if request.hit.headers.get("authorization") == right else (401, {}, "")

    other = serve({"/": pages.article("Other")})
    routes = {"/old": redirect("/new"), "/new": pages.product("Kettle"), "/away": redirect(other.url)}
    shop = serve({path: guarded(answer) for path, answer in routes.items()})
    urls = shop.urls("/old", "/away", "/lost").replace("//", f"//ann:{PASSWORD}%40%C3%BC@")
    done = crawl(urls=urls, JOBDIR=tmp_path / "job", LOG_LEVEL="DEBUG", CAES_ALLOW_PRIVATE_HOSTS=1)
    assert (done.titles, [hit for hit in other.hits if "authorization" in hit.headers]) == (
        ["Kettle", "Other"],
        [],
    )
    assert PASSWORD not in done.log + str(done.items)
    assert not [
        path for path in tmp_path.rglob("*") if path.is_file() and PASSWORD.encode() in path.read_bytes()
    ]


@pytest.mark.parametrize(
    ("given", "asked", "is_sent"),
    [
        ("http://a:b@shop.example/x", "https://SHOP.example:443/y", True),
        ("http://a:b@žltý.example/", "http://xn--lt-1ka72c.example/", True),
        ("https://a:b@shop.example/", "http://shop.example/", False),
        ("https://a:b@shop.example/", "https://cdn.shop.example/", False),
        ("https://a:b@shop.example/", "https://shop.example:8443/", False),
    ],
)
def test_a_login_stays_with_its_origin(given, asked, is_sent):
    assert (login_for(asked, logins_in([given])) == "a:b") == is_sent


def test_a_password_that_an_earlier_release_stored_is_taken_out(data_folder):
    shutil.copytree(PROJECT / "tests/stored/54646eb", data_folder)
    url = f"http://ann:{PASSWORD}@shop.example/"
    with closing(sqlite3.connect(data_folder / "caes.db")) as old, old:
        old.execute("UPDATE runs SET query = ?, arguments = ?", (url, json.dumps({"urls": [url]})))
    run = caes_json("runs")[0]
    assert [run["query"]] == run["arguments"]["urls"] == ["http://shop.example/"]


def test_neither_a_watch_nor_a_refusal_shows_a_password():
    assert caes("watch", "add", "kettles", "--urls", f"https://ann:{PASSWORD}@shop.example/@k").exit_code == 0
    assert caes_json("watch")[0]["crawl"]["urls"] == "https://shop.example/@k"
    for typed in (f"https://ann:{PASSWORD}/x@shop.example/", f"https://ann:{PASSWORD}@shop.example:x/"):
        refusal = caes("watch", "add", "other", "--urls", typed)
        assert (refusal.exit_code, PASSWORD in refusal.output) == (1, False)
