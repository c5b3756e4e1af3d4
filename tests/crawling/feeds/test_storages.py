"""No feed is replaced by less, added to by mistake, or served stale."""

import gzip
import json
from io import BytesIO

import pytest
from scrapy.utils.test import get_crawler

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.feeds.feed_state import Delivery
from caes_spiders.crawling.feeds.storages import Upload
from tests.support import pages
from tests.support.commands import caes_json, caes_process, crawl, read_feed

EARLIER = b'{"url": "earlier"}\n'
QUICK = ("-s", "DOWNLOAD_DELAY=0", "-s", "RETRY_ENABLED=0")


def test_a_crawl_with_nothing_to_show_leaves_every_kind_of_feed_and_exits_with_1(serve, tmp_path):
    shop = serve({f"/p/{n}": (503, {}, "") for n in range(3)})
    plain = {"format": "jsonl", "overwrite": True}
    packed = plain | {"postprocessing": ["scrapy.extensions.postprocessing.GzipPlugin"]}
    feeds = {"a.jsonl": plain, "a.gz": packed, "b%(batch_id)d.jsonl": plain | {"batch_item_count": 2}}
    given = {"urls": shop.urls(), "RETRY_ENABLED": 0}
    option = "FEEDS=" + json.dumps({str(tmp_path / name): options for name, options in feeds.items()})
    files = [tmp_path / name for name in ("a.jsonl", "a.gz", "b1.jsonl")]
    for file in files:
        file.write_bytes(EARLIER)

    done = crawl("-s", option, **given)
    assert (done.status, "No page could be read (http_error 3)" in done.last_line) == (1, True)
    shop.routes = {}
    done = crawl("-s", option, **given)
    assert (done.status, "a.jsonl" in done.last_line, "left as it was" in done.last_line) == (1, True, True)
    assert [file.read_bytes() for file in files] == [EARLIER] * 3
    assert [run["status"] for run in caes_json("runs")] == ["finished", "failed"]

    shop.routes = {f"/p/{n}": pages.product(f"Kettle K{n}") for n in range(3)}
    assert crawl("-s", option, **given).status == 0
    assert gzip.decompress(files[1].read_bytes()) == files[0].read_bytes()
    assert [len(read_feed(tmp_path / name)) for name in ("a.jsonl", "b1.jsonl", "b2.jsonl")] == [3, 2, 1]
    assert not list(tmp_path.glob(".*"))


def test_a_job_replaces_an_earlier_feed_and_once_finished_begins_anew(serve, tmp_path):
    shop, feed = serve({"/": pages.product()}), tmp_path / "feed.jsonl"
    feed.write_bytes(EARLIER)
    for name in ("Monday's kettle", "Tuesday's kettle"):
        shop.routes["/"] = pages.product(name)
        done = caes_process("crawl", "--urls", shop.url, "-o", feed, "-s", "JOBDIR=job", *QUICK, cwd=tmp_path)
        assert (done.returncode, [item["product"]["name"] for item in read_feed(feed)]) == (0, [name])
    assert [run["kept"] for run in caes_json("runs")] == [1, 1]


@pytest.mark.parametrize(("content", "is_sent"), [("whole", True), ("partial", False), ("empty", False)])
def test_only_a_whole_feed_is_sent_to_another_machine(content, is_sent):
    class Server(list):
        store = list.append

    server, delivery = Server(), Delivery(Crawl(get_crawler()))
    delivery.content = content
    Upload(delivery, server, "ftp://files.test").store(BytesIO())
    assert (bool(server), bool(delivery.withheld)) == (is_sent, content == "empty")
