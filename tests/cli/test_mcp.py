"""`caes mcp`, through the official client."""

import asyncio
import os
import sys

from mcp import Client, StdioServerParameters

from tests.support import pages
from tests.support.loopback import as_json


def talk(conversation, **variables):
    async def run():
        server = StdioServerParameters(
            command=sys.executable, args=["-m", "caes_spiders", "mcp"], env=os.environ | variables
        )
        async with Client(server) as client:

            async def call(tool, **arguments):
                answer = await client.call_tool(tool, arguments)
                return answer.content[0].text if answer.is_error else answer.structured_content

            await conversation(client, call)

    asyncio.run(run())


def test_an_assistant_reads_searches_crawls_and_compares(serve):
    paragraphs = [
        f"Paragraph {n} says that the council will look at the bridge again, once the floods of the spring have passed."
        for n in range(300)
    ]
    site = serve({"/long": pages.article("The bridge", *paragraphs), "/list": pages.product_list([1, 2, 3])})
    site.routes |= {f"/p/{n}": pages.product(f"Orla Kettle K{n}") for n in (1, 2, 3)}
    site.routes["/search"] = as_json({"results": [{"url": f"{site.url}/p/1"}]})

    async def conversation(client, call):
        assert [tool.name for tool in (await client.list_tools()).tools] == [
            "scrape",
            "map",
            "search",
            "crawl",
            "find",
            "compare",
        ]
        first = await call("scrape", url=f"{site.url}/long")
        rest = await call("scrape", url=f"{site.url}/long", offset=first["next_offset"])
        assert "\n\n".join(paragraphs) in first["markdown"] + rest["markdown"]
        assert (rest["next_offset"], site.paths.count("/long")) == (None, 1)

        assert (await call("search", query="kettle", limit=1))["results"][0]["product"]["price"] == "39.90"
        assert f"{site.url}/p/2" in (await call("map", url=f"{site.url}/list"))["urls"]
        crawled = await call("crawl", url=f"{site.url}/list", follow="records", only="product")
        while crawled["status"] != "finished":
            assert crawled["status"] in ("queued", "running")
            crawled = await call("crawl", run=crawled["run"])
        assert len(crawled["pages"]) == 3
        found = await call("find", query="orla", limit=2)
        assert (len(found["results"]), found["total"], found["next_offset"]) == (2, 3, 2)
        assert (
            "Orla Kettle" in (await call("scrape", url=found["results"][0]["url"], stored=True))["markdown"]
        )
        assert (await call("compare", query="orla K2"))["products"][0]["offers"][0]["price"] == "39.90"

    talk(conversation, CAES_ALLOW_PRIVATE_HOSTS="1", CAES_SEARXNG_URL=site.url)


def test_a_url_names_neither_a_file_nor_a_private_host(serve):
    site = serve({"/": pages.product()})

    async def conversation(client, call):
        assert "private_address" in await call("scrape", url=site.url)
        for tool in ("scrape", "map", "crawl"):
            assert "not a web URL" in await call(tool, url=__file__)

    talk(conversation)
    assert site.hits == []
