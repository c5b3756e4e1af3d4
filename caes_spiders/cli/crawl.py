"""`caes crawl`: the search spider, from any folder."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from caes_spiders.cli.output import AsJson, Fields, gist, print_json, print_table
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.pages import CrawledPage

app = typer.Typer()

SHOWN_PAGES = 50

Include = Annotated[
    list[str] | None, Option(metavar="PATTERN", help="Keep only addresses like this; may be repeated.")
]
Exclude = Annotated[
    list[str] | None, Option(metavar="PATTERN", help="Fetch no address like this; may be repeated.")
]
Only = Annotated[
    list[str] | None, Option(metavar="TYPE", help="Keep only pages of this type, such as product.")
]
Outputs = Annotated[
    list[str] | None,
    Option(
        "--output",
        "-o",
        metavar="FILE",
        help="A .csv, .xlsx, .parquet, .jsonl, .json or .xml file, or FOLDER/ for Markdown; may be repeated.",
    ),
]
Settings = Annotated[list[str] | None, Option("--set", "-s", metavar="NAME=VALUE", help="A setting.")]


@app.command()
def crawl(
    query: Annotated[str, Argument(help="Keywords.", show_default=False)] = "",
    engine: Annotated[str | None, Option(help="searxng, brave, serper, ddgs, site or demo.")] = None,
    output: Outputs = None,
    urls: Annotated[
        str | None, Option(help="Instead of a search: addresses, a file of them, or a sitemap.")
    ] = None,
    site: Annotated[str | None, Option(help="Search only this site.")] = None,
    lang: Annotated[str | None, Option(help="The results' language, such as de.")] = None,
    country: Annotated[str | None, Option(help="The results' country, such as at.")] = None,
    max_results: Annotated[int, Option(help="Search results to take.")] = 20,
    render: Annotated[str, Option(help="Use the browser: auto, always or never.")] = "auto",
    follow: Annotated[
        str | None,
        Option(
            help="Go on to a list's next pages, its records, both, or the whole site.",
            metavar="next|records|both|site",
        ),
    ] = None,
    include: Include = None,
    exclude: Exclude = None,
    only: Only = None,
    rows: Annotated[str | None, Option(help="With offers, a table has one row for each offer.")] = None,
    max_pages: Annotated[int | None, Option(help="The most pages to fetch.")] = None,
    extractors: Annotated[str | None, Option(help="Run these, with commas between.")] = None,
    field: Fields = None,
    run: Annotated[str | None, Option(help="Join the run of this name, through CAES_REDIS_URL.")] = None,
    cookies: Annotated[
        str | None, Option(metavar="FILE", help="Your own cookies.txt, to send along.")
    ] = None,
    jobs: Annotated[int, Option(min=1, max=64, help="Processes that share the crawl.")] = 1,
    setting: Settings = None,
    as_json: AsJson = False,
) -> None:
    """Search the web, and analyse and store the pages that are found."""
    arguments: dict[str, object] = {
        "q": query,
        "engine": engine,
        "urls": urls,
        "site": site,
        "lang": lang,
        "country": country,
    }
    arguments |= {
        "render": render,
        "follow": follow,
        "extractors": extractors,
        "run": run,
        "cookies": cookies,
    }
    arguments |= {"include": include, "exclude": exclude, "only": only, "rows": rows}
    settings = settings_in(setting)
    if output:
        settings["FEEDS"] = feeds_for(output)
    kept: list[CrawledPage] = []

    def keep(page: CrawledPage) -> None:
        if as_json or len(kept) < SHOWN_PAGES:
            kept.append(page)

    def show() -> None:
        kept.sort(key=lambda item: (item.rank is None, item.rank))
        if as_json:
            print_json(kept)
        else:
            rows = ([i.site, i.page_type, (i.title or "")[:60], gist(i)] for i in kept)
            print_table(["Site", "Type", "Title", "Found"], rows)

    crawl_here(
        arguments | {"max_results": max_results, "max_pages": max_pages, "field": field},
        settings,
        keep,
        show,
        jobs,
    )
    for name in output or ():
        typer.echo(f"The feed is in {name}.", err=True)


def settings_in(entries: list[str] | None) -> dict[str, Any]:
    if any("=" not in entry for entry in entries or ()):
        raise CaesError("A setting is given as NAME=VALUE.")
    return dict(entry.split("=", 1) for entry in entries or ())


def feeds_for(names: list[str]) -> dict[Path, dict[str, Any]]:
    from caes_spiders.export.files import format_of

    return {Path(name).absolute(): {"format": format_of(name), "overwrite": True} for name in names}


def crawl_here(
    arguments: Mapping[str, Any],
    settings: Mapping[str, Any],
    keep: Callable[[CrawledPage], None],
    show: Callable[[], None] | None,
    jobs: int = 1,
) -> list[str]:
    """Run the spider in this process, handing each item to `keep`. Return the first drop's cause."""
    from scrapy.crawler import AsyncCrawlerProcess

    from caes_spiders.crawling.frontier.journal import Outcome
    from caes_spiders.crawling.running import project_settings, run_crawl
    from caes_spiders.crawling.signals import outcome_ready

    def note(outcome: Outcome) -> None:
        if isinstance(result := outcome.result, CrawledPage):
            keep(result)
        elif not drops:
            drops.append(result["reason"] + f" ({result['detail']})" * bool(result["detail"]))

    project, drops = project_settings(), list[str]()
    project.setdict({"LOG_LEVEL": "ERROR", **settings}, "cmdline")
    process = AsyncCrawlerProcess(project)
    crawler = process.create_crawler("search")
    crawler.signals.connect(note, outcome_ready)
    run_crawl(process, crawler, arguments, show, jobs)
    return drops
