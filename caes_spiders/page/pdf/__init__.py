"""A PDF as HTML, so that the rest of CaES reads it as it reads any page.

`sheets` takes the words and lines from PDFium, `columns` puts them in reading order and finds the tables,
`paragraphs` joins them, and `markup` writes them. All of that runs in a process of its own, because PDFium
cannot be interrupted or shared between threads, and a small file can ask it for any amount of memory.
"""

import logging
import os
import subprocess
import sys

from caes_spiders.page.converted import failed_html
from caes_spiders.page.limits import MAX_BYTES

logger = logging.getLogger(__name__)

MAX_PAGES, MAX_MEMORY = 1000, 1 << 30
# Seconds of CPU time. On a busy machine the clock may run on for some times that.
MAX_SECONDS, CLOCK_FACTOR = 60, 5


def pdf_as_html(body: bytes) -> str:
    """Return a PDF as HTML. For one that cannot be read, the HTML only names the cause."""
    if len(body) > MAX_BYTES:
        return failed_html("pdf", "too_large")
    # Under scrapyd, CaES is on this process's path only.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OPENBLAS_NUM_THREADS": "1"}
    try:
        ended = subprocess.run(
            [sys.executable, "-P", "-m", __name__],
            input=body,
            capture_output=True,
            env=environment,
            timeout=MAX_SECONDS * CLOCK_FACTOR,
            check=False,
        )
    except subprocess.TimeoutExpired:
        return failed_html("pdf", "too_large")
    if ended.returncode > 0:
        logger.warning("The PDF reader failed: %s", ended.stderr.decode(errors="replace")[-500:])
    if ended.returncode:
        # A signal ends the process at its limit of time or memory.
        return failed_html("pdf", "too_large" if ended.returncode < 0 else "damaged")
    return ended.stdout.decode()
