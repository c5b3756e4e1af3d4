"""`caes map`: the addresses of a site."""

import sys
from pathlib import Path
from typing import Annotated, cast

import typer
from typer import Argument, Option

from caes_spiders.cli.crawl import Exclude, Include, Only, Settings, settings_in
from caes_spiders.cli.output import AsJson, print_json, shown
from caes_spiders.schema.errors import CaesError

app = typer.Typer()


@app.command("map")
def site_map(
    url: Annotated[str, Argument(help="A page of the site, or a sitemap.", show_default=False)],
    include: Include = None,
    exclude: Exclude = None,
    only: Only = None,
    max_pages: Annotated[int, Option(help="The most pages to fetch for their links.")] = 1000,
    render: Annotated[str, Option(help="Use the browser: auto, always or never.")] = "auto",
    setting: Settings = None,
    as_json: AsJson = False,
) -> None:
    """List a site's addresses, from its sitemaps and its links. Nothing is stored."""
    from scrapy.crawler import AsyncCrawlerProcess

    from caes_spiders.crawling.context import Crawl
    from caes_spiders.crawling.running import project_settings, run_crawl
    from caes_spiders.spiders.mapping import Mapper, MapSpider

    settings = project_settings()
    settings.setdict({"LOG_LEVEL": "ERROR", **settings_in(setting), "CAES_RECORD": False}, "cmdline")
    process = AsyncCrawlerProcess(settings)
    crawler = process.create_crawler(MapSpider)
    urls = url if "://" in url or Path(url).exists() else [f"https://{url}", f"http://{url}"]
    narrowing = {"include": include, "exclude": exclude, "only": only, "max_pages": max_pages}
    arguments = {"urls": urls, "follow": "site", "extractors": "records", "render": render}
    run_crawl(process, crawler, arguments | narrowing, None)
    crawl, mapper = Crawl.of(crawler), cast(Mapper, cast(MapSpider, crawler.spider).explorer)
    gaps = shown(" ".join(crawl.incomplete))
    if not mapper.has_sitemap and not mapper.has_page:
        raise CaesError(shown(f"{url} has no sitemap, and its page was dropped: {mapper.first_drop}."))
    if as_json:
        print_json(list(mapper.addresses()))
    else:
        sys.stdout.writelines(f"{shown(address)}\n" for address in mapper.addresses())
    if gaps:
        typer.echo(f"This map is incomplete. {gaps}", err=True)
