"""While a server runs, the stored pages follow what was taught."""

import threading
from concurrent.futures import wait

from caes_spiders.crawling.jobs import Job
from caes_spiders.services.workspace import Workspace
from caes_spiders.store.lessons.stale import count_stale
from caes_spiders.teach.reanalysis import analyse_stale


def work_through(caes: Workspace, stopping: threading.Event) -> None:
    """Analyse the pages that wait. A job does it, since a busy thread would slow every request."""
    if caes.read(count_stale):
        job = Job(analyse_all)
        while wait([job.answer], 0.2).not_done:
            if stopping.is_set():
                job.stop()
        if not stopping.is_set():
            job.answer.result()


def analyse_all() -> int:
    caes = Workspace()
    return analyse_stale(caes.database, caes.base)
