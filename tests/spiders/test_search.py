"""The spider from end to end."""

import json
from dataclasses import asdict

from caes_spiders import extract
from tests.support import pages
from tests.support.commands import caes, caes_json, caes_process, crawl
from tests.support.loopback import as_json, free_port, in_turn, redirect

KEY = "a-very-secret-key"


def searxng(*urls):
    return {"/search": as_json({"results": [{"url": url} for url in urls]})}


def test_the_demo_prints_a_table_an_account_and_its_feed(tmp_path):
    done = caes_process("crawl", "laptop", "--engine", "demo", "-o", "100% löw.json", cwd=tmp_path)
    items = json.loads((tmp_path / "100% löw.json").read_text(encoding="utf-8"))
    assert sorted(item["page_type"] for item in items) == ["product"] * 9 + ["product_list", "review"]
    assert {item["topic"] for item in items} == {"computers"}
    assert "1049.00 EUR, in stock" in done.stdout
    assert done.stderr.splitlines() == [
        "Found 14, kept 11, dropped 3.",
        "Types: product 9, product_list 1, review 1.",
        "Dropped: blocked 1, not_found 1, soft_404 1.",
        "Doubtful offers: 1 of 9 (confidence under 0.9).",
        "These are sample pages: every site under sample.test, and every product, is invented.",
        "The feed is in 100% löw.json.",
    ]


def test_a_crawl_gives_what_the_library_gives_and_logs_no_page_text(serve):
    html = pages.product(specs={"Weight": "1.2 kg", "Capacity": "1.7 l"}, about="Boils quietly.")
    shop = serve({"/kettle": html})
    done = crawl(urls=shop.urls(), q="kettle", LOG_LEVEL="DEBUG")
    (item,) = done.items
    assert [item.pop(name) for name in ("query", "rank", "rendered", "redirected_from")] == [
        "kettle",
        1,
        False,
        [],
    ]
    assert item.pop("fetched_at").endswith("+00:00")
    assert item == asdict(extract(html, shop.urls(), "kettle"))
    assert "Boils quietly" not in done.log
    assert shop.hits[-1].headers["user-agent"].startswith("CaES/")


def test_a_failed_search_ends_with_advice_and_keeps_the_earlier_feed(tmp_path):
    feed = tmp_path / "yesterday.json"
    feed.write_text("[1]")
    done = crawl("-O", feed, q="kettle", CAES_SEARXNG_URL=f"http://127.0.0.1:{free_port()}")
    assert (done.status, done.items, feed.read_text()) == (1, [], "[1]")
    assert "cannot be reached (connection)" in done.last_line
    assert [run["status"] for run in caes_json("runs")] == ["failed"]


def test_results_found_before_a_failure_are_crawled(serve):
    shop = serve({"/kettle": pages.product()})
    service = serve({"/search": in_turn(searxng(shop.urls())["/search"], (403, {}, ""))})
    done = crawl(q="kettle", CAES_SEARXNG_URL=service.url, CAES_ALLOW_PRIVATE_HOSTS=1)
    assert (done.status, done.titles) == (1, ["Orla Kettle K2"])


def test_a_key_reaches_no_log_and_no_other_host(serve):
    other = serve(host="127.0.0.2")
    service = serve({"/": (302, {"Location": other.url}, json.dumps({"message": f"Moved, {KEY}"}))})
    done = crawl(q="kettle", CAES_SERPER_KEY=KEY, CAES_SERPER_URL=service.url, LOG_LEVEL="DEBUG")
    assert (done.status, other.hits) == (1, [])
    assert service.hits[0].headers["x-api-key"] == KEY
    assert KEY not in done.log + caes("runs").output


def test_bad_arguments_and_feeds_are_refused_before_anything_is_fetched(serve, tmp_path):
    shop = serve({"/": pages.product()})
    (tmp_path / "file").touch()
    refusals = crawl(urls=shop.url, render="maybe"), crawl("-O", tmp_path / "file" / "a.csv", urls=shop.url)
    assert [done.status for done in refusals] == [1, 1]
    assert "Unknown `render`" in refusals[0].last_line
    assert "Cannot write the feed" in refusals[1].last_line
    assert shop.hits == []


def test_results_from_the_web_may_be_neither_private_nor_files(serve, tmp_path):
    shop = serve({"/": pages.product()}, host="127.0.0.2")
    (tmp_path / "secret.html").write_text(pages.article())
    private = [shop.url, f"http://2130706434:{shop.server_port}/a", f"http://LocalHost:{shop.server_port}/b"]
    broken = [(tmp_path / "secret.html").as_uri(), "http://[broken"]
    done = crawl(q="kettle", CAES_SEARXNG_URL=serve(searxng(*private, *broken)).url)
    assert done.drops == dict.fromkeys(private, "private_address") | dict.fromkeys(broken, "bad_url")
    assert "Found 5, kept 0, dropped 5." in done.log
    assert shop.hits == []


def test_two_addresses_of_one_page_give_one_item(serve):
    shop = serve({"/old": redirect("/kettle"), "/kettle": pages.product()})
    done = crawl(urls=shop.urls("/old", "/kettle", "/kettle?utm_source=mail"))
    assert (len(done.items), list(done.drops.values())) == (1, ["duplicate"])


def test_better_sources_come_first_and_the_black_list_never(serve):
    plain, good, white, black = (serve({"/": pages.product()}, host=f"127.0.0.{n}") for n in (2, 3, 4, 5))
    plain.routes["/away"] = redirect(black.url)
    good.routes["/"] = pages.article(
        "On kettles", *(f"Kettle {n} boils its water fast. " * 9 for n in range(9))
    )
    crawl(urls=good.url)
    caes("sources", "white", "127.0.0.4")
    caes("sources", "black", "127.0.0.5")
    urls = ",".join([plain.url, f"{plain.url}/away", black.url, good.url, white.url])
    done = crawl(urls=urls, CONCURRENT_REQUESTS=1, CAES_ALLOW_PRIVATE_HOSTS=1, CAES_MIN_QUALITY=90)
    assert white.hits[-1].time < good.hits[-1].time < plain.hits[0].time
    assert done.drops == {plain.url: "noise", f"{plain.url}/away": "black_list", black.url: "black_list"}
    assert {item["site"] for item in done.items} == {"127.0.0.3", "127.0.0.4"}
    assert black.hits == []


def test_a_field_that_was_asked_for_can_be_chosen_in_a_json_feed():
    done = crawl(q="wren", engine="demo", field="processor", FEED_EXPORT_FIELDS="name,processor")
    assert {"name": "Quillon Wren 3 64 GB", "processor": "Corvid 410"} in done.items


def test_an_address_given_as_keywords_is_pointed_out():
    assert "give it as `urls`" in crawl(q="http://kestrel.sample.test/phones", engine="demo").log
