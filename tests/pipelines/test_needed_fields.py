import csv
import json

import pytest

from caes_spiders.export.columns import COLUMNS
from caes_spiders.export.flat import PAGE_SHEET_COLUMNS
from caes_spiders.pipelines.needed_fields import IN_NO_TABLE, ON_REQUEST
from tests.support import pages
from tests.support.commands import caes_process, read_feed

NO_DATABASE = "-sCAES_DATABASE_URL=off"
# Whenever Markdown is written, this says so.
WITNESS = """
from caes_spiders.extraction.extractors import ON_EVERY_PAGE

step = ON_EVERY_PAGE["markdown"]
ON_EVERY_PAGE["markdown"] = lambda *given: open("witness", "w").close() or step(*given)
"""


@pytest.fixture
def crawl(serve, tmp_path):
    site = serve({"/a": pages.article(), "/p": pages.product(), "/l": pages.product_list(range(1, 7))})
    (tmp_path / "urls.txt").write_text("\n".join(site.url + path for path in ("/a", "/p", "/l")))
    (tmp_path / "witness.py").write_text(WITNESS)

    def run(*options):
        settings = "-sDOWNLOAD_DELAY=0", "-sSPIDER_MODULES=caes_spiders.spiders,witness"
        done = caes_process("crawl", "--urls=urls.txt", "--render=never", *settings, *options, cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return sorted(list((row | {"fetched_at": ""}).items()) for row in csv.DictReader(file))


def test_no_usual_column_is_left_out():
    assert (IN_NO_TABLE | ON_REQUEST).isdisjoint({*COLUMNS, *PAGE_SHEET_COLUMNS})


def test_a_table_alone_takes_less_work_and_has_the_same_rows(crawl, tmp_path):
    crawl(NO_DATABASE, "-o", "alone.csv")
    assert not (tmp_path / "witness").exists()
    crawl(NO_DATABASE, "-o", "beside.csv", "-o", "all.jsonl")
    assert all(page["markdown"] for page in read_feed(tmp_path / "all.jsonl"))
    assert rows_of(tmp_path / "alone.csv") == rows_of(tmp_path / "beside.csv") != []


@pytest.mark.parametrize("options", [[], [NO_DATABASE, "--rows=chunks"], [NO_DATABASE, "-sJOBDIR=job"]])
def test_the_knowledge_base_a_journal_and_passages_get_every_field(crawl, tmp_path, options):
    crawl("-o", "out.csv", *options)
    assert (tmp_path / "witness").exists()


def test_printed_json_has_every_field(crawl):
    assert all(page["markdown"] for page in json.loads(crawl(NO_DATABASE, "-o", "out.csv", "--json")))
