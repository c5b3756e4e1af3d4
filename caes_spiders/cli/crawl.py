"""`caes crawl` and `caes map`: the spider, from any folder."""

import sys
from typing import Annotated, Any

import typer
from typer import Argument, Option

from caes_spiders import services
from caes_spiders.cli.flags import with_flags
from caes_spiders.cli.output import AsJson, gist, print_answer, print_json, shown
from caes_spiders.schema.options import LocalCrawl, MapOptions, settings_in
from caes_spiders.schema.pages import CrawledPage

app = typer.Typer()

SHOWN_PAGES = 50

Keywords = Annotated[str, Argument(metavar="[QUERY]", help="Keywords.", show_default=False)]


@app.command()
@with_flags(LocalCrawl)
def crawl(q: Keywords = "", as_json: AsJson = False, **given: Any) -> None:
    """Search the web, and analyse and store the pages that are found."""
    kept: list[CrawledPage] = []

    def keep(result: object, _: object) -> None:
        if isinstance(result, CrawledPage) and (as_json or len(kept) < SHOWN_PAGES):
            kept.append(result)

    def show() -> None:
        kept.sort(key=lambda item: (item.rank is None, item.rank))
        rows = ([i.site, i.page_type, (i.title or "")[:60], gist(i)] for i in kept)
        print_answer(kept, as_json, ["Site", "Type", "Title", "Found"], rows)

    services.crawler.crawl(given | {"q": q}, listener=keep, show=show, reads_all=as_json)
    for name in given["output"] or ():
        typer.echo(f"The feed is in {name}.", err=True)


@app.command("map")
@with_flags(MapOptions)
def site_map(
    url: Annotated[str, Argument(help="A page of the site, or a sitemap.", show_default=False)],
    settings: Annotated[list[str] | None, Option("--set", "-s", help="A setting, as NAME=VALUE.")] = None,
    as_json: AsJson = False,
    **given: Any,
) -> None:
    """List a site's URLs, from its sitemaps and its links. Nothing is stored."""
    found = services.crawler.map_site(MapOptions.of(given | {"url": url}), settings_in(settings or []))
    if as_json:
        print_json(found.urls)
    else:
        sys.stdout.writelines(f"{shown(one)}\n" for one in found.urls)
    if found.incomplete:
        typer.echo(f"This map is incomplete. {shown(' '.join(found.incomplete))}", err=True)
