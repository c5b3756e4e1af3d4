import asyncio
import json
import time
from contextlib import closing

import pytest

from caes_spiders.crawling.black_list import REFRESH_SECONDS, BlackList
from caes_spiders.store.database import Database
from caes_spiders.store.sources import list_site
from tests.support import pages
from tests.support.commands import caes, caes_json, crawl
from tests.support.loopback import redirect
from tests.support.stored import store_run


def lists():
    return {source["site"]: source["list"] for source in caes_json("sources")}


def test_a_site_earns_its_list_over_several_pages_and_the_user_s_entry_wins(database):
    store_run(
        database, {f"https://news.example/{n}": pages.article(f"Story {n}", f"Part {n}.") for n in range(4)}
    )
    store_run(database, {"https://shop.example/": pages.product("Orla washing machine")})
    assert lists() == {"news.example": None, "shop.example": None}
    assert [source["site"] for source in caes_json("sources", "--topic", "washers_dryers")] == [
        "shop.example"
    ]
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE pages SET quality = 90")
    store_run(database, {"https://news.example/5": pages.article()})
    assert lists()["news.example"] == "white"
    assert "over 5 pages" in caes("sources").output
    caes("sources", "black", "https://www.news.example/a")
    assert lists()["news.example"] == "black"
    caes("sources", "clear", "news.example")
    assert lists()["news.example"] == "white"


def test_low_quality_never_bars_a_site(database, serve):
    menu = "".join(f'<li><a href="/c/{n}">Kitchen department {n}</a></li>' for n in range(400))
    routes = {f"/p/{n}": pages.product(f"Kettle K{n}").replace("<ul>", f"<ul>{menu}", 1) for n in range(8)}
    site = serve(routes)
    store_run(database, {site.url + path: html for path, html in routes.items()})
    with database.write() as connection:
        connection.exec_driver_sql("UPDATE pages SET quality = 1")
    assert (lists(), len(crawl(urls=site.urls()).items)) == ({"127.0.0.1": None}, 8)


@pytest.mark.parametrize("line_end", [b"\r\n", b"\r"])
@pytest.mark.parametrize("ending", ["ttl", "rdf", "jsonld"])
def test_lists_pass_between_users_and_never_over_their_own_entries(tmp_path, monkeypatch, ending, line_end):
    caes("sources", "white", "a.example", "b.example")
    caes("sources", "black", "c.example")
    caes("sources", "export", file := tmp_path / f"lists.{ending}")
    file.write_bytes(b"\xef\xbb\xbf\r\n" + file.read_bytes().replace(b"\n", line_end))
    monkeypatch.setenv("CAES_DATA_DIR", str(tmp_path / "friend"))
    caes("sources", "black", "b.example")
    assert caes("sources", "import", file).exit_code == 0
    assert lists() == {"a.example": "white", "b.example": "black", "c.example": "black"}


def test_importing_fetches_nothing_and_a_bad_file_changes_nothing(tmp_path, serve):
    site = serve()
    good = '<urn:a> a <urn:caes:ontology#Resource>; <urn:caes:ontology#hasName> "a.example"; <urn:caes:ontology#hasWhiteList> true .\n'
    files = {
        "context.jsonld": json.dumps({"@context": f"{site.url}/context", "@id": "urn:a"}),
        "entity.rdf": f'<!DOCTYPE r [<!ENTITY e SYSTEM "{site.url}/entity">]><r>&e;</r>',
        "cut.ttl": good + "<urn:b> a",
        "nameless.ttl": good + good.replace("urn:a>", "urn:b>").replace("a.example", "no site"),
    }
    for name, content in files.items():
        (tmp_path / name).write_text(content)
        assert caes("sources", "import", tmp_path / name).exit_code == 1
    assert (lists(), site.hits) == ({}, [])


def test_a_host_is_listed_as_it_was_typed_and_what_is_none_is_refused():
    caes("sources", "black", "ADS.portal.example.com", "*.žltý.example", "http://[::1]:80/")
    assert lists() == dict.fromkeys(["ads.portal.example.com", "xn--lt-1ka72c.example", "::1"], "black")
    for typed in ("co.uk", "com", "spam..example", "-a.example", "a b.example", "1.2.3", "."):
        assert "Give a name such as" in caes("sources", "black", "--", typed).output, typed


def test_the_nearest_entry_decides_for_a_host():
    caes("sources", "black", "ads.example.com", "example.org")
    caes("sources", "neutral", "shop.example.org")
    hosts = ("ads.example.com", "x.ads.example.com", "www.example.org", "example.com", "shop.example.org")

    async def verdicts(database):
        black_list = BlackList(database=database)
        return [await black_list.has(host) for host in hosts]

    with closing(Database()) as database:
        assert asyncio.run(verdicts(database)) == [True, True, True, False, False]


def test_neutral_entries_removals_and_an_empty_list_are_exchanged(tmp_path, monkeypatch):
    def as_user(name, *command):
        monkeypatch.setenv("CAES_DATA_DIR", str(tmp_path / name))
        result = caes("sources", *command)
        assert result.exit_code == 0, result.output

    def pass_on():
        as_user("me", "export", tmp_path / "lists.ttl")
        as_user("friend", "import", tmp_path / "lists.ttl")
        return lists()

    assert pass_on() == {}
    as_user("me", "neutral", "a.example")
    as_user("me", "black", "b.example", "c.example")
    as_user("friend", "black", "c.example")
    assert pass_on() == {"a.example": "neutral", "b.example": "black", "c.example": "black"}
    as_user("me", "clear", "b.example", "c.example")
    assert pass_on() == {"a.example": "neutral", "c.example": "black"}


def test_a_site_that_is_black_listed_during_a_crawl_is_left(serve):
    def black_list_and_answer(_):
        with closing(Database()) as database, database.write() as connection:
            list_site(connection, "127.0.0.1", "black")
        time.sleep(2 * REFRESH_SECONDS)
        return redirect("/next")

    site = serve({"/": black_list_and_answer, "/next": pages.article()})
    done = crawl(urls=site.url + "/")
    assert (site.paths, list(done.drops.values())) == (["/"], ["black_list"])
