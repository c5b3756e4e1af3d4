import csv
import json

import openpyxl
import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from caes_spiders.export.columns import Layout
from caes_spiders.export.files import write_feed
from caes_spiders.export.markdown.chunks import chunks_of
from caes_spiders.schema.pages import CrawledPage

CODE = "```python\n# not a heading\n\n" + "print('a long line of code')\n" * 9 + "```"
HEADER = "| Part | Size |\n|---|---|"
ROWS = [f"| part number {n} | {n} millimetres |" for n in range(12)]
TABLE = "\n".join([HEADER, *ROWS])
NESTED = "- First\n- Run this:\n\n" + "\n".join(f"  {line}" for line in CODE.split("\n"))
GUIDE = "# Guide\n\nWelcome.\n\n## Install `caes`\n\n### On *Linux*\n\nUse pip.\n\n## Use\n\nRun it."


def page(markdown):
    return CrawledPage(url="https://docs.example/guide", title="Guide", markdown=markdown)


def test_a_passage_ends_at_a_heading_and_names_those_above_it():
    assert [(chunk["headings"], chunk["text"]) for chunk in chunks_of(page(GUIDE), 500)] == [
        (["Guide"], "# Guide\n\nWelcome."),
        (["Guide", "Install caes", "On Linux"], "## Install `caes`\n\n### On *Linux*\n\nUse pip."),
        (["Guide", "Use"], "## Use\n\nRun it."),
    ]


def test_an_edit_changes_no_other_section_s_id():
    edited = GUIDE.replace("Welcome.", "Welcome. " * 99 + "\n\n## News\n\nNone.")
    before, after = ([chunk["id"] for chunk in chunks_of(page(text), 200)] for text in (GUIDE, edited))
    assert (after[0], after[-2:], len(set(after))) == (before[0], before[-2:], len(after))


def test_each_part_of_a_long_table_has_its_header():
    texts = [chunk["text"] for chunk in chunks_of(page(TABLE), 150)]
    assert len(texts) > 2
    assert [row for text in texts for row in text.removeprefix(f"{HEADER}\n").split("\n")] == ROWS


blocks = st.sampled_from(
    [CODE, NESTED, "## Part", "#### Detail", "字" * 300, "A short sentence. " * 30, "> Quoted"]
)


@given(st.lists(blocks, max_size=8), st.integers(100, 400))
def test_no_text_is_lost_no_code_is_cut_and_only_code_passes_the_size(blocks, size):
    markdown = "\n\n".join(blocks)
    texts = [chunk["text"] for chunk in chunks_of(page(markdown), size)]
    assert "".join("".join(texts).split()) == "".join(markdown.split())
    assert all(text.count("```") % 2 == 0 and (len(text) <= size or "```" in text) for text in texts)


READERS = {
    "jsonl": lambda path: [json.loads(line)["text"] for line in path.read_text().splitlines()],
    "json": lambda path: [row["text"] for row in json.loads(path.read_text())],
    "csv": lambda path: [row["text"] for row in csv.DictReader(path.read_text("utf-8-sig").splitlines(True))],
    "parquet": lambda path: pyarrow.parquet.read_table(path)["text"].to_pylist(),
    "xlsx": lambda path: [row[-1] for row in openpyxl.load_workbook(path)["chunks"].values][1:],
}


@pytest.mark.parametrize("ending", READERS)
def test_a_feed_has_a_row_for_each_passage(tmp_path, ending):
    write_feed([page(GUIDE)], path := tmp_path / f"guide.{ending}", Layout("chunks"))
    assert READERS[ending](path) == [chunk["text"] for chunk in chunks_of(page(GUIDE), 500)]
