"""The manual's Python sessions and opening commands print what it says that they print."""

import doctest
import os
import re
import subprocess
import sys

import pytest

from tests.support.commands import PROJECT


@pytest.mark.parametrize(
    "name", ["architecture", "comparing", "extractors", "lists", "text", "products", "programs", "output"]
)
def test_the_examples_give_their_output(name):
    outcome = doctest.testfile(str(PROJECT / f"docs/{name}.md"), module_relative=False, encoding="utf-8")
    assert outcome.attempted
    assert not outcome.failed


def plain_lines(text):
    """Return the lines without their spacing, their times, and the rules of tables."""
    lines = (re.sub(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d|─", "", line).split() for line in text.splitlines())
    return {" ".join(words) for words in lines if words}


@pytest.mark.parametrize(
    "name",
    ["comparing", "fields", "history", "knowledge-base", "operations", "searching", "training", "watching"],
)
def test_a_page_s_opening_commands_run_on_the_sample_web_as_shown(name, tmp_path):
    page = (PROJECT / f"docs/{name}.md").read_text(encoding="utf-8")
    lines = re.search(r"```console\n(.*?)```", page, re.DOTALL)[1].splitlines()
    commands = [line[2:] for line in lines if line.startswith("$ ")]
    assert all(re.search(r"--engine demo|sample\.test", one) for one in commands if " crawl " in one)
    done = subprocess.run(
        ["bash", "-ec", "\n".join(['caes() { "$PYTHON" -m caes_spiders "$@"; }', *commands])],
        cwd=tmp_path,
        env=os.environ | {"PYTHON": sys.executable},
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    shown = plain_lines("\n".join(line for line in lines if not line.startswith("$ ")))
    assert shown - plain_lines(done.stdout + done.stderr) == set()
