"""A function call in a process of its own."""

import os
import time
from functools import partial

import pytest

from caes_spiders.crawling.jobs import Job, JobDiedError, report
from caes_spiders.schema.errors import CaesError
from caes_spiders.schema.options import CrawlOptions


def test_a_job_gives_its_value_its_reports_or_its_error():
    heard = []
    jobs = [
        Job(partial(os.getenv, "COLOUR"), environment={"COLOUR": "red"}),
        Job(partial(report, 7), listener=heard.append),
        Job(partial(print, "This is no answer.")),
    ]
    assert ([job.answer.result(60) for job in jobs], heard) == (["red", None, None], [7])
    with pytest.raises(CaesError, match="Unknown `render`") as raised:
        Job(partial(CrawlOptions.of, {"render": "x"})).answer.result(60)
    assert raised.value.field == "render"


def test_a_stopped_job_has_no_answer():
    (job := Job(partial(time.sleep, 90))).stop()
    with pytest.raises(JobDiedError):
        job.answer.result(60)
