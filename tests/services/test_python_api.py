"""`crawl()` from Python."""

import asyncio

import pytest

from caes_spiders import crawl
from caes_spiders.schema.errors import CaesError
from tests.support import pages
from tests.support.commands import QUICK, caes_json


def test_a_crawl_works_twice_and_under_a_running_event_loop(serve, tmp_path):
    shop = serve({"/k": pages.product("Kettle K2"), "/t": pages.product("Toaster T4", "1299.00")})
    urls, seen = [f"{shop.url}/k", f"{shop.url}/t", f"{shop.url}/gone"], []
    run = crawl(
        urls=urls, output=[tmp_path / "out.csv"], settings=QUICK, progress=lambda now: seen.append(str(now))
    )
    assert (run.status, run.incomplete, seen[-1]) == ("finished", [], "Found 3, kept 2, dropped 1.")
    assert [(offer["name"], offer["price"]) for offer in run.offers] == [
        ("Kettle K2", "39.90"),
        ("Toaster T4", "1299.00"),
    ]
    table = run.to_pandas()
    assert (table["price"].tolist(), table["regular_price"].dtype) == ([39.9, 1299.0], float)
    assert "Toaster T4" in (tmp_path / "out.csv").read_text()
    assert caes_json("runs")[0]["id"] == run.id

    async def in_a_notebook():
        return crawl(urls=urls[0], settings={"RETRY_ENABLED": False})

    shop.routes["/k"] = (500, {}, "")
    with pytest.warns(UserWarning, match="No page could be read"):
        failed = asyncio.run(in_a_notebook())
    assert (failed.status, failed.pages, failed.drops[0]["reason"], len(failed.to_pandas())) == (
        "failed",
        [],
        "http_error",
        0,
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"follow": "far"}, "follow"),
        ({"url": "x"}, "Unknown argument"),
        ({"urls": "no.txt"}, "neither a file"),
    ],
)
def test_a_wrong_option_is_raised(options, cause):
    with pytest.raises(CaesError, match=cause):
        crawl(**options)
