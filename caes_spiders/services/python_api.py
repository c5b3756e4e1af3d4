"""`crawl()`: a crawl from Python. It runs as a job, so it works any number of times, and in a notebook."""

import os
import sys
import warnings
from collections.abc import Callable, Mapping
from concurrent.futures import wait
from dataclasses import dataclass, field, replace
from functools import partial
from queue import SimpleQueue
from tempfile import TemporaryFile
from typing import TYPE_CHECKING, Any, NamedTuple

from caes_spiders import services
from caes_spiders.crawling.jobs import Job, report
from caes_spiders.export.columns import Layout
from caes_spiders.export.frames import data_frame
from caes_spiders.offers.distinct import DistinctOffers
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.offer import Offer
from caes_spiders.schema.options import LocalCrawl
from caes_spiders.schema.pages import CrawledPage
from caes_spiders.schema.run import DroppedPage, Status
from caes_spiders.schema.user_schema import Wanted

if TYPE_CHECKING:
    from caes_spiders.crawling.context import Crawl


@dataclass
class CrawlResult:
    id: int | None = None
    """The run's number in the knowledge base."""
    status: Status = "running"
    failure: str | None = None
    incomplete: list[str] = field(default_factory=list)
    """Why the crawl may have missed pages. Empty where it is complete."""
    found: int = 0
    pages: list[CrawledPage] = field(default_factory=list, repr=False)
    drops: list[DroppedPage] = field(default_factory=list, repr=False)
    asked: tuple[str | Wanted, ...] = field(default=(), repr=False)
    """The fields and schemas that have columns of their own."""
    log: str = field(default="", repr=False)

    def __str__(self) -> str:
        return f"Found {self.found}, kept {len(self.pages)}, dropped {len(self.drops)}."

    @property
    def offers(self) -> list[Offer]:
        """Each offer once, from product pages, their variants and lists."""
        distinct = DistinctOffers()
        for page in self.pages:
            distinct.add(page)
        return list(distinct)

    def to_pandas(self, rows: str | None = None) -> Any:
        """Return the table of a CSV feed, with prices as numbers: by default of offers, if there are any."""
        chosen = rows or ("offers" if self.offers else "pages")
        return data_frame(self.pages, Layout(chosen, asked=self.asked))


class Progress(NamedTuple):
    run_id: int | None
    found: int
    result: CrawledPage | DroppedPage


def crawl(
    q: str | None = None,
    *,
    settings: Mapping[str, Any] | None = None,
    progress: bool | Callable[[CrawlResult], object] | None = None,
    **options: Any,
) -> CrawlResult:
    """Run a crawl with any options of `caes crawl`, and return what it found.

    A wrong option raises `CaesError`. A crawl that fails returns what it has, with a warning. `progress` is
    called after each page; by default a line is kept up to date on a terminal and in a notebook.
    """
    checked = LocalCrawl.of({"q": q, **options} if q else options)
    is_shown = sys.stderr.isatty() or "ipykernel" in sys.modules if progress is None else progress is True
    run, news = CrawlResult(), SimpleQueue[Progress | None]()
    # The job finds the modules that this program finds, such as its own extractors and pipelines.
    environment = {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
    with TemporaryFile() as log:
        call = partial(reporting_crawl, checked.given(), dict(settings or {}))
        job = Job(call, environment=environment, log=log, listener=news.put)
        job.answer.add_done_callback(lambda _: news.put(None))
        try:
            while step := news.get():
                run.id, run.found = step.run_id, step.found
                if isinstance(step.result, CrawledPage):
                    run.pages.append(step.result)
                else:
                    run.drops.append(step.result)
                if callable(progress):
                    progress(run)
                elif is_shown:
                    print(f"\r{run}", end="", file=sys.stderr, flush=True)
        finally:
            job.stop()
            wait([job.answer])
        log.seek(0)
        run.log = log.read().decode(errors="replace")
    if is_shown:
        print(file=sys.stderr)
    run.pages.sort(key=lambda page: (page.rank is None, page.rank))
    run = replace(run, **job.answer.result())
    if run.failure:
        warnings.warn(f"The crawl failed: {run.failure}", stacklevel=2)
    return run


def reporting_crawl(given: Mapping[str, Any], settings: Mapping[str, Any]) -> dict[str, Any]:
    """Crawl, and return how it ended. An error that comes before the crawl begins is raised."""
    begun: list[Crawl] = []
    failure = None

    def tell(result: CrawledPage | DroppedPage, crawl: "Crawl") -> None:
        report(Progress(crawl.run_id, crawl.found, result))

    try:
        services.crawler.crawl(given, settings, tell, prepare=begun.append)
    except CaesError as error:
        if not (begun and begun[0].frontier):
            raise
        failure = str(error)
    crawl = begun[0]
    return {
        "id": crawl.run_id,
        "status": "failed" if failure else "cancelled" if crawl.is_cancelled else "finished",
        "failure": failure,
        "incomplete": crawl.incomplete,
        "found": crawl.found,
        "asked": crawl.plan.asked,
    }
