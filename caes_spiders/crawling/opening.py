"""Which frontier and journal a crawl gets: a temporary frontier, or those of its JOBDIR."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier import Limits
from caes_spiders.crawling.frontier.job_folder import JobFolder
from caes_spiders.crawling.frontier.journal import Journal
from caes_spiders.crawling.frontier.local import Frontier


def open_frontier(
    crawl: Crawl, arguments: Mapping[str, Any], max_pages: int | None, run: str | None
) -> Frontier:
    """Give the crawl its frontier, joined with these arguments, and a journal if it can be resumed."""
    settings = crawl.crawler.settings
    per_site = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
    limits = Limits(settings.getfloat("DOWNLOAD_DELAY"), per_site, max_pages)
    # A shared run's state is in its database.
    folder = crawl.folder = JobFolder(Path(settings["JOBDIR"])) if settings["JOBDIR"] and not run else None
    if folder and crawl.is_first_worker:
        folder.lock()
    frontier = Frontier(limits, folder.frontier if folder else None, is_first_worker=crawl.is_first_worker)
    frontier.join(arguments)
    crawl.frontier = frontier
    crawl.journal = Journal(folder.journal) if folder else None
    return frontier
