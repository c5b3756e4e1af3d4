"""Which frontier and journal a crawl gets: temporary ones, those of its JOBDIR, or a shared run's."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from caes_spiders.crawling.context import Crawl
from caes_spiders.crawling.frontier import Frontier, Limits
from caes_spiders.crawling.frontier.job_folder import JobFolder
from caes_spiders.crawling.frontier.journal import Journal
from caes_spiders.crawling.frontier.local import LocalFrontier
from caes_spiders.schema.errors import CaesError


def open_frontier(
    crawl: Crawl, arguments: Mapping[str, Any], max_pages: int | None, run: str | None
) -> Frontier:
    """Give the crawl its frontier, joined with these arguments, and a journal if it can be resumed."""
    settings = crawl.crawler.settings
    per_site = settings.getint("CONCURRENT_REQUESTS_PER_DOMAIN")
    limits = Limits(settings.getfloat("DOWNLOAD_DELAY"), per_site, max_pages)
    folder = crawl.folder = JobFolder(Path(settings["JOBDIR"])) if settings["JOBDIR"] else None
    if folder and crawl.is_first_worker:
        folder.lock()
    if run:
        frontier = shared_frontier(crawl, limits, run)
    else:
        frontier = LocalFrontier(
            limits, folder.frontier if folder else None, is_first_worker=crawl.is_first_worker
        )
    frontier.join(arguments)
    crawl.frontier = frontier
    crawl.has_other_workers |= bool(run)
    if folder or run:
        crawl.journal = Journal(folder.journal if folder else None)
    return frontier


def shared_frontier(crawl: Crawl, limits: Limits, run: str) -> Frontier:
    given = crawl.configuration
    if not given.redis_url:
        raise CaesError("`run` names a crawl that workers share through Redis. Set CAES_REDIS_URL.")
    try:
        from caes_spiders.crawling.frontier.shared import SharedFrontier
    except ImportError:
        raise CaesError("A shared run needs Redis's client: install CaES with the `redis` extra.") from None
    return SharedFrontier(limits, given.redis_url, run, lease=given.lease, outage=given.outage)
